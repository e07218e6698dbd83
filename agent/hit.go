package agent

// A Hit is a match, as the debugger finds it on the stack of the goroutine that
// made it. Each goroutine has its own, so hits that collide need no lock.
type Hit struct {
	Search uint64   // the search that it answers
	Site   uint64   // for a hook, a hash that stands for the call in scope
	End    uint64   // the offset in the value at which the match ends
	Taken  uint64   // set by the debugger, so that it reports the hit once
	Parts  []string // the value, in pieces; empty for a constant

	Seam  uint64 // where the last piece starts, if those before it were seen earlier
	Hook  Hook   // zero for a probe
	After uint64 // for a hook, the site of the goroutine's last match, if that was a probe's
}

// trap is where the debugger sets its breakpoint. It compiles to a lone return,
// which the debugger can perform for the thread, with no single step.
//
//go:noinline
//go:nosplit
func trap(h *Hit) {} //nolint:revive // The daemon reads the argument by its name.

// hostTrap leads to the executable's trap, even from the copy of this code in a plugin.
var hostTrap = trap

func stopAtTrap(h *Hit) (taken bool) {
	hostTrap(hide(h))
	return h.Taken != 0
}

func reportSite(h Hit) (taken bool) {
	sight()
	ownTrail().passSite(h.Site)
	return report(&h)
}

// report offers h to the debugger, or else to the trace, and says whether it was taken.
func report(h *Hit) bool {
	if tracer.arena != nil && state.Debugger == 0 {
		tracer.count(h)
		return true
	}
	// Whether a hook's match is an origin depends on what came before it.
	h.Site ^= mix(0, h.After)
	return !state.Muted.has(h.Site) && stopAtTrap(h)
}

// mix adds a word to a hash. Zeros give zero.
func mix(hash, word uint64) uint64 {
	hash = (hash*0xff51afd7ed558ccd ^ word) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

func mixText(hash uint64, text string) uint64 {
	for i := range len(text) {
		hash = mix(hash, uint64(text[i]))
	}
	return hash
}
