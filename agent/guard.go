package agent

import "unsafe"

// A guard keeps a program alive whose value points at memory that cannot be
// read, as a slice of a mapped file may. The program need never read it itself.
type guard struct {
	was, passed bool
	lost        *uint64 // if set, counts the faults
}

func (g *guard) end() {
	if panicOnFault(g.was); !g.passed && recover() != nil && g.lost != nil {
		add(g.lost, 1)
	}
}

// A guard takes longer than most scans. So these are some regions of memory that
// need none, since they lie in the binary or the heap. Each is the complement of its number.
var regions [1 << 12]uintptr

const regionBits = 20

func address(s string) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(s))) }

// readable reports whether s is known to need no guard.
func readable(s string) bool {
	region := address(s) >> regionBits
	return regions[region%uintptr(len(regions))] == ^region
}

func noteReadable(s string) {
	const within = 1<<regionBits - 1
	if at := address(s); !readable(s) && (inHeap(at) || inBinary(at&^within) && inBinary(at|within)) {
		regions[at>>regionBits%uintptr(len(regions))] = ^(at >> regionBits)
	}
}
