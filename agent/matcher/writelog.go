package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// This file tells the memos of the writes whose addresses are known. The agent's
// write probes add each such write to a log, and a memo reads the log when it is next used.

// PageTags keeps most writes out of the log, by telling which pages of memory may have a memo.
// A write to the address p need not be logged if PageTags[p>>PageBits%NumPageTags] is zero.
// The probe of a store tests that itself, which is cheaper than any call, even an inlined one.
//
// A page in the heap is tagged with the garbage collector's cycle, since its memos end with that cycle.
// Pages that collide in the table only cause needless entries in the log.
var PageTags [NumPageTags]uint8

// The dimensions of [PageTags].
const (
	PageBits    = 12
	NumPageTags = 1 << 16
)

// outsideHeapTag is the tag of a page whose memos outlast every cycle.
const outsideHeapTag = 255

// cycleTag returns the tag for a page in the heap. It is neither zero nor outsideHeapTag.
func cycleTag() uint8 { return uint8(1 + *gcCycle/2%(outsideHeapTag-1)) }

// watchPages makes sure that the writes to some memory are logged from now on.
func watchPages(memory extent) {
	gcCycle = rt.GCCycle()
	inHeap := rt.InHeap(memory.from)
	for page := memory.from >> PageBits; page<<PageBits < memory.to; page++ {
		tag := &PageTags[page%NumPageTags]
		if !inHeap {
			*tag = outsideHeapTag
		} else if *tag != outsideHeapTag {
			*tag = cycleTag()
		}
	}
}

// isWatched reports whether the page of an address may have a valid memo.
func isWatched(address uintptr) bool {
	tag := PageTags[address>>PageBits%NumPageTags]
	return tag != 0 && (tag == outsideHeapTag || tag == cycleTag())
}

var (
	// writeLog is a ring of the latest writes to watched pages. Each memo remembers how far it has read.
	writeLog [1 << 12]loggedWrite
	// numWrites is the number of the latest write in the log.
	numWrites uint64
)

// A loggedWrite is an entry of writeLog. Its extent is the memory that was written to.
type loggedWrite struct {
	extent
	seal uint64 // exposes an entry that is still being written, or that the ring has overwritten
}

// seal returns a hash of the extent and the number of a write.
func (e extent) seal(number uint64) uint64 {
	return rt.Mix(rt.Mix(number, uint64(e.from)), uint64(e.to))
}

// LogWrite notes a write to the addresses [from, to). It does nothing if the number of the search is zero.
// The empty result lets a probe assign the call to a variable, which hides the call from the inliner.
//
//go:noinline
func LogWrite(from, to uintptr, search uint64) struct{} {
	// A write that is no longer than a page touches only the pages of its two ends.
	if from >= to || search == 0 || to-from <= 1<<PageBits && !isWatched(from) && !isWatched(to-1) {
		return struct{}{}
	}
	written := extent{from, to}
	number := rt.AtomicAdd(&numWrites, 1)
	writeLog[number%uint64(len(writeLog))] = loggedWrite{written, written.seal(number)}
	rt.AtomicAdd(&changes, 1)
	return struct{}{}
}

// applyWrites scans the parts of s again that have been written to since m was last used.
// It reports whether the log had any new entry, in which case m has to be stored again.
func (m *memo) applyWrites(q *CompiledQuery, s string) bool {
	const bytesPerEntry = 64 // scanning so many bytes costs about as much as applying an entry
	first, last := m.lastWrite+1, numWrites
	if first > last {
		return false
	}
	m.lastWrite = last
	// Once the entries have cost as much as a scan of s, it is cheaper to forget everything.
	budget := len(s)
	for number := first; number <= last; number++ {
		entry := writeLog[number%uint64(len(writeLog))]
		budget -= bytesPerEntry + entry.intersect(m.watched).intersect(extentOf(s)).len()
		if budget < 0 || entry.seal != entry.extent.seal(number) {
			m.restrict(extent{})
			m.checksums = checksums{}
			break
		}
		m.revise(q, s, entry.extent)
		m.checksums.invalidate(entry.extent)
	}
	return true
}
