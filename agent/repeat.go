package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// Repeats lets the program pass over the matches that only repeat an earlier match. The debugger decides which
// matches those are. But a stop takes milliseconds and a loop can repeat a match a million times, so the
// debugger lists the fingerprint of each repeat that it has seen, and the agent counts the later ones.
type Repeats struct {
	Fingerprints rt.SortedSet // see [Hit.Fingerprint]
	Count        uint64       // how many hits the agent has passed over; it only grows
}

// Window is how many bytes of a value, on each side of the end of its match, the debugger and a fingerprint look at.
const Window = 32 << 10

// passOverRepeat sets the fingerprint of h. If the debugger has listed that fingerprint, it counts h and returns true.
func passOverRepeat(h *Hit) bool {
	h.Fingerprint = fingerprint(h)
	if h.Fingerprint == 0 || !state.Repeats.Fingerprints.Has(h.Fingerprint) {
		return false
	}
	rt.AtomicAdd(&state.Repeats.Count, 1)
	return true
}

// fingerprint returns a hash of a hit's site and value, and of the calling goroutine and its stack.
// It returns zero if it cannot read all of those.
//
//go:noinline
func fingerprint(h *Hit) uint64 {
	var pcs [rt.MaxFrames]uintptr
	depth := rt.Callers(pcs[:])
	if depth == len(pcs) {
		return 0
	}
	hash := rt.Mix(rt.Mix(rt.Mix(h.Site, h.End), rt.GoroutineID()), h.Provenance.templateKey())
	for _, pc := range pcs[:depth] {
		hash = rt.Mix(hash, uint64(pc))
	}
	// A mapped file may end before its slice does. The caller's guard would then drop the match.
	g := rt.StartGuard()
	defer g.End()
	end := int(h.End) // counted from the start of the part at hand
	for _, part := range h.Parts {
		from := min(max(end-Window, 0), len(part))
		to := min(max(end+Window, 0), len(part))
		hash = rt.Mix(rt.Mix(hash, uint64(len(part))), uint64(rt.Checksum(part[from:to])))
		end -= len(part)
	}
	g.Finished = true
	return hash
}
