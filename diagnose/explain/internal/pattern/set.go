package pattern

import (
	"iter"
	"math/bits"
	"slices"
)

// A Set is a set of symbols, with one bit for each.
type Set [4]uint64

// SetOf returns the set of the given symbols.
func SetOf(symbols ...Symbol) (set Set) {
	for _, s := range symbols {
		set[s/64] |= 1 << (s % 64)
	}
	return set
}

// SetRange returns the set of the symbols from first to last, inclusive.
func SetRange(first, last Symbol) (set Set) {
	for s := int(first); s <= int(last); s++ {
		set = set.Union(SetOf(Symbol(s)))
	}
	return set
}

// These are the digits and the letters of ASCII.
var (
	Digits = SetRange('0', '9')
	Lower  = SetRange('a', 'z')
	Upper  = SetRange('A', 'Z')
)

// Has reports whether s is a member.
func (set Set) Has(s Symbol) bool { return set[s/64]>>(s%64)&1 != 0 }

// Union returns the union of two sets.
func (set Set) Union(other Set) Set {
	return Set{set[0] | other[0], set[1] | other[1], set[2] | other[2], set[3] | other[3]}
}

// Difference returns the members of set that are not in other.
func (set Set) Difference(other Set) Set {
	return Set{set[0] &^ other[0], set[1] &^ other[1], set[2] &^ other[2], set[3] &^ other[3]}
}

// Intersect returns the intersection of two sets.
func (set Set) Intersect(other Set) Set { return set.Difference(set.Difference(other)) }

// Covers reports whether set has all members of other.
func (set Set) Covers(other Set) bool { return other.Difference(set) == Set{} }

func (set Set) isEmpty() bool { return set == Set{} }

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
