package agent

import "unsafe"

// A Hit is a match, as the debugger finds it on the stack of the goroutine that
// made it. Each goroutine has its own, so hits that collide need no lock.
type Hit struct {
	Search uint64 // the search that it answers
	Site   uint64
	End    uint64   // the offset in the value at which the match ends
	Taken  uint64   // set by the debugger, so that it reports the hit once
	Parts  []string // the value, in pieces; empty for a constant
}

// trap is where the debugger sets its breakpoint. With no debugger it is an
// ordinary function.
//
//go:noinline
//go:nosplit
func trap(h *Hit) bool {
	return h.Taken != 0
}

// watch traps if the concatenation of parts matches the query.
func watch(site uint64, parts []string) {
	// The debugger may replace the query at any instruction. A verdict that
	// straddles two searches is void, so it is made again.
	for search := state.Search; search != 0; search = state.Search {
		end := state.Matcher.Find(parts...)
		if end >= 0 && report(Hit{Search: search, Site: site, End: uint64(end), Parts: parts}) {
			return
		}
		if search == state.Search {
			return
		}
	}
}

//go:noinline
func watchString(site uint64, s string) {
	watch(site, unsafe.Slice(&s, 1))
}

// watchConstants traps for each of the n sites from first on that matches.
//
//go:noinline
func watchConstants(first, n uint64) {
	for site := first; ; site++ {
		search := state.Search
		next, ok := state.Constants.ceiling(site)
		if !ok || next >= first+n {
			return
		}
		site = next
		report(Hit{Search: search, Site: site})
	}
}

// report offers h to the debugger, and says whether it was taken.
func report(h Hit) bool {
	return !state.Muted.has(h.Site) && trap(&h)
}
