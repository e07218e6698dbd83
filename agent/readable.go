package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// readableRegions is a cache of regions of memory that need no [rt.Guard], because they lie in the binary or the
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
