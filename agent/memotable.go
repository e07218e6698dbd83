package agent

import "unsafe"

// The memos are in sets. Their keys are kept apart, so that a set's share one line of the cache.
const memoSets, memoWays = 1 << 11, 4

var (
	memoKeys [memoSets][memoWays]uint64
	memos    [memoSets][memoWays]memo
	evicted  uint64
)

// level returns the exponent of the largest power of two that is not above n.
func level(n int) (k uint) {
	for _, step := range [...]uint{32, 16, 8, 4, 2, 1} {
		if n>>(k+step) != 0 {
			k += step
		}
	}
	return k
}

// memoKey is the same only for texts that overlap.
func memoKey(start uintptr, level uint) uint64 { return mix(0, uint64(start>>level)<<6|uint64(level)) }

// slot returns where the memo with a key is, or else where it is to be.
func slot(key uint64) *memo {
	keys := &memoKeys[key%memoSets]
	for way := range keys {
		if keys[way] == key {
			return &memos[key%memoSets][way]
		}
	}
	// By chance, so that a few texts cannot drive each other out for ever.
	evicted++
	way := mix(key, evicted) % memoWays
	keys[way] = key
	return &memos[key%memoSets][way]
}

func (m *memo) hash() (hash uint64) {
	words, factor := (*[unsafe.Sizeof(*m) / wordLen]uint64)(unsafe.Pointer(m)), uint64(0x9e3779b97f4a7c15)
	for _, word := range words[1:] {
		hash += word * factor
		factor += 0xff51afd7ed558ccc
	}
	return hash
}

func (m *memo) storeIn(shared *memo) {
	m.seal = m.hash()
	*shared = *m
}
