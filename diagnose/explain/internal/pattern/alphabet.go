package pattern

import (
	"slices"
	"unicode/utf8"
)

// A Symbol stands for one character, or for several characters that a condition cannot tell apart.
// The symbol of an ASCII character is its code.
type Symbol = byte

// These are the symbols beyond ASCII in an alphabet for text.
const (
	Invalid   Symbol = utf8.RuneSelf + iota // U+FFFD, or a byte of invalid UTF-8; package regexp treats them alike
	Other                                   // any rune that has no symbol of its own
	firstRune                               // the symbol of the first rune in Alphabet.runes; the other runes follow
)

// An Alphabet maps the characters of inputs to symbols.
type Alphabet struct {
	Binary bool   // the input is not UTF-8, and each byte is a symbol of its own
	runes  []rune // the runes beyond ASCII that have symbols of their own
}

// NewTextAlphabet returns an alphabet for UTF-8 in which the given runes have symbols of their own,
// as far as the 256 symbols suffice.
func NewTextAlphabet(runes []rune) *Alphabet {
	const maxRunes = 256 - int(firstRune)
	a := new(Alphabet)
	for _, r := range runes {
		hasSymbol := r < utf8.RuneSelf || r == utf8.RuneError || slices.Contains(a.runes, r)
		if !hasSymbol && len(a.runes) < maxRunes {
			a.runes = append(a.runes, r)
		}
	}
	return a
}

// All returns the set of all symbols of the alphabet.
func (a *Alphabet) All() Set {
	if a.Binary {
		return SetRange(0, 255)
	}
	return SetRange(0, Other+Symbol(len(a.runes)))
}

// Split splits an input into its characters, one for each symbol that [Alphabet.Symbols] returns.
func (a *Alphabet) Split(input string) (characters []string) {
	for size := 1; input != ""; input = input[size:] {
		if !a.Binary {
			_, size = utf8.DecodeRuneInString(input)
		}
		characters = append(characters, input[:size])
	}
	return characters
}

// Symbols returns the symbols of an input.
func (a *Alphabet) Symbols(input string) []Symbol {
	if a.Binary {
		return []byte(input)
	}
	symbols := make([]Symbol, 0, len(input))
	for _, r := range input {
		if r < utf8.RuneSelf {
			symbols = append(symbols, Symbol(r))
		} else if r == utf8.RuneError {
			symbols = append(symbols, Invalid)
		} else {
			symbols = append(symbols, firstRune+Symbol(slices.Index(a.runes, r))) // an index of -1 gives Other
		}
	}
	return symbols
}

// Spellings returns some of the characters that a symbol stands for.
func (a *Alphabet) Spellings(s Symbol) []string {
	switch {
	case a.Binary || s < Invalid:
		return []string{string([]byte{s})}
	case s == Invalid: // none of these bytes can start a rune, whatever follows
		return []string{"\xff", "\xc0", "\x80"}
	case s > Other:
		return []string{string(a.runes[s-firstRune])}
	}
	var spellings []string
	for _, r := range "éß世€😀" {
		if !slices.Contains(a.runes, r) {
			spellings = append(spellings, string(r))
		}
	}
	for r := 'Ā'; len(spellings) == 0; r++ {
		if !slices.Contains(a.runes, r) {
			spellings = append(spellings, string(r))
		}
	}
	return spellings
}

// Spell returns one character that a symbol stands for.
func (a *Alphabet) Spell(s Symbol) string { return a.Spellings(s)[0] }
