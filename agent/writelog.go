package agent

import "unsafe"

// This file tells the memos of the writes whose addresses are known. The rewriter
// adds a call of one of these functions to each statement in scope that writes to bytes.

// Stored notes that a byte has just been assigned.
func Stored(b *byte) int {
	free[0] = noteStore(uintptr(unsafe.Pointer(b)))
	return 0
}

// Copied notes that n bytes have just been copied to the start of dst. It returns n.
func Copied(n int, dst string) int {
	free[0] = noteRange(dst, 0, n)
	return n
}

// Appended notes that the last n bytes of b have just been written. It returns b.
func Appended(b []byte, n int) []byte {
	free[0] = noteRange(View(b), len(b)-n, len(b))
	return b
}

// PeekAppended is like [Appended], and runs after the statement.
func PeekAppended(buffer string, n int) int {
	free[0] = noteRange(buffer, len(buffer)-n, len(buffer))
	return 0
}

// Filled notes that a function out of scope is about to write to b. It returns b.
func Filled(b []byte) []byte {
	free[0] = noteRange(View(b), 0, len(b))
	return b
}

// Extended notes that a function out of scope is about to append to b. It returns b.
func Extended(b []byte) []byte {
	free[0] = noteRange(View(b), len(b), cap(b))
	return b
}

func noteStore(at uintptr) nothing {
	if pageTags[at>>pageBits%numPageTags] != 0 {
		free[0] = logWrite(at, at+1)
	}
	return nothing{}
}

func noteRange(s string, from, to int) nothing {
	if state.Search != 0 {
		free[0] = logWrite(address(s)+uintptr(from), address(s)+uintptr(to))
	}
	return nothing{}
}

// pageTags keeps most writes out of the log, by telling which pages of memory may have a memo.
// A page in the heap is tagged with the garbage collector's cycle, since its memos end with that cycle.
// Pages that collide in the table only cause needless entries in the log.
var pageTags [numPageTags]uint8

const (
	pageBits    = 12
	numPageTags = 1 << 16

	outsideHeap = 255 // the tag of a page whose memos outlast every cycle
)

func cycleTag() uint8 { return uint8(1 + *cycle/2%(outsideHeap-1)) }

// watchPages has the writes to some memory logged from now on.
func watchPages(memory extent) {
	cycle = collections()
	heap := inHeap(memory.from)
	for page := memory.from >> pageBits; page<<pageBits < memory.to; page++ {
		tag := &pageTags[page%numPageTags]
		if !heap {
			*tag = outsideHeap
		} else if *tag != outsideHeap {
			*tag = cycleTag()
		}
	}
}

func watched(at uintptr) bool {
	tag := pageTags[at>>pageBits%numPageTags]
	return tag != 0 && (tag == outsideHeap || tag == cycleTag())
}

// writeLog is a ring of the latest writes to watched pages. Each memo remembers how far it has read.
var (
	writeLog  [1 << 12]loggedWrite
	numWrites uint64
)

type loggedWrite struct {
	extent
	seal uint64 // exposes an entry that is being written, or that the ring has overwritten
}

func (e extent) seal(number uint64) uint64 { return mix(mix(number, uint64(e.from)), uint64(e.to)) }

//go:noinline
func logWrite(from, to uintptr) nothing {
	if from >= to || state.Search == 0 || to-from <= 1<<pageBits && !watched(from) && !watched(to-1) {
		return nothing{}
	}
	written, number := extent{from, to}, add(&numWrites, 1)
	writeLog[number%uint64(len(writeLog))] = loggedWrite{written, written.seal(number)}
	add(&changes, 1)
	return nothing{}
}

// applyWrites scans the parts of s again that have been written to since m was last used.
// It reports whether there has been any write at all.
func (m *memo) applyWrites(s string) bool {
	const bytesPerEntry = 64 // a scan of so many costs about as much as an entry of the log
	first, last := m.writes+1, numWrites
	if first > last {
		return false
	}
	m.writes = last
	// Too many entries, or too much to scan in them, cost more than to start afresh.
	budget := len(s)
	for number := first; number <= last; number++ {
		entry := writeLog[number%uint64(len(writeLog))]
		budget -= bytesPerEntry + entry.intersect(m.watched).intersect(extentOf(s)).len()
		if budget < 0 || entry.seal != entry.extent.seal(number) {
			m.restrict(extent{})
			m.checksums = checksums{}
			break
		}
		m.revise(s, entry.extent)
		m.checksums.invalidate(entry.extent)
	}
	return true
}
