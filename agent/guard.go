package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// A guard keeps the program alive while the agent reads a text whose memory may be unreadable.
// A slice of a mapped file can be such a text, and the program need never read it itself.
//
//	g := guard{wasPanicOnFault: rt.SetPanicOnFault(true)}
//	defer g.end()
//	... read the text ...
//	g.finished = true
type guard struct {
	wasPanicOnFault bool    // the goroutine's own setting, which end restores
	finished        bool    // the guarded code has not panicked
	faults          *uint64 // if set, counts the panics that are recovered
}

// end recovers from a fault in the guarded code. It must be deferred directly.
// It leaves alone a panic of the program's own, which may be under way if the guarded code has finished.
func (g *guard) end() {
	rt.SetPanicOnFault(g.wasPanicOnFault)
	if g.finished {
		return
	}
	fault := recover()
	if fault != nil && g.faults != nil {
		rt.AtomicAdd(g.faults, 1)
	}
}

// readableRegions is a cache of regions of memory that need no guard, because they lie in the binary or the
// heap. It exists because a guard takes longer than most scans. An entry is the
// complement of a region's number, so that an empty entry stands for no real region.
var readableRegions [1 << 12]uintptr

// regionBits is the log2 of the size of a region.
const regionBits = 20

// readable reports whether s is known to need no guard.
func readable(s string) bool {
	region := rt.Address(s) >> regionBits
	return readableRegions[region%uintptr(len(readableRegions))] == ^region
}

// noteReadable adds the region in which s starts to readableRegions, if that region needs no guard.
func noteReadable(s string) {
	const within = 1<<regionBits - 1
	if at := rt.Address(s); !readable(s) && (rt.InHeap(at) || rt.InBinary(at&^within) && rt.InBinary(at|within)) {
		readableRegions[at>>regionBits%uintptr(len(readableRegions))] = ^(at >> regionBits)
	}
}
