package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// A Hit describes a match. It lies on the stack of the goroutine that found
// the match, where the debugger reads it. So simultaneous matches need no lock.
type Hit struct {
	Search uint64   // the number of the search that has matched
	Site   uint64   // the id of the site, or for a hook the [rt.Call.ID]
	End    uint64   // the offset in the text at which the match ends
	Taken  uint64   // set by the debugger, so that it reports the hit only once
	Parts  []string // the text, in parts; empty for a constant

	Seam  uint64 // the length of the start of the text that was searched earlier, as in a stream
	Hook  Hook   // zero for a probe
	After uint64 // the site of the goroutine's latest earlier match at a probe
	Clues Clues
	Field string // for a probe of fields, the path from the site's value to the text

	// Fingerprint is the same for hits that have the same site, value, goroutine and stack. It may be zero. See [Repeats].
	Fingerprint uint64

	Provenance Provenance // set by report
}

// trap is where the debugger sets its breakpoint. It compiles to a lone return
// instruction, which the debugger can perform for the thread without a single step.
//
//go:noinline
//go:nosplit
func trap(h *Hit) {} //nolint:revive // The daemon reads the argument by its name.

// hostTrap leads to the executable's trap, even from the copy of this code in a plugin.
var hostTrap = trap

// stopAtTrap offers h to the debugger, and reports whether the debugger has taken it.
func stopAtTrap(h *Hit) (taken bool) {
	hostTrap(rt.Hide(h))
	return h.Taken != 0
}

// reportSite is like report, for a match that a probe has found.
func reportSite(h Hit) (taken bool) {
	invalidateCaches()
	ownLastMatch().noteSite(&h)
	return report(&h)
}

// report offers h to the debugger, or to the trace if there is no debugger. It reports whether h was taken.
func report(h *Hit) bool {
	h.Provenance = provenanceOf(h)
	if h.Hook.Role() != ReadEarlier {
		matchedSearch = h.Search
	}
	if tracing() {
		trace.count(h)
		return true
	}
	if countIfTraced(h) {
		return true
	}
	return !h.Provenance.isMuted(MuteKey(h.Site, h.After, h.Clues)) && (passOverRepeat(h) || stopAtTrap(h))
}

// MuteKey returns the member of [State.Muted] that stands for a hit. Whether a match is
// an origin depends on what came before it, so a site is muted for each such case separately.
func MuteKey(site, after uint64, clues Clues) uint64 { return site ^ rt.Mix(uint64(clues), after) }
