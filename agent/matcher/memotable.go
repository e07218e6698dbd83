package matcher

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// The memos are stored in a set-associative cache: a key selects
// a set, and its memo can be in any of that set's ways.
const (
	memoSets = 1 << 11
	memoWays = 4
)

var (
	// memoKeys is kept apart from memos, so that the keys of a set share one line of the processor's cache.
	memoKeys  [memoSets][memoWays]uint64
	memos     [memoSets][memoWays]memo
	evictions uint64 // serves only to vary the way that memoSlot chooses
)

// log2 returns the exponent of the largest power of two that is not above n.
func log2(n int) (k uint) {
	for _, step := range [...]uint{32, 16, 8, 4, 2, 1} {
		if n>>(k+step) != 0 {
			k += step
		}
	}
	return k
}

// memoKey returns the key of a text's memo, given the text's address and the log2 of its length.
// Two texts have the same key only if they overlap.
func memoKey(start uintptr, scale uint) uint64 {
	return rt.Mix(0, uint64(start>>scale)<<6|uint64(scale))
}

// memoSlot returns the place of the memo with a key. If there is no
// such memo, it claims a place, which still holds some other memo.
func memoSlot(key uint64) *memo {
	keys := &memoKeys[key%memoSets]
	for way := range keys {
		if keys[way] == key {
			return &memos[key%memoSets][way]
		}
	}
	// The way is chosen at random, so that a few texts cannot evict each other for ever.
	evictions++
	way := rt.Mix(key, evictions) % memoWays
	keys[way] = key
	return &memos[key%memoSets][way]
}

// hash returns a hash of all fields of m but the first, which is the seal.
func (m *memo) hash() (hash uint64) {
	words := (*[unsafe.Sizeof(*m) / wordLen]uint64)(unsafe.Pointer(m))
	factor := uint64(0x9e3779b97f4a7c15)
	for _, word := range words[1:] {
		hash += word * factor
		factor += 0xff51afd7ed558ccc
	}
	return hash
}

// storeIn seals m and copies it to its place in the cache.
func (m *memo) storeIn(shared *memo) {
	m.seal = m.hash()
	*shared = *m
}
