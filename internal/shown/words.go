package shown

import (
	"unicode"
	"unicode/utf8"
)

// A Class is a sort of rune. A word is a run of letters, or a run of digits.
type Class int

// The classes.
const (
	Punctuation Class = iota // and symbols
	Digit
	Letter
	Ideograph // a letter of a script that has no spaces, and so a word in itself
)

// ClassOf returns the class of a rune. A combining mark counts as a letter.
func ClassOf(r rune) Class {
	switch {
	case 'a' <= r && r <= 'z':
		return Letter
	case '0' <= r && r <= '9':
		return Digit
	case r < utf8.RuneSelf && !unicode.IsLetter(r):
		return Punctuation
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer):
		return Ideograph
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return Letter
	}
	return Punctuation
}

// ClassAt returns the class of the rune that the folded byte i belongs to.
func (t *Text) ClassAt(i int) Class {
	for i > 0 && !utf8.RuneStart(t.Folded[i]) {
		i--
	}
	r, _ := utf8.DecodeRuneInString(t.Folded[i:])
	return ClassOf(r)
}

// StartsCharacter reports whether the folded byte i starts a character, or is the end. An accent starts none.
func (t *Text) StartsCharacter(i int) bool {
	if i == len(t.Folded) || t.Folded[i] < utf8.RuneSelf {
		return true
	}
	r, _ := utf8.DecodeRuneInString(t.Folded[i:])
	return utf8.RuneStart(t.Folded[i]) && (!unicode.Is(unicode.Mn, r) || t.Gap(i) != NoGap)
}

// IsBoundary reports whether no word goes on across the start of the folded byte i.
func (t *Text) IsBoundary(i int) bool {
	if t.Gap(i) != NoGap {
		return true
	}
	if !t.StartsCharacter(i) {
		return false
	}
	class := t.ClassAt(i)
	return class == Punctuation || class == Ideograph || class != t.ClassAt(i-1)
}

// Letters returns how many letters the folded bytes from i to j have. An ideograph says more, and counts as three.
func (t *Text) Letters(i, j int) (n int) {
	for _, r := range t.Folded[i:j] {
		switch ClassOf(r) {
		case Letter:
			n++
		case Ideograph:
			n += 3
		}
	}
	return n
}

// IsPhrase reports whether the folded bytes from i to j have several words of letters, with white space between them.
// That tells a wording from a name, a path or a key.
func (t *Text) IsPhrase(i, j int) bool {
	letters, spaced := false, false
	for k, r := range t.Folded[i:j] {
		spaced = spaced || letters && t.Gap(i+k) >= Space
		class := ClassOf(r)
		if class == Letter && spaced || class == Ideograph && letters {
			return true
		}
		letters = letters || class >= Letter
	}
	return false
}
