package answer

// This file hides the secrets of a run in other texts than answers, such as its output and its variables.

import (
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// Secrets are the values of a run's environment variables and headers.
type Secrets struct {
	index func() *index // holds only those values; nil if there is no record
}

// NewSecrets returns the secrets in the record at a path, which is read when they are first
// needed. A value that is in one of the known texts is no secret. With no record, there are none.
func NewSecrets(path string, known []string) *Secrets {
	return &Secrets{sync.OnceValue(func() *index {
		r, err := recordfile.Read(path)
		if err != nil {
			return nil
		}
		r.Entries = slices.DeleteFunc(r.Entries, func(e entry) bool { return !holdsSecret(&e, known) })
		ix := &index{Record: r}
		ix.indexValues()
		ix.secrets = sync.OnceValue(ix.listSecrets)
		return ix
	})}
}

// These match the names of the variables and headers that describe the machine or a message. An answer hides their values
// too, but it has only a few words. Whole pages could not be read without "text/html", "root" or "true".
var (
	harmlessVariable = lazy.Regexp(`^(_|HOME|(OLD)?PWD|PATH|SHELL|USER(NAME)?|LOGNAME|HOST(NAME)?|PORT|TMPDIR|TZ|LANG(UAGE)?|LC_\w+|` +
		`XDG_\w+|TERM(_PROGRAM)?|COLORTERM|EDITOR|VISUAL|PAGER|GO(ROOT|PATH|CACHE|MODCACHE|OS|ARCH|FLAGS|TOOLCHAIN))$`)
	harmlessOnWindows = lazy.Regexp(`^(OS|TE?MP|WINDIR|COMSPEC|PATHEXT|PUBLIC|(ALLUSERS|USER)PROFILE|(LOCAL)?APPDATA|HOME(DRIVE|PATH)|` +
		`SYSTEM(ROOT|DRIVE)|(COMMON)?PROGRAM(FILES|DATA|W6432).*|(COMPUTER|SESSION)NAME|USERDOMAIN\w*|PROCESSOR_\w+|PSMODULEPATH)$`)
	harmlessHeader = lazy.Regexp(`(?i)^(Host|Origin|Date|Expires|Last-Modified|Server|User-Agent|Connection|Vary|Allow|Pragma|Cache-Control|` +
		`Accept[\w-]*|Content-(Type|Length|Encoding|Language)|Transfer-Encoding|X-Content-Type-Options|X-Frame-Options|Sec-Fetch-\w+)$`)
)

func isHarmlessVariable(name string) bool {
	if runtime.GOOS == "windows" {
		name = strings.ToUpper(name) // Windows ignores the case, and has "Path"
		return harmlessVariable().MatchString(name) || harmlessOnWindows().MatchString(name)
	}
	return harmlessVariable().MatchString(name)
}

// holdsSecret reports whether an entry has a value that is to be hidden from a reader who knows some texts.
func holdsSecret(e *entry, known []string) bool {
	value := e.Text
	switch e.Kind {
	case record.Environment:
		if isHarmlessVariable(e.Name) {
			return false
		}
	case record.ReceivedHeader, record.SentHeader:
		var name string
		name, value, _ = strings.Cut(e.Text, ": ")
		// A redirect to a plain path has no token, and the path is on many pages.
		isPlainRedirect := strings.EqualFold(name, "Location") && !strings.ContainsAny(value, "?#@0123456789")
		if harmlessHeader().MatchString(name) || isPlainRedirect {
			return false
		}
	default:
		return false
	}
	isBoolean := strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
	return !isBoolean && !slices.ContainsFunc(known, func(text string) bool { return strings.Contains(text, value) })
}

// Hide returns a text with a mark in the place of each secret. The rest of it stays byte for byte.
func (s *Secrets) Hide(text string) string {
	if len(text) < minSecret || s.index() == nil {
		return text
	}
	hidden := make([]bool, len(text))
	p := passage{raw: text}
	p.fold()
	for _, t := range p.texts(shown.Terminal, shown.Markup) {
		folded := s.index().mask(t).hidden
		for from := 0; from < len(folded); {
			to := from + 1
			for to < len(folded) && folded[to] == folded[from] {
				to++
			}
			if folded[from] {
				for i, end := t.Offset(from), t.End(to); i < end; i++ {
					hidden[i] = true
				}
			}
			from = to
		}
	}
	var b strings.Builder
	for i := range len(text) {
		if !hidden[i] {
			b.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			b.WriteString(hiddenMark)
		}
	}
	return b.String()
}
