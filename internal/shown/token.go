package shown

import (
	_ "embed"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"
)

// A Width says how much room something takes that shows no character.
type Width uint8

// The widths. Several tokens in a row have the greatest of their widths.
const (
	Invisible Width = iota // a comment, a change of colour, a soft hyphen
	Unknown                // a cursor move or an inline tag, for which only the screen or the style sheet can tell
	Blank                  // white space, a control character, the line of a box, the tag of a block
)

// A Token is a unit of a raw text: a character, an escape sequence, a backslash escape, an entity or a tag.
type Token struct {
	Size    int    // in bytes of the raw text
	Letters string // what the token shows, in the form of [Pattern.Letters]
	Width   Width  // if Letters is empty
}

// BlockTags lists the elements of HTML that always part the text before them from the text after them.
var BlockTags = []string{
	"article", "aside", "blockquote", "br", "caption", "dd", "dl", "dt", "footer", "h", "header", "hr",
	"main", "nav", "ol", "option", "p", "pre", "section", "table", "td", "th", "title", "tr", "ul",
}

// Token reads the token that s starts with. s must not be empty.
func (p *Pattern) Token(s string) Token {
	f := folder{view: Markup, keepCase: true}
	t := Token{Size: f.foldToken(s)}
	t.Letters = p.foldCase(string(f.out))
	if f.gap >= Space {
		t.Width = Blank
	}
	switch raw := s[:t.Size]; {
	case raw == "\x1b", isStrayBackslash(s, t):
		// These stand for themselves, or else a value that is cut in the middle of a token would show a gap there.
		return Token{Size: 1, Letters: s[:1]}
	case (raw[0] == '\\' || raw[0] == '&') && !MayBeEscaped(foldCase(t.Letters)):
		return Token{Size: 1, Letters: s[:1]}
	case raw[0] == ansi.ESC && t.Width == Blank:
		t.Width = Unknown
	case raw[0] == '<' && tagName(raw) != "" && !slices.Contains(BlockTags, strings.ToLower(tagName(raw))):
		t.Width = Unknown
	}
	return t
}

// MayBeEscaped reports whether an escape or an entity is taken to show the given letters. It is not for a letter or
// a digit of ASCII. No encoder escapes those, and a search can then look for them with no regard for escapes.
func MayBeEscaped(letters string) bool {
	return len(letters) != 1 || !unicode.In(rune(letters[0]), unicode.L, unicode.N)
}

// isStrayBackslash reports whether t, which was read from s, is backslashes that escape nothing.
// Those before a quotation mark or a slash are an escape that takes no room.
func isStrayBackslash(s string, t Token) bool {
	rest := s[t.Size:]
	return strings.Trim(s[:t.Size], `\`) == "" && (rest == "" || strings.IndexByte(`"'/`, rest[0]) < 0)
}

// foldCase returns letters in the one case that p compares, if p ignores case.
func (p *Pattern) foldCase(letters string) string {
	if p.IgnoreCase {
		return foldCase(letters)
	}
	return letters
}

func foldCase(letters string) string {
	return strings.Map(func(r rune) rune { return slices.Min(cases(r)) }, letters)
}

// cases returns r and its other cases, by Unicode's simple folding.
func cases(r rune) []rune {
	all := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		all = append(all, other)
	}
	return all
}

// The matcher in a program can import neither the tables of Unicode nor those of HTML.
// The methods below list the few rows of those tables that one pattern needs.

// Runes returns each rune beyond ASCII that can be a part of a match, with its token.
func (p *Pattern) Runes() iter.Seq2[rune, Token] {
	own := make(map[rune]bool)
	for _, letter := range p.Letters {
		own[letter] = true
		if p.IgnoreCase {
			for _, r := range cases(letter) {
				own[r] = true
			}
		}
	}
	candidates := blankRunes()
	for r := range own {
		candidates = slices.Concat(candidates, []rune{r}, compositesByBase()[r])
	}
	slices.Sort(candidates)
	return func(yield func(rune, Token) bool) {
		for _, r := range slices.Compact(candidates) {
			t := p.Token(string(r))
			if r >= utf8.RuneSelf && strings.Contains(p.Letters, t.Letters) && !yield(r, t) {
				return
			}
		}
	}
}

// blankRunes returns the runes that show no character.
func blankRunes() []rune {
	runes := []rune{utf8.RuneError}
	add := func(lo, hi, stride rune) {
		for r := lo; r <= hi; r += stride {
			runes = append(runes, r)
		}
	}
	add(firstBoxRune, lastBoxRune, 1)
	for _, table := range append([]*unicode.RangeTable{unicode.White_Space}, invisible...) {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return runes
}

// compositesByBase returns the runes that have a decomposition, by the first rune of that.
var compositesByBase = sync.OnceValue(func() map[rune][]rune {
	const last = 0x2fa1d // the greatest rune that has a decomposition
	composites := make(map[rune][]rune)
	var encoded, decomposed []byte
	for r := rune(utf8.RuneSelf); r <= last; r++ {
		encoded = utf8.AppendRune(encoded[:0], r)
		if norm.NFD.QuickSpan(encoded) == len(encoded) {
			continue
		}
		decomposed = norm.NFD.Append(decomposed[:0], encoded...)
		base, _ := utf8.DecodeRune(decomposed)
		composites[base] = append(composites[base], r)
	}
	return composites
})

// entityNames has the names that the HTML standard defines. Package html decodes them, but does not list them.
//
//go:embed entities.txt
var entityNames string

// Entities returns each entity that can be a part of a match, and that does not simply give the number of
// its rune. It returns the text between the "&" and the ";", and the entity's token.
func (p *Pattern) Entities() iter.Seq2[string, Token] {
	names := strings.Fields(entityNames)
	// For historical reasons, these numbers are taken from the character set Windows-1252.
	for code := 0x80; code <= 0x9f; code++ {
		names = append(names, "#"+strconv.Itoa(code))
	}
	return func(yield func(string, Token) bool) {
		for _, name := range names {
			t := p.Token("&" + name + ";")
			if strings.Contains(p.Letters, t.Letters) && !yield(name, t) {
				return
			}
		}
	}
}
