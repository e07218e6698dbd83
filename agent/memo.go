package agent

// A loop that reads a long text at each turn would take the square of its length, were
// the text scanned each time. So the agent keeps memos of what it has found in memory.
//
// A memo is void when the query changes, and when the garbage collector may have freed its memory.
//
// Nothing tells the agent of a write, so a memo is also given up at each hint of one:
// see [memo.holds]. What is left is the limit that docs/speed.md describes.

// An extent is a range of addresses.
type extent struct{ from, to uintptr }

func extentOf(s string) extent { return extent{address(s), address(s) + uintptr(len(s))} }

func (e extent) covers(inner extent) bool { return e.from <= inner.from && inner.to <= e.to }

// A memo serves the texts that are about as long as each other, and start near each other.
// So a text that shrinks or grows needs a new one only when it has halved or doubled.
type memo struct {
	seal  uint64 // a hash of the rest, which exposes a copy that was made during a write
	key   uint64
	epoch uint64

	seen    extent    // the last text that reached beyond the one before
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
	} else if text == m.last && m.end > 0 && from != Aliasing && m.proof == proofAt(s, m.end, epoch) {
		return m.end
	} else if end := m.matches.recheck(s, matching); end >= 0 { // which needs no trust
		m.last, m.end, m.proof = text, end, proofAt(s, end, epoch)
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
		m.proof = proofAt(s, m.end, m.epoch)
	}
	return m.end
}

// proofAt hashes the bytes around the end of a match, which is quicker than to run a pattern on them.
func proofAt(s string, end int, epoch uint64) uint64 {
	const size = 8 * wordLen
	hash := epoch
	from := min(max(0, end+runeLen-size), len(s)-size)
	for offset := from; offset < from+size; offset += wordLen {
		hash = hash*0x9e3779b97f4a7c15 + wordAt(s, uintptr(offset))
	}
	return hash
}
