package shown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Pattern is a text that a person has seen, prepared for finding it in the raw texts of a program. It is
// the definition of a match as shown. The matcher in the program gives the same results, with no library.
//
// A match is a run of tokens that show the pattern's letters. Between two letters there may be any tokens that
// show no character, if their [Width] suits the pattern's [Spacing] there. Where the pattern itself has
// the "<", "&" or backslash that a token starts with, that byte may also stand for itself.
type Pattern struct {
	// Letters has the visible characters of the text, decomposed, and in one case if IgnoreCase is set.
	Letters string
	// Spacing says for each byte of Letters what must come before it.
	Spacing []Spacing
	// MaxSpan is the greatest length of a match, in bytes. It bounds the memory that is kept of a stream.
	MaxSpan int

	IgnoreCase bool
	// StartsWord and EndsWord say that no letter, mark, digit or underscore may touch that end of a match.
	StartsWord, EndsWord bool
}

// A Spacing says what a pattern has between two of its letters.
type Spacing uint8

// The spacings.
const (
	Joined Spacing = iota // nothing that is sure to take room
	Parted                // something that may take room
	Either                // a line break, which may be a wrap within a word, or the layout of JSON
)

// Allows reports whether tokens of a width may stand at a place with the spacing s.
func (s Spacing) Allows(w Width) bool {
	return s == Either || s == Joined && w != Blank || s == Parted && w != Invisible
}

// maxDecoration is how many bytes a match can have besides its own letters.
const maxDecoration = 4 << 10

// NewPattern returns the pattern of a text. It returns nil for a text that nobody can have read off a screen:
// one that is not UTF-8, has a control character besides white space, or shows nothing. Such a text is meant as bytes.
func NewPattern(text string, ignoreCase, wholeWord bool) *Pattern {
	isControl := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	f := folder{keepCase: true}
	for _, r := range text {
		f.foldRune(r)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, isControl) || len(f.out) == 0 {
		return nil
	}
	// Another case of a letter, or another normal form, may be three times as long.
	p := &Pattern{IgnoreCase: ignoreCase, MaxSpan: 3*len(text) + maxDecoration}
	letters := string(f.out)
	p.Letters = p.foldCase(letters)

	// A browser or jq lays JSON out anew. The white space that they add or drop is beside its punctuation.
	isJSON := strings.Contains(letters, `":`)
	for i, r := range letters {
		spacing := Joined
		switch gap := Gap(f.flags[i]); {
		case i == 0:
		case gap == LineEnd, isJSON && isJSONLayout(letters[:i], r):
			spacing = Either
		case gap >= Space:
			spacing = Parted
		}
		p.Spacing = append(p.Spacing, spacing)
		p.Spacing = append(p.Spacing, make([]Spacing, len(p.foldCase(string(r)))-1)...)
	}

	// A space at an end of the text keeps it from matching within a word. The space itself need not be in the value.
	first, _ := utf8.DecodeRuneInString(letters)
	last, _ := utf8.DecodeLastRuneInString(letters)
	p.StartsWord = wholeWord || text[0] == ' ' && isInWord(first)
	p.EndsWord = wholeWord || text[len(text)-1] == ' ' && isInWord(last)
	return p
}

// isJSONLayout reports whether JSON may have white space between a text and the rune after it.
func isJSONLayout(before string, next rune) bool {
	return strings.HasSuffix(before, `":`) || strings.IndexByte("{[,", before[len(before)-1]) >= 0 || next == '}' || next == ']'
}

// isInWord reports whether r would continue a word.
func isInWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.N) && !unicode.In(r, invisible...)
}

// Locate returns the bounds of the leftmost match in a raw text.
func (p *Pattern) Locate(raw string) (start, end int, ok bool) {
	first := ordinary[p.Letters[0]]
	for start := range len(raw) {
		// Most bytes are plainly another character than the first, in any case.
		if c := ordinary[raw[start]]; c != 0 && c != first || raw[start] == ' ' {
			continue
		}
		if p.StartsWord && endsInWord(raw[:start]) {
			continue
		}
		a := attempt{Pattern: p, raw: raw, limit: min(len(raw), start+p.MaxSpan)}
		if end := a.match(start, 0, ""); end >= 0 {
			return start, end, true
		}
	}
	return 0, 0, false
}

// An attempt looks for a match that starts at one offset of a raw text.
type attempt struct {
	*Pattern
	raw   string
	limit int // no match ends later
}

// match returns where the letters from the offset k on end, if the raw text shows them from the offset i on. Otherwise it returns -1.
//
// literal has the bytes "<" and backslash if they have stood for themselves so far, and then they go on doing so.
// Trying both readings each time would take exponential time.
func (a *attempt) match(i, k int, literal string) int {
	width := Invisible
	for k < len(a.Letters) {
		if i >= a.limit {
			return -1
		}
		s := a.raw[i:a.limit]
		t := a.Token(s)
		spaced := a.Spacing[k].Allows(width)
		if c := s[0]; spaced && c == a.Letters[k] && (c < utf8.RuneSelf && t.Size > 1 || c == '\\') {
			end := a.match(i+1, k+1, literal+strings.Trim(s[:1], "&"))
			if end >= 0 || strings.Contains(literal, s[:1]) {
				return end
			}
			if strings.HasPrefix(s, `\\`) {
				t = Token{Size: 2, Letters: `\`}
			} else if t.Size == 1 {
				return -1
			}
		}
		switch {
		case t.Letters == "" && k > 0:
			width = max(width, t.Width)
		case t.Letters != "" && strings.HasPrefix(a.Letters[k:], t.Letters) && spaced:
			k += len(t.Letters)
			width = Invisible
		default:
			return -1
		}
		i += t.Size
	}
	if next, _ := utf8.DecodeRuneInString(a.raw[i:]); a.EndsWord && isInWord(next) {
		return -1
	}
	return i
}

// maxLookBack is the length of the longest escape that is recognised from its end.
const maxLookBack = 64

// endsInWord reports whether a raw text ends with a rune of a word, as opposed to the last letter of an escape.
func endsInWord(raw string) bool {
	tail := raw[max(0, len(raw)-maxLookBack):]
	last, _ := utf8.DecodeLastRuneInString(tail)
	if i := strings.LastIndexAny(tail, "\x1b\\"); i >= 0 && isInWord(last) {
		if t := new(Pattern).Token(tail[i:]); t.Size == len(tail)-i {
			last, _ = utf8.DecodeRuneInString(t.Letters)
		}
	}
	return isInWord(last)
}
