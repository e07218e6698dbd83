package shown

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"
)

// checkpointSpacing is about the number of folded bytes between two checkpoints.
const checkpointSpacing = 512

// Fold folds a raw text as it is seen in a view.
func Fold(raw string, view View) *Text {
	t := &Text{Raw: raw, View: view}
	room := make([]byte, 2*len(raw)+1)
	f := folder{raw: raw, view: view, out: room[:0:len(raw)], flags: room[len(raw):len(raw)]}
	for {
		f.run(len(f.out)+checkpointSpacing, len(raw))
		if f.pos == len(raw) {
			break
		}
		t.checkpoints = append(t.checkpoints, checkpoint{folded: len(f.out), raw: f.pos})
	}
	t.Folded = unsafe.String(unsafe.SliceData(f.out), len(f.out)) // f.out is not used again
	t.flags = append(f.flags, byte(Break))                        //nolint:gocritic // Nor is f.flags.
	return t
}

// A folder folds a text token by token. What a token makes does not depend on the tokens before it.
type folder struct {
	raw  string
	view View
	// keepCase keeps foldToken from changing to lower case. A [Pattern] has its own rule for cases.
	keepCase bool

	pos        int // the offset of the next token
	tokenStart int // the offset of the latest token
	gap        Gap // what has been removed since the latest byte of out
	out, flags []byte
}

// ordinary holds the folded form of each byte that is a token of its own in all views, and zero for the others.
var ordinary = func() (table [256]byte) {
	for c := byte('!'); c <= '~'; c++ {
		if !strings.ContainsRune(`\&<`, rune(c)) {
			table[c] = byte(unicode.ToLower(rune(c)))
		}
	}
	return table
}()

// run folds tokens until it has made length bytes, or has reached the offset end.
func (f *folder) run(length, end int) {
	for f.pos < end && len(f.out) < length {
		f.runOrdinary(length, end)
		if f.pos < end && len(f.out) < length {
			f.tokenStart = f.pos
			f.pos += f.foldToken(f.raw[f.pos:])
		}
	}
}

// runOrdinary is the part of [folder.run] for ordinary bytes and spaces. An answer folds tens
// of megabytes, nearly all of them here, so this loop keeps its state in local variables.
func (f *folder) runOrdinary(length, end int) {
	raw, pos, gap, out, flags := f.raw[:end], f.pos, f.gap, f.out, f.flags
	for ; pos < len(raw) && len(out) < length; pos++ {
		c := raw[pos]
		folded := ordinary[c]
		if folded == 0 {
			if c != ' ' {
				break
			}
			gap = gap.withSpace()
			continue
		}
		out = append(out, folded)
		flags = append(flags, byte(gap)|(folded^c)<<2) // the cases of a letter differ in the bit 1<<5
		gap = NoGap
	}
	if pos > f.pos {
		f.tokenStart = pos - 1
	}
	f.pos, f.gap, f.out, f.flags = pos, gap, out, flags
}

// withSpace returns the gap that g becomes with one more space.
func (g Gap) withSpace() Gap { return max(g, min(max(g, Style)+1, Break)) }

// foldToken folds the token that s starts with, and returns its length.
func (f *folder) foldToken(s string) int {
	n := 0
	switch c := s[0]; {
	case c == ansi.ESC:
		n = f.foldSequence(s)
	case c == '\\' && f.view >= Escaped:
		n = f.foldBackslashes(s)
	case c == '&' && f.view >= Escaped:
		n = f.foldEntity(s)
	case c == '<' && f.view >= Markup:
		n = f.foldTag(s)
	}
	if n > 0 {
		return n
	}
	r, n := utf8.DecodeRuneInString(s)
	f.foldRune(r)
	return n
}

// The range of the characters that draw the lines of boxes and tables.
const firstBoxRune, lastBoxRune = 0x2500, 0x257f

// invisible holds the characters that take no room. A copy may or may not have them.
var invisible = []*unicode.RangeTable{unicode.Cc, unicode.Cf, unicode.Variation_Selector}

func (f *folder) foldRune(r rune) {
	switch {
	case r == '\n' && f.view < Markup:
		f.gap = LineEnd
	case r < ' ' || r == ansi.DEL || r == utf8.RuneError || firstBoxRune <= r && r <= lastBoxRune:
		f.gap = max(f.gap, Break)
	case r == ' ':
		f.gap = f.gap.withSpace()
	case r < utf8.RuneSelf:
		f.emit(r)
	case unicode.IsSpace(r):
		f.gap = f.gap.withSpace()
	case unicode.In(r, invisible...):
	default:
		var encoded, decomposed [32]byte
		for _, part := range string(norm.NFD.Append(decomposed[:0], utf8.AppendRune(encoded[:0], r)...)) {
			f.emit(part)
		}
	}
}

// emit appends a rune in lower case.
func (f *folder) emit(r rune) {
	flag := byte(f.gap)
	if lower := unicode.ToLower(r); !f.keepCase && lower != r && unicode.ToUpper(lower) == r {
		r = lower
		flag |= upperFlag
	}
	f.out = utf8.AppendRune(f.out, r)
	f.flags = append(f.flags, flag)
	for len(f.flags) < len(f.out) {
		f.flags = append(f.flags, byte(NoGap))
	}
	f.gap = NoGap
}

// The methods below fold a token of one sort, and return its length. They return 0 if s starts with no such token.

// maxSequence bounds an escape sequence, so that a stray ESC in binary data does not hide all that follows it.
const maxSequence = 4 << 10

func (f *folder) foldSequence(s string) int {
	sequence, _, n, state := ansi.DecodeSequence(s[:min(len(s), maxSequence)], ansi.NormalState, nil)
	switch {
	case state != ansi.NormalState:
		return 0
	case ansi.HasCsiPrefix(sequence) && !strings.HasSuffix(sequence, "m"):
		f.gap = max(f.gap, Break)
	default:
		f.gap = max(f.gap, Style)
	}
	return n
}

// foldBackslashes takes any number of backslashes for one. So a text folds alike however often it has been quoted.
func (f *folder) foldBackslashes(s string) int {
	rest := strings.TrimLeft(s, `\`)
	n := len(s) - len(rest)
	if rest != "" && strings.IndexByte("nrt", rest[0]) >= 0 {
		f.gap = max(f.gap, Break)
		return n + 1
	}
	r, length := decodeNumericEscape(rest)
	if length == 0 {
		return n
	}
	if utf16.IsSurrogate(r) {
		second := strings.TrimLeft(rest[length:], `\`)
		if low, lowLength := decodeNumericEscape(second); utf16.IsSurrogate(low) {
			r = utf16.DecodeRune(r, low)
			length = len(rest) - len(second) + lowLength
		}
	}
	f.foldRune(r)
	return n + length
}

// decodeNumericEscape decodes what follows the backslash of \x41, \u0041 or \U00000041. The length is 0 for all else.
func decodeNumericEscape(s string) (_ rune, length int) {
	switch {
	case strings.HasPrefix(s, "x"):
		length = 3
	case strings.HasPrefix(s, "u"):
		length = 5
	case strings.HasPrefix(s, "U"):
		length = 9
	}
	if length == 0 || len(s) < length {
		return 0, 0
	}
	code, err := strconv.ParseUint(s[1:length], 16, 21)
	if err != nil {
		return 0, 0
	}
	return rune(code), length
}

func (f *folder) foldEntity(s string) int {
	const longest = len("&CounterClockwiseContourIntegral;")
	n := strings.IndexByte(s[:min(len(s), longest)], ';') + 1
	decoded := html.UnescapeString(s[:n])
	// No entity stands for more than two runes. More are left of a text such as "&copy=1;".
	if n == 0 || decoded == s[:n] || utf8.RuneCountInString(decoded) > 2 {
		return 0
	}
	for _, r := range decoded {
		f.foldRune(r)
	}
	return n
}

// inlineTags lists the common elements that do not end a line.
var inlineTags = []string{
	"a", "abbr", "b", "bdi", "cite", "code", "del", "em", "i", "ins", "kbd", "label",
	"mark", "q", "s", "small", "span", "strong", "sub", "sup", "time", "u", "var", "wbr",
}

// maxTag bounds a tag, so that a stray "<" does not hide all that follows it. An inline image can make a tag long.
const maxTag = 64 << 10

func (f *folder) foldTag(s string) int {
	s = s[:min(len(s), maxTag)]
	if strings.HasPrefix(s, "<!--") {
		// Looking no further than the next comment keeps many unclosed ones from taking quadratic time.
		body, _, _ := strings.Cut(s[len("<!"):], "<!--")
		if end := strings.Index(body, "-->"); end >= 0 {
			return len("<!") + end + len("-->")
		}
		return 0
	}
	name := tagName(s)
	if name == "" {
		return 0
	}
	n := tagLength(s)
	switch {
	case n == 0:
	case slices.Contains(inlineTags, name):
		f.gap = max(f.gap, Style)
	default:
		f.gap = max(f.gap, Break)
	}
	return n
}

// tagName returns the letters that follow the "<", "</" or "<!" at the start of s.
func tagName(s string) string {
	name := strings.TrimLeft(s[1:], "/!")
	end := strings.IndexFunc(name, func(r rune) bool { return r >= utf8.RuneSelf || !unicode.IsLetter(r) })
	return name[:max(end, 0)]
}

// tagLength returns the length of the tag that s starts with, or 0 if the tag does not end.
func tagLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch c := s[i]; {
		case c == '>':
			return i + 1
		case c == '<':
			return 0
		case (c == '"' || c == '\'') && s[i-1] == '=':
			// The value of an attribute may hold a ">".
			valueLen := strings.IndexByte(s[i+1:], c)
			if valueLen < 0 {
				return 0
			}
			i += 1 + valueLen
		}
	}
	return 0
}
