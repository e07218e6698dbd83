// Package shown reduces a text to what a person has seen of it, so that a
// copy from the screen can be compared with the bytes that a program has written.
//
// The reduced form is called folded. It has no escape sequences of a terminal, no lines of boxes, and no
// white space at all, because a wrap or a cursor move can put white space anywhere or take it away. Its
// letters are decomposed and in lower case. What was removed is kept as flags beside the bytes:
//
//	"\x1b[1mCafé\x1b[0m\n  closed"        "cafe\u0301closed"
//
// This file has the result, and fold.go makes it. words.go finds the words in it.
//
// Folding needs a whole text and its view. A search has neither: it sees a value in the middle of a program, and cannot
// know what will show that value. A [Pattern] (pattern.go) reads the same tokens (token.go) for that purpose.
package shown

import (
	"sort"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A View says what has interpreted a text on its way to the reader. Each view includes those before it.
type View int

// The views.
const (
	Terminal View = iota // escape sequences
	Escaped              // the backslash escapes of JSON and Go, and the entities of HTML
	Markup               // the tags of HTML
)

// Differs reports whether a raw text may fold differently in a view than in the view before it.
func (v View) Differs(raw string) bool {
	switch v {
	case Escaped:
		return strings.IndexByte(raw, '\\') >= 0 || strings.IndexByte(raw, '&') >= 0
	case Markup:
		return strings.IndexByte(raw, '<') >= 0
	}
	return true
}

// A Gap says what was removed between two bytes of a folded text. A greater gap parts them more.
type Gap uint8

// The gaps.
const (
	NoGap   Gap = iota
	Style       // a change of colour or an inline tag, which takes no room
	Space       // one space
	Break       // the end of a cell: a tab, several spaces, a cursor move, a block's tag
	LineEnd     // a newline, where that is shown as one
)

// upperFlag is set beside a [Gap] if the rune that starts there was in upper case.
const upperFlag = 1 << 7

// A Text is a folded text, with the way back to its raw bytes.
type Text struct {
	Raw    string
	Folded string
	View   View

	flags       []byte       // for each byte of Folded, and for its end
	checkpoints []checkpoint // leaves out the start
}

// A checkpoint is a place from which folding can be repeated. That spares a table with the offset of each byte.
type checkpoint struct{ folded, raw int }

// Gap returns the gap before the folded byte i. The ends of the text are line ends.
func (t *Text) Gap(i int) Gap {
	if i == 0 || i == len(t.Folded) {
		return LineEnd
	}
	return Gap(t.flags[i] &^ upperFlag)
}

// SameCase reports whether n folded bytes of t from i on were in the same case as those of other from j on.
func (t *Text) SameCase(i int, other *Text, j, n int) bool {
	for k := range n {
		if (t.flags[i+k]^other.flags[j+k])&upperFlag != 0 {
			return false
		}
	}
	return true
}

// Offset returns the offset in Raw of what has made the folded byte i. For the end of Folded, that is the end of Raw.
func (t *Text) Offset(i int) int {
	if i >= len(t.Folded) {
		return len(t.Raw)
	}
	f, base := t.resume(func(c checkpoint) bool { return c.folded > i })
	f.run(i-base+1, len(t.Raw))
	return f.tokenStart
}

// End returns the offset in Raw just past what has made the folded byte i-1.
func (t *Text) End(i int) int {
	f, base := t.resume(func(c checkpoint) bool { return c.folded >= i })
	f.run(i-base, len(t.Raw))
	return f.pos
}

// Position is the inverse of [Text.Offset]. It returns how many folded bytes the first offset bytes of Raw make.
func (t *Text) Position(offset int) int {
	f, base := t.resume(func(c checkpoint) bool { return c.raw > offset })
	f.run(len(t.Folded)+1, offset)
	return base + len(f.out)
}

// resume returns a folder at the last checkpoint that is not too far, and the number of folded bytes before it.
func (t *Text) resume(tooFar func(checkpoint) bool) (*folder, int) {
	var start checkpoint
	if n := sort.Search(len(t.checkpoints), func(i int) bool { return tooFar(t.checkpoints[i]) }); n > 0 {
		start = t.checkpoints[n-1]
	}
	return &folder{raw: t.Raw, view: t.View, pos: start.raw}, start.folded
}

// Display returns the folded bytes from i to j for a person to read: in their case, with single spaces and line ends.
func (t *Text) Display(i, j int) string {
	var b strings.Builder
	for k, r := range t.Folded[i:j] {
		if k > 0 {
			b.WriteString(t.Separator(i + k))
		}
		if t.flags[i+k]&upperFlag != 0 {
			r = unicode.ToUpper(r)
		}
		b.WriteRune(r)
	}
	return norm.NFC.String(b.String())
}

// Separator returns what [Text.Display] puts before the folded byte i, if there is a byte before it.
func (t *Text) Separator(i int) string {
	switch {
	case i == 0 || i == len(t.Folded) || t.Gap(i) < Space:
		return ""
	case t.Gap(i) == LineEnd:
		return "\n"
	}
	return " "
}
