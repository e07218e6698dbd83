package pattern

import (
	"iter"
	"math/bits"
	"slices"
)

// A Set is a set of symbols, with one bit for each.
type Set [4]uint64

// Of returns the set of the given symbols.
func Of(symbols ...Symbol) (set Set) {
	for _, s := range symbols {
		set[s/64] |= 1 << (s % 64)
	}
	return set
}

// Span returns the set of the symbols from first to last, inclusive.
func Span(first, last Symbol) (set Set) {
	for s := int(first); s <= int(last); s++ {
		set = set.With(Of(Symbol(s)))
	}
	return set
}

// These are the digits and the letters of ASCII.
var (
	Digits = Span('0', '9')
	Lower  = Span('a', 'z')
	Upper  = Span('A', 'Z')
)

// Has reports whether s is a member.
func (set Set) Has(s Symbol) bool { return set[s/64]>>(s%64)&1 != 0 }

// With returns the union of two sets.
func (set Set) With(other Set) Set {
	return Set{set[0] | other[0], set[1] | other[1], set[2] | other[2], set[3] | other[3]}
}

// Without returns the members of set that are not in other.
func (set Set) Without(other Set) Set {
	return Set{set[0] &^ other[0], set[1] &^ other[1], set[2] &^ other[2], set[3] &^ other[3]}
}

// Within returns the intersection of two sets.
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

// Members returns the members in order.
func (set Set) Members() []Symbol { return slices.Collect(set.All()) }
