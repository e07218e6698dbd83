package agent

// A trail is what a goroutine has matched last. With it, a text that passes several
// hooks during one call, as that of Printf does, is one match.
//
// Nothing tells the agent that a call has returned. It takes a call for the next one
// from the same line when the text comes to a place where it has been already.
type trail struct {
	goroutine, search uint64

	after  uint64    // the site of the last match, if that was a probe's
	call   uint64    // or else the id of its call
	leader uintptr   // the caller of the first hook in that call
	layers [8]uint64 // hashes of the hooks since
	n      int

	relay uintptr // the caller of a writer that passes on a match
}

// Goroutines that collide here may repeat a match, or leave out a repetition.
var trails [1 << 12]trail

func ownTrail() *trail {
	id := goroutine()
	t := &trails[id%uint64(len(trails))]
	if t.goroutine != id || t.search != state.Search {
		*t = trail{goroutine: id, search: state.Search}
	}
	return t
}

func (t *trail) passSite(site uint64) { t.after, t.call = site, 0 }

// passHook reports whether a hook is the first of its call to match, and if so after which site.
func (t *trail) passHook(h Hook, s Stream, c call) (after uint64, first bool) {
	layer := mix(uint64(h), uint64(s))
	if h.Role() == Makes { // a template, for one, formats a value more than once
		layer = mix(layer, uint64(c.caller))
	}
	n := min(t.n, len(t.layers))
	switch {
	case t.call != c.id, h.Role() == Reads: // with which a text begins
	case c.caller != t.leader && n < len(t.layers) && !contains(t.layers[:n], layer):
		t.layers[n], t.n = layer, n+1
		return 0, false
	}
	after = t.after
	t.after, t.call, t.leader, t.layers[0], t.n = 0, c.id, c.caller, layer, 1
	return after, true
}

func contains(words []uint64, word uint64) bool {
	for _, other := range words { //nolint:modernize // package slices is out of reach
		if other == word {
			return true
		}
	}
	return false
}
