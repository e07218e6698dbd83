package agent

import "unsafe"

// A loop that reads a long text at each turn would take the square of its length, were
// the text scanned each time. So the agent keeps memos of what it has found in memory.
//
// A memo is void when the query changes, and when the garbage collector may have freed
// its memory.
//
// Nothing tells the agent of a write, so a memo is also given up at each hint of one:
// see [memo.holds]. What is left is the limit that docs/speed.md describes.

// An extent is a range of addresses.
type extent struct{ from, to uintptr }

func extentOf(s string) extent { return extent{address(s), address(s) + uintptr(len(s))} }

// A memo serves the texts that are about as long as each other, and start near each other.
// So a text that shrinks or grows needs a new one only when it has halved or doubled.
type memo struct {
	seal  uint64 // a hash of the rest, which exposes a copy that was made during a write
	key   uint64
	epoch uint64

	seen    extent    // all that its texts have covered
	samples [4]uint64 // words from there, evenly spaced
	rows    findings  // of the sieve
	matches findings

	last  extent  // the last text that had to be searched
	end   int     // and where its match ends, if it has one
	proof uint64  // a hash of the bytes there
	stamp Verdict // the state's, at the last full scan
	scans int     // how many of those there have been with that stamp
	debt  int64   // how many bytes have been scanned again on a mere hint
}

// The memos are in sets. Their keys are kept apart, so that a set's share one line of the cache.
const memoSets, memoWays = 1 << 11, 4

var (
	memoKeys [memoSets][memoWays]uint64
	memos    [memoSets][memoWays]memo
	evicted  uint64
)

// epochOf is a hash of the search and, for a text in the heap, of the garbage collector's cycle.
func epochOf(s string) uint64 {
	if inHeap(address(s)) {
		return mix(state.Search, uint64(*collections()))
	}
	return state.Search
}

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

// forget voids the memos that may cover s[i], of texts that are no longer than s.
//
//go:noinline
func forget(s string, i int) nothing {
	at := address(s) + uintptr(i)
	for k := level(longText); len(s)>>k != 0; k++ {
		for back := range uintptr(3) {
			key := memoKey(at-back<<k, k)
			for way, other := range &memoKeys[key%memoSets] {
				if m := &memos[key%memoSets][way]; other == key && at < m.seen.to {
					m.seal++
					forgotten++
				}
			}
		}
	}
	return nothing{}
}

func (m *memo) hash() (hash uint64) {
	words, factor := (*[unsafe.Sizeof(*m) / wordLen]uint64)(unsafe.Pointer(m)), uint64(0x9e3779b97f4a7c15)
	for _, word := range words[1:] {
		hash += word * factor
		factor += 0xff51afd7ed558ccc
	}
	return hash
}

// recall returns where a match in a long text ends, or less than zero.
func recall(s string, from Source) int {
	epoch := epochOf(s)
	if onStack(s) { // whose memory is used again at any time
		epoch, from = mix(epoch, goroutine()), max(from, Entering)
	}
	text, key := extentOf(s), memoKey(address(s), level(len(s)))
	shared, place := slot(key), hashPlace(text)
	m := *shared
	if m.key != key || m.seal != m.hash() {
		m = memo{key: key}
	} else if text == m.last && m.end > 0 && m.proof == proofAt(s, m.end) {
		return m.end
	} else if end := m.matches.recheck(s, matching); end >= 0 { // which needs no trust
		m.last, m.end, m.proof = text, end, proofAt(s, end)
		m.storeIn(shared)
		return end
	}
	debt := m.debt
	switch {
	case !m.holds(s, from, epoch):
		m = memo{key: key, epoch: epoch, stamp: state.Stamp, scans: m.scans + 1, debt: m.debt}
	case m.debt != debt:
	case text.to == m.seen.to && m.rows.clear.covers(text):
		keepToken(s, place)
		return noRow
	case text == m.last && m.end < 0:
		return m.end
	}
	end := m.search(s)
	if from == Aliasing && end > 0 {
		forget(s, end-1)
	}
	m.storeIn(shared)
	return end
}

func (m *memo) storeIn(shared *memo) {
	m.seal = m.hash()
	*shared = *m
}

// Hints of a write are followed until they have cost this many scans, or this many bytes if
// that is more. From then on, each read pays some of that debt back.
const (
	maxRescans = 256
	maxDebt    = 64 << 20
	repayment  = 64

	stringShare = 32 // a string, which only package unsafe can change, gets this much less
)

// holds reports whether m can be trusted for s.
func (m *memo) holds(s string, from Source, epoch uint64) bool {
	changed, compared := m.compare(s)
	text := extentOf(s)
	remainder := m.seen.from < text.from && text.to == m.seen.to
	switch {
	case 2*changed > compared: // to fill it again has cost as much as a scan will
		m.scans, m.debt = 0, 0
		return false
	case m.epoch != epoch, from == Aliasing && !remainder:
		m.scans = 0
		return false
	case m.stamp != state.Stamp: // a text that is copied into a buffer has mostly just passed a probe or a hook
		m.scans = 0
	case changed == 0 && (from < Entering || from == Entering && remainder) && m.scans >= 2: // the first read may be that of what will write to it
		return true
	}
	limit := max(maxDebt, maxRescans*int64(len(s)))
	if from == HeldString {
		limit /= stringShare
	}
	if m.debt >= limit {
		m.debt -= repayment
		return true
	}
	m.debt += int64(len(s))
	return false
}

const wordLen = 8

// sampled returns the offset in s of a sample, and whether it lies in s at all.
func (m *memo) sampled(i int, s string) (offset uintptr, ok bool) {
	offset = m.seen.from + (m.seen.to-m.seen.from-wordLen)*uintptr(i)/uintptr(len(m.samples)-1) - address(s)
	return offset, offset <= uintptr(len(s)-wordLen)
}

func wordAt(s string, offset uintptr) uint64 {
	s = s[offset:][:wordLen]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func (m *memo) compare(s string) (changed, compared int) {
	for i, sample := range m.samples {
		if offset, ok := m.sampled(i, s); ok {
			if compared++; wordAt(s, offset) != sample {
				changed++
			}
		}
	}
	return changed, compared
}

// tailRescan is how much is scanned again at the end of a text that ends in a new place.
// That is where a buffer that was cut back has been written to.
const tailRescan = 256

// search returns where a match in s ends, or less than zero, and adds what it learns to m.
func (m *memo) search(s string) int {
	text, known := extentOf(s), len(s)
	if text.to != m.seen.to {
		known = int(min(text.to, max(text.from, m.seen.to))-text.from) - tailRescan
	}
	if !m.seen.covers(text) {
		m.seen = text
		for i := range m.samples {
			if offset, ok := m.sampled(i, s); ok {
				m.samples[i] = wordAt(s, offset)
			}
		}
	}
	if m.last, m.end = text, noRow; m.rows.search(s, known, sifting) >= 0 {
		m.end = m.matches.search(s, known, matching)
		m.proof = proofAt(s, m.end)
	}
	return m.end
}

// proofAt hashes the search and the bytes around the end of a match, which is quicker than to run a pattern on them.
func proofAt(s string, end int) uint64 {
	const size = 8 * wordLen
	hash := state.Search
	from := min(max(0, end+runeLen-size), len(s)-size)
	for offset := from; offset < from+size; offset += wordLen {
		hash = hash*0x9e3779b97f4a7c15 + wordAt(s, uintptr(offset))
	}
	return hash
}

func (e extent) covers(inner extent) bool { return e.from <= inner.from && inner.to <= e.to }
