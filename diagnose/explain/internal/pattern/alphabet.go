package pattern

import (
	"iter"
	"math/bits"
	"slices"
	"unicode/utf8"
)

// A Symbol is a character, or several that a condition cannot tell apart.
type Symbol = byte

// The symbols of text beyond ASCII. Those of the runes that the program cares about follow.
const (
	Invalid Symbol = utf8.RuneSelf + iota // a byte that is not UTF-8, which package regexp takes for U+FFFD
	Other                                 // any other rune
	firstRune
)

// An Alphabet says how inputs are read.
type Alphabet struct {
	Binary bool // each byte is a symbol of its own
	runes  []rune
}

// Text returns an alphabet that reads UTF-8, and has a symbol for each of some runes.
func Text(runes []rune) *Alphabet {
	a := new(Alphabet)
	for _, r := range runes {
		if r >= utf8.RuneSelf && r != utf8.RuneError && !slices.Contains(a.runes, r) && int(firstRune)+len(a.runes) < 256 {
			a.runes = append(a.runes, r)
		}
	}
	return a
}

// All returns the set of its symbols.
func (a *Alphabet) All() Set {
	if a.Binary {
		return Span(0, 255)
	}
	return Span(0, Other+Symbol(len(a.runes)))
}

// Split returns the characters of an input.
func (a *Alphabet) Split(input string) (characters []string) {
	for size := 1; input != ""; input = input[size:] {
		if !a.Binary {
			_, size = utf8.DecodeRuneInString(input)
		}
		characters = append(characters, input[:size])
	}
	return characters
}

// Read returns the symbols of an input.
func (a *Alphabet) Read(input string) []Symbol {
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
			symbols = append(symbols, firstRune+Symbol(slices.Index(a.runes, r))) // or Other, which is one less
		}
	}
	return symbols
}

// Spellings returns some of the characters that a symbol stands for.
func (a *Alphabet) Spellings(s Symbol) []string {
	switch {
	case a.Binary || s < Invalid:
		return []string{string([]byte{s})}
	case s == Invalid: // none of which starts a rune, whatever follows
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

// Spell returns the first of those.
func (a *Alphabet) Spell(s Symbol) string { return a.Spellings(s)[0] }

// A Set is one of symbols.
type Set [4]uint64

// Of returns the set of some symbols.
func Of(symbols ...Symbol) (set Set) {
	for _, s := range symbols {
		set[s/64] |= 1 << (s % 64)
	}
	return set
}

// Span returns the symbols from first to last.
func Span(first, last Symbol) (set Set) {
	for s := int(first); s <= int(last); s++ {
		set = set.With(Of(Symbol(s)))
	}
	return set
}

// Some classes of ASCII.
var (
	Digits = Span('0', '9')
	Lower  = Span('a', 'z')
	Upper  = Span('A', 'Z')
)

// Has reports whether s is a member.
func (set Set) Has(s Symbol) bool { return set[s/64]>>(s%64)&1 != 0 }

// With returns the union.
func (set Set) With(other Set) Set {
	return Set{set[0] | other[0], set[1] | other[1], set[2] | other[2], set[3] | other[3]}
}

// Without returns the difference.
func (set Set) Without(other Set) Set {
	return Set{set[0] &^ other[0], set[1] &^ other[1], set[2] &^ other[2], set[3] &^ other[3]}
}

// Within returns the intersection.
func (set Set) Within(other Set) Set { return set.Without(set.Without(other)) }

// Covers reports whether set has all members of other.
func (set Set) Covers(other Set) bool { return other.Without(set) == Set{} }

// Len returns the number of members.
func (set Set) Len() (n int) {
	for _, word := range set {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the members in order.
func (set Set) All() iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for i, word := range set {
			for ; word != 0; word &= word - 1 {
				if !yield(Symbol(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// Members returns them in order.
func (set Set) Members() []Symbol { return slices.Collect(set.All()) }
