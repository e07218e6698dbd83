package record

import "github.com/rtsearch/rtsearch/agent/rt"

// An entry's stack is a list of return addresses, which takes a few nanoseconds a frame. The process names each
// address once, in entries of the kind [Frame]. So a record can be read when its executables are long gone.

// relative returns the form in which a return address is stored. It is the same in all processes of a program.
func relative(pc uintptr) uint32 { return uint32(pc - codeStart) }

func hashStack(pcs []uintptr) (hash uint64) {
	for _, pc := range pcs {
		hash = hash*0x9e3779b97f4a7c15 + uint64(relative(pc))
	}
	return rt.Mix(hash, 1)
}

// callerFrames is how many frames [here] looks at. That reaches from a hook in package fmt
// through package log and a helper of the program's, to the line that has called the helper.
const callerFrames = 8

// here returns the place of the calling hook. It is much quicker than taking a whole stack.
func here() uint64 { return hashCallers(callerFrames) }

// namedStacks is a cache of the hashes of stacks whose addresses all have names.
var namedStacks [1 << 14]uint64

// nameFrames makes sure that the record has the names of some return addresses.
func nameFrames(pcs []uintptr) {
	hash := hashStack(pcs)
	cached := &namedStacks[hash%uint64(len(namedStacks))]
	if *cached == hash {
		return
	}
	for _, pc := range pcs {
		if claimName(relative(pc)) {
			nameFrame(pc)
		}
	}
	*cached = hash
}

// claimName adds an address to [File.Named], and reports whether it was not there before.
func claimName(address uint32) bool {
	const maxProbes = 32 // FramesLog is full long before the set is so crowded
	key := uint64(program+1)<<32 | uint64(address)
	first := rt.Mix(0, key)
	for i := range uint64(maxProbes) {
		slot := &file.Named[(first+i)%namedLen]
		if *slot == 0 && rt.CompareAndSwap(slot, 0, key) {
			return true
		}
		if *slot == key {
			break
		}
	}
	return false
}

// nameFrame adds an entry for each function that a return address lies in, the most deeply inlined first.
//
//go:noinline
func nameFrame(pc uintptr) {
	for depth := 0; ; depth++ {
		function, path, line := inlinedFrame(pc, depth)
		if function == "" {
			return
		}
		e := entry{name: function, parts: []string{path}}
		e.Kind, e.Program, e.ID, e.Detail = Frame, program, uint64(relative(pc)), uint64(line)
		e.TextLen = uint32(min(len(path), MaxName))
		FramesLog.append(&e)
	}
}
