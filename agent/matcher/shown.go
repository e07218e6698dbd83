package matcher

// This file matches a text as it is shown. Package shown, outside the program, has the
// definition of such a match and explains it. The types here are that package's, as plain data.
// token.go reads the tokens of a text, and shownsearch.go chooses where to look for a match, with the help of backward.go.

// The capacities of a [Shown]. They are powers of two, so that a remainder keeps each index in bounds.
const (
	MaxLetters   = 4 * MaxLiteral
	MaxSpellings = 1 << 14
	MaxSpan      = 4 * MaxLiteral
)

// A Shown is a pattern that is matched as it is shown. It is in use unless NumLetters is zero.
type Shown struct {
	NumLetters   uint32 // the number of elements of Letters that are in use
	NumSpellings uint32 // the same for Spellings
	Span         uint32 // no match is longer, in bytes

	IgnoreCase           bool // the letters of ASCII are in upper case in Letters
	StartsWord, EndsWord bool // no rune of [Matcher.Word] may touch that end of a match

	// Anchor is the index of a rare letter. Each match has a token that starts with that letter.
	Anchor uint32
	// These sets have the bytes that can start a match, start the anchor's token, and end a match.
	First, AtAnchor, Last ByteSet

	Letters   [MaxLetters]Letter
	Spellings [MaxSpellings]Spelling // sorted by their keys
}

// A Letter is one byte of the visible characters of a pattern.
type Letter struct {
	Byte byte
	// Widths has a bit for each [Width] that the tokens before the letter may have.
	Widths uint8
}

// A Width says how much room something takes that shows no character.
type Width uint8

// The widths.
const (
	Invisible Width = iota
	Unknown
	Blank
)

func (l Letter) allows(w Width) bool { return l.Widths>>w&1 != 0 }

// InUse reports whether the query is matched as it is shown.
func (s *Shown) InUse() bool { return s.NumLetters != 0 }

func (s *Shown) letter(k int) Letter { return s.Letters[uint(k)%MaxLetters] }

func (s *Shown) span() int { return int(min(s.Span, MaxSpan)) }

// fold returns a byte of ASCII as Letters would have it.
func (s *Shown) fold(c byte) byte {
	if s.IgnoreCase && c-'a' < 26 {
		return c - 'a' + 'A'
	}
	return c
}

// An attempt looks for a match that starts at one offset of a text.
type attempt struct {
	*Matcher
	v     *Value
	first int // the index of the letter that the attempt starts with, whose spacing does not matter
	limit int // no match ends later
	// ignoreWords says to accept a match even within a word.
	ignoreWords bool
	// reachedLimit is set once the attempt has wanted a byte from the limit on.
	reachedLimit bool
}

func (m *Matcher) attemptAt(v *Value, start int, ignoreWords bool) attempt {
	return attempt{Matcher: m, v: v, limit: min(v.Len, start+m.Shown.span()), ignoreWords: ignoreWords}
}

// at returns the byte at offset i, or 0 from the limit on.
func (a *attempt) at(i int) byte {
	if i >= a.limit {
		a.reachedLimit = true
		return 0
	}
	return a.v.At(i)
}

// A literals says which of the bytes that can start a token have stood for themselves in an attempt.
type literals uint8

const (
	literalAngles literals = 1 << iota
	literalBackslashes
)

// match returns where the letters from the index k on end, if
// the text shows them from the offset i on. Otherwise it returns -1.
func (a *attempt) match(i, k int, literal literals) int {
	s := &a.Shown
	width := Invisible
	for k < int(min(s.NumLetters, MaxLetters)) {
		c, want := a.at(i), s.letter(k)
		spaced := k == a.first || want.allows(width)
		t := token{size: 1, kind: character, r: rune(c)}
		if !isPlain(c) {
			t = a.tokenAt(i)
		}
		if spaced && c == want.Byte && (c < 0x80 && t.size > 1 || c == '\\') {
			// The pattern has the byte that the token starts with, which may thus stand for itself.
			end := a.match(i+1, k+1, literal|literalOf(c))
			if end >= 0 || literal&literalOf(c) != 0 {
				return end
			}
			if c == '\\' && a.at(i+1) == '\\' {
				t = token{size: 2, kind: character, r: '\\'}
			} else if t.size == 1 {
				return -1
			}
		}
		i += t.size
		switch n := s.shownLetters(t, k); {
		case i > a.limit || n < 0:
			return -1
		case n == 0 && k > a.first:
			width = max(width, s.widthOf(t))
		case n > 0 && spaced:
			k += n
			width = Invisible
		default:
			return -1
		}
	}
	if next, _ := a.v.runeAt(i); s.EndsWord && !a.ignoreWords && a.continuesWord(next) {
		return -1
	}
	return i
}

// literalOf returns what follows from c standing for itself. Nothing follows
// for "&", because the two readings of an entity part within a few bytes.
func literalOf(c byte) literals {
	switch c {
	case '<':
		return literalAngles
	case '\\':
		return literalBackslashes
	}
	return 0
}

// shownLetters returns how many of the letters from the index k on a token shows.
// It returns 0 if the token shows no character, and -1 if it shows another.
func (s *Shown) shownLetters(t token, k int) int {
	switch {
	case t.kind == gap:
		return 0
	case t.kind == character && t.r < 0x80:
		if s.fold(byte(t.r)) == s.letter(k).Byte {
			return 1
		}
		return -1
	}
	spelling := s.spelling(t.key())
	if spelling == nil || k+int(spelling.Len) > int(s.NumLetters) {
		return -1
	}
	for i := range int(spelling.Len) {
		if s.letter(k+i).Byte != s.letter(int(spelling.From)+i).Byte {
			return -1
		}
	}
	return int(spelling.Len)
}

// widthOf returns the width of a token that shows no character.
func (s *Shown) widthOf(t token) Width {
	if t.kind != gap {
		if spelling := s.spelling(t.key()); spelling != nil {
			return spelling.Width
		}
	}
	return t.width
}

// continuesWord reports whether r is a visible rune of a word.
func (m *Matcher) continuesWord(r rune) bool {
	return m.contains(&m.Word, r) && m.Shown.shownLetters(token{kind: character, r: r}, 0) != 0
}
