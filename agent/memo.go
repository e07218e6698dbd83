package agent

// A loop that reads a long text at each turn would take the square of its length, were
// the text scanned each time. So the agent keeps memos of what it has found in memory.
//
// A memo is void when the query changes, and when the garbage collector may have freed its memory.
// Otherwise it is revised at each use, by the writes in scope (writelog.go) and, for memory
// that can change, by the calls out of scope (maywrite.go).

// A memo serves the texts that are about as long as each other, and start near each other.
// So a text that shrinks or grows needs a new one only when it has halved or doubled.
type memo struct {
	seal  uint64 // a hash of the rest, which exposes a copy that was made during a write
	key   uint64
	epoch uint64

	rows    findings // of the sieve
	matches findings
	last    extent // the last text that had to be searched
	end     int    // and where its match ends, if it has one

	watched   extent // the memory whose writes are sure to be logged
	writes    uint64 // the number of the last write that has been applied
	calls     callHistory
	checksums checksums
}

// epochOf is a hash of the search and, for a text in the heap, of the garbage collector's cycle.
// The low half of the stamp tells apart the times that one search is armed: no write is logged in between.
func epochOf(s string) uint64 {
	epoch := mix(state.Search, uint64(uint32(state.Stamp)))
	if inHeap(address(s)) {
		return mix(epoch, uint64(*collections()))
	}
	return epoch
}

// stackClass stands for the compiler's own writes to a stack, whose memory is used again at any time.
const stackClass = 0

// recall returns where a match in a long text ends, or less than zero.
func recall(s string, from Source) int {
	epoch := epochOf(s)
	if onStack(s) {
		epoch, from = mix(epoch, goroutine()), Entering
		noteCall(stackClass)
	}
	text, key := extentOf(s), memoKey(address(s), level(len(s)))
	shared, place := slot(key), hashPlace(text, from)
	m := *shared
	if m.key != key || m.epoch != epoch || m.seal != m.hash() {
		m = memo{key: key, epoch: epoch, watched: extent{text.from, text.from}, writes: numWrites}
		if from != HeldString {
			m.calls.take()
		}
	}
	revised := m.applyWrites(s)
	if from != HeldString && m.applyCalls(s, from) {
		revised = true
	}
	switch {
	case revised:
	case m.rows.clear.covers(text):
		keepToken(s, place)
		return noRow
	case text == m.last:
		return m.end
	}
	m.search(s)
	m.storeIn(shared)
	return m.end
}

// search sets m.end to where a match in s ends, or less than zero, and adds what it learns to m.
func (m *memo) search(s string) {
	text := extentOf(s)
	if text.from < m.watched.from {
		watchPages(extent{text.from, m.watched.from})
		m.watched.from = text.from
	}
	if text.to > m.watched.to {
		watchPages(extent{m.watched.to, text.to})
		m.watched.to = text.to
	}
	m.last, m.end = text, noRow
	if m.rows.search(s, sifting) >= 0 {
		m.end = m.matches.search(s, matching)
	}
}

// revise scans a part of memory again, as far as that lies in s.
func (m *memo) revise(s string, written extent) {
	m.rows.revise(s, written, sifting)
	m.matches.revise(s, written, matching)
}

// restrict forgets what has been found outside an extent.
func (m *memo) restrict(to extent) {
	m.rows.clear, m.matches.clear = m.rows.clear.intersect(to), m.matches.clear.intersect(to)
}
