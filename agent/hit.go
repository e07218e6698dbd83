package agent

import "unsafe"

// A Hit is a match, as the debugger finds it on the stack of the goroutine that
// made it. Each goroutine has its own, so hits that collide need no lock.
type Hit struct {
	Search uint64   // the search that it answers
	Site   uint64   // for a hook, a hash that stands for the call in scope
	End    uint64   // the offset in the value at which the match ends
	Taken  uint64   // set by the debugger, so that it reports the hit once
	Parts  []string // the value, in pieces; empty for a constant

	// The binaries of version 1 lack the rest.
	Seam  uint64 // where the last piece starts, if those before it were seen earlier
	Hook  Hook   // zero for a probe
	After uint64 // for a hook, the site of the goroutine's last match, if that was a probe's
}

// trap is where the debugger sets its breakpoint. With no debugger it is an
// ordinary function.
//
//go:noinline
//go:nosplit
func trap(h *Hit) bool {
	return h.Taken != 0
}

// watch reports the concatenation of parts if it has a match that ends past seam.
func watch(site uint64, parts []string, seam int) {
	v := join(parts)
	if v.len < int(state.Matcher.MinLen) {
		return
	}
	g := guard{was: panicOnFault(true)}
	defer g.end()
	// The debugger may replace the query at any instruction. A verdict that
	// straddles two searches is void, so it is made again.
	for search := state.Search; search != 0; search = state.Search {
		end := state.Matcher.findPast(&v, seam, int(state.Reach))
		if end >= 0 && reportSite(Hit{Search: search, Site: site, End: uint64(end), Parts: parts, Seam: uint64(seam)}) || search == state.Search {
			break
		}
	}
	g.passed = true
}

// A guard keeps a program alive whose value points at memory that cannot be
// read, as a slice of a mapped file may. The program need never read it itself.
// An arena faults in the same way when its disk is full.
type guard struct {
	was, passed bool
	lost        *uint64 // if set, counts the faults
}

func (g *guard) end() {
	if panicOnFault(g.was); !g.passed && recover() != nil && g.lost != nil {
		add(g.lost, 1)
	}
}

//go:noinline
func watchString(site uint64, s string) {
	watch(site, unsafe.Slice(hide(&s), 1), 0)
}

//go:noinline
func watchParts(site uint64, parts []string, seam int) { watch(site, *hide(&parts), seam) }

// hide returns p, in a way that the compiler does not follow. It would otherwise take a
// value for changed by the runtime's search, and copy the bytes of a []byte(s).
//
//go:nosplit
func hide[T any](p *T) *T {
	address := uintptr(unsafe.Pointer(p))
	return *(**T)(unsafe.Pointer(&address))
}

// watchConstants reports each of the n sites from first on that matches.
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
		reportSite(Hit{Search: search, Site: site})
	}
}

func reportSite(h Hit) (taken bool) {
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
	return !state.Muted.has(h.Site) && trap(h)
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
