package answer

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/paths"
	sourcetext "github.com/rtsearch/rtsearch/internal/source"
)

// This file has the claims of data files. A file of translations often has the same words on several lines, under
// different keys, and the files of several languages may have them too. So most of it tells which the program has looked up.

// appendFileClaim appends the claim that follows from an overlap with a file, if there is one.
func (s *scene) appendFileClaim(o overlap, claims []*claim) []*claim {
	f := o.passage.file
	trust := fileTrust
	switch {
	case f.read != nil && f.read.Sequence > s.moment.Sequence, !s.trimToWords(&o):
		return claims
	case f.isOutput:
		trust = outputTrust
	case f.inDependency && !o.text.IsPhrase(o.at, o.end()): // a highlighter or a spelling checker has every word
		return claims
	case f.read == nil || isSystemFile(f.path):
		trust = unobservedTrust
	case !o.text.IsPhrase(o.at, o.end()):
		trust = fileWordTrust
	}
	strength := s.strength(&o, trust)
	if strength == 0 {
		return claims
	}
	return append(claims, &claim{overlap: o, strength: strength, entry: f.read})
}

// isSystemFile reports whether a file is one that libraries read for their own purposes, such as /etc/mime.types.
func isSystemFile(path string) bool {
	dir := filepath.Dir(path)
	if runtime.GOOS == "windows" {
		root := os.Getenv("SystemRoot")
		return root != "" && paths.Within(dir, filepath.Join(root, "System32"))
	}
	return dir == "/etc" || slices.ContainsFunc([]string{"/etc/ssl", "/usr/share/", "/proc/", "/sys/"},
		func(prefix string) bool { return strings.HasPrefix(dir, prefix) })
}

// weighByKey changes the strength of the best claims of data files by what stands around their words. A claim
// gains if the program has just used its line's key, or the name of its file, or other texts of that file.
func (s *scene) weighByKey(claims []*claim) {
	const maxWeighed = 256
	slices.SortStableFunc(claims, func(a, b *claim) int { return cmp.Compare(b.strength, a.strength) })
	claims = claims[:min(len(claims), maxWeighed)]
	if len(claims) == 0 {
		return
	}
	keys, values := s.recentTexts()
	fileFactors := make(map[*passage]float64)
	for _, c := range claims {
		file, offset := c.passage, c.text.Offset(c.at)
		if fileFactors[file] == 0 {
			fileFactors[file] = fileFactor(file, values)
		}
		if isComment(file, offset) {
			c.strength *= 0.3
			continue
		}
		key := keyBefore(file.raw, offset)
		// The most recent text comes first, and is the likeliest to be the key.
		if i := slices.IndexFunc(keys, func(text string) bool { return namesKey(text, key) }); i >= 0 {
			c.strength *= 2 + 1/float64(1+i)
			c.keyed = true
		}
	}
	// The factors choose among the files. They must not make all files stronger than other sources.
	greatest := slices.Max(slices.Collect(maps.Values(fileFactors)))
	for _, c := range claims {
		c.strength *= fileFactors[c.passage] / greatest
	}
	joinLines(claims)
}

// joinLines gives the claims of one line the strength of the strongest among them.
// They are the parts of a translation between its placeholders, and belong together.
func joinLines(claims []*claim) {
	type line struct {
		file  *passage
		start int
	}
	lines := make(map[line][]*claim)
	for _, c := range claims {
		start, _ := sourcetext.LineAround(c.passage.raw, c.text.Offset(c.at))
		lines[line{c.passage, start}] = append(lines[line{c.passage, start}], c)
	}
	const maxLineClaims = 8 // a file with more on one line has no line ends, like minified JSON
	for _, onLine := range lines {
		strongest := slices.MaxFunc(onLine, func(a, b *claim) int { return cmp.Compare(a.strength, b.strength) })
		for _, c := range onLine {
			isApart := c.to <= strongest.from || c.from >= strongest.to
			if isApart && len(onLine) <= maxLineClaims && (c.at < strongest.at) == (c.from < strongest.from) {
				c.strength = max(c.strength, 0.9*strongest.strength)
			}
		}
	}
}

// isComment reports whether the line at an offset of a file is a comment, which a program seldom shows.
func isComment(file *passage, offset int) bool {
	start, _ := sourcetext.LineAround(file.raw, offset)
	lead := strings.TrimSpace(file.raw[start:offset])
	isProse := slices.Contains([]string{".md", ".txt"}, filepath.Ext(file.file.path))
	return !isProse && (strings.HasPrefix(lead, "#") || strings.HasPrefix(lead, ";") || strings.HasPrefix(lead, "//"))
}

// recentTexts returns what the scene's goroutine has handled last, the latest first. The keys are
// constants and the sources of template actions. The values are the texts that it has made.
func (s *scene) recentTexts() (keys, values []string) {
	const maxEntries, maxKeys = 4096, 256
	end, _ := slices.BinarySearchFunc(s.Entries, s.moment.Sequence+1, func(e entry, n uint64) int { return cmp.Compare(e.Sequence, n) })
	for _, e := range s.hit.entries() {
		if e.Kind == record.TemplateAction {
			keys = append(keys, s.actionSource(e))
		}
	}
	for i := end - 1; i >= max(0, end-maxEntries); i-- {
		e := &s.Entries[i]
		switch {
		case !e.SameGoroutine(s.moment):
		case e.Kind == record.Constants && len(keys) < maxKeys:
			for n := range min(e.Detail, maxKeys) {
				if c := s.Program(e).Table.Site(site.ID(e.ID + n)); c != nil {
					keys = append(keys, c.Value)
				}
			}
		case e.Kind == record.ReceivedHeader && strings.HasPrefix(e.Text, acceptLanguage):
			language, _, _ := strings.Cut(strings.TrimPrefix(e.Text, acceptLanguage), ",")
			values = append(values, language)
		case (e.Kind == record.Value || e.Kind == record.TemplateAction) && len(e.Text) > 1:
			values = append(values, e.Text)
		}
	}
	return keys, values
}

// acceptLanguage starts the header from which a library may have taken the language, unseen by any probe.
const acceptLanguage = "Accept-Language: "

// fileFactor returns a number from 1 to about 2 that says how well a file goes with some recent values.
func fileFactor(file *passage, values []string) float64 {
	const maxLookedUp = 24
	found := 0
	for _, value := range values[:min(len(values), maxLookedUp)] {
		if strings.Contains(file.raw, value) {
			found++
		}
	}
	factor := 1 + float64(found)/maxLookedUp/2

	// The name of a file of translations ends with its language, as in "en.json" and "locale_en-US.ini". A program may
	// have handled all languages, as for a menu. But it has handled the one that it is showing more often.
	name := filepath.Base(file.file.path)
	name = strings.TrimSuffix(name, filepath.Ext(name))
	mentions := 0.0
	for _, value := range values {
		if stem, ok := strings.CutSuffix(name, value); ok && (stem == "" || strings.ContainsAny(stem[len(stem)-1:], "._-")) {
			mentions++
		}
	}
	return factor * (1 + 0.4*mentions/(mentions+2))
}

// keyPattern matches the start of a line that has a key, as in JSON, YAML, TOML and properties.
var keyPattern = lazy.Regexp(`^\s*["']?([\w.\-/]{2,})["']?\s*[:=]|^\s*\[([\w.\-]+)\]`)

// pluralForms are the keys under which a translation has its forms. The key that the program uses is further up.
var pluralForms = []string{"zero", "one", "two", "few", "many", "other", "translation", "message"}

// keyBefore returns the key that the text at an offset of a file stands under, or "".
func keyBefore(text string, offset int) string {
	const maxLines, maxKeyLine = 6, 256
	for range maxLines {
		start, end := sourcetext.LineAround(text, offset)
		if m := keyPattern().FindStringSubmatch(text[start:min(end, start+maxKeyLine)]); m != nil && !slices.Contains(pluralForms, m[1]) {
			return m[1] + m[2]
		}
		if start == 0 {
			break
		}
		offset = start - 1
	}
	return ""
}

// namesKey reports whether a constant or an action's source has a key, perhaps as the last part of a dotted path.
func namesKey(text, key string) bool {
	if key == "" {
		return false
	}
	return text == key || strings.HasSuffix(text, "."+key) || strings.Contains(text, `"`+key+`"`) || strings.Contains(text, "."+key+`"`)
}
