package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// A loop that reads a long text at each turn would take quadratic time if the text were
// scanned each time. So the matcher keeps memos of what it has found in each part of memory.
//
// A memo becomes invalid when the query changes, and when the garbage collector may have freed the
// memory. Otherwise the memo is brought up to date at each use: with the writes in scope
// (writelog.go) and, if the memory can change, with the effects of the calls out of scope (maywrite.go).

// LongText is the length from which a text has a memo, and is not scanned in full at each read.
const LongText = 1 << 10

// A memo holds what is known about the texts that start near each other and have about the same
// length. So a text that shrinks or grows needs a new memo only when it has halved or doubled.
type memo struct {
	seal  uint64 // a hash of the other fields, which exposes a memo that a race has torn
	key   uint64 // see memoKey
	epoch uint64 // see epochOf

	windows  findings // what the prefilter has found
	matches  findings // what the Matcher has found
	lastText extent   // the last text that had to be searched
	lastEnd  int      // the result of that search

	watched   extent // the memory whose writes are sure to be logged
	lastWrite uint64 // the number of the last logged write that has been applied
	calls     callHistory
	checksums checksums
}

// epochOf returns a hash of what must stay the same for a memo of s to be valid:
// the search and, for a text in the heap, the garbage collector's cycle.
//
// One search may be turned on several times, and no write is logged in between. The low half of
// the stamp tells those times apart. The high half counts matches, which a memo outlasts.
func epochOf(s string, search, stamp uint64) uint64 {
	epoch := rt.Mix(search, uint64(uint32(stamp)))
	if rt.InHeap(rt.Address(s)) {
		return rt.Mix(epoch, uint64(*rt.GCCycle()))
	}
	return epoch
}

// stackClass is the call class that stands for the compiler's own writes to a stack, which no probe reports.
const stackClass = 0

// findWithMemo is [CompiledQuery.FindInValue] for a long text in one part.
// It works on a copy of the memo, since other goroutines may use the same memo.
func (q *CompiledQuery) findWithMemo(s string, from Source, search, stamp uint64) int {
	epoch := epochOf(s, search, stamp)
	if rt.OnStack(s) {
		// The memory may have been reused since the last read, even by another goroutine.
		epoch = rt.Mix(epoch, rt.GoroutineID())
		from = ExternalResult
		NoteCall(stackClass)
	}
	text := extentOf(s)
	key := memoKey(text.from, log2(len(s)))
	shared := memoSlot(key)
	entryKey := noMatchKey(text, from, stamp)

	m := *shared
	if m.key != key || m.epoch != epoch || m.seal != m.hash() {
		m = memo{key: key, epoch: epoch, watched: extent{text.from, text.from}, lastWrite: numWrites}
		if from != ExistingString {
			m.calls.takeNewCalls() // the scan below will see what the earlier calls have written
		}
	}
	revised := m.applyWrites(q, s)
	if from != ExistingString && m.applyCalls(q, s, from) {
		revised = true
	}
	if !revised {
		if m.windows.absent.covers(text) {
			RememberNoMatch(s, entryKey)
			return NoWindow
		}
		if text == m.lastText {
			return m.lastEnd
		}
	}
	m.search(q, s)
	m.storeIn(shared)
	return m.lastEnd
}

// search searches s, sets m.lastText and m.lastEnd, and adds what it learns to m.
func (m *memo) search(q *CompiledQuery, s string) {
	text := extentOf(s)
	if text.from < m.watched.from {
		watchPages(extent{text.from, m.watched.from})
		m.watched.from = text.from
	}
	if text.to > m.watched.to {
		watchPages(extent{m.watched.to, text.to})
		m.watched.to = text.to
	}
	m.lastText, m.lastEnd = text, NoWindow
	if m.windows.search(q, s, prefilterStage) >= 0 {
		m.lastEnd = m.matches.search(q, s, matcherStage)
	}
}

// revise scans memory that has been written to again, as far as that memory lies in s.
func (m *memo) revise(q *CompiledQuery, s string, written extent) {
	m.windows.revise(q, s, written, prefilterStage)
	m.matches.revise(q, s, written, matcherStage)
}

// restrict forgets what m knows about the memory outside an extent.
func (m *memo) restrict(to extent) {
	m.windows.absent = m.windows.absent.intersect(to)
	m.matches.absent = m.matches.absent.intersect(to)
}
