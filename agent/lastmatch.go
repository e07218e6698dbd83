package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// A lastMatch describes the latest match of one goroutine. It lets a text
// that passes several hooks during one call, as in Printf, count as one match.
//
// Nothing tells the agent that a call has returned. So when the text comes to a hook that it
// has already passed, the agent concludes that the same line has made a new call.
type lastMatch struct {
	goroutine, search uint64 // the goroutine and the search that the entry belongs to

	site        uint64 // the site of the latest match that a probe has found
	clues       Clues  // for the next match at a probe
	operandCall uint64 // the [rt.Call.ID] of a call during which [Operand] has found the text

	call        uint64    // the [rt.Call.ID] of the match, if a hook has found it, with its [templateStep]
	firstCaller uintptr   // the [rt.Call.HookCaller] of the first hook that matched in that call
	passed      [8]uint64 // a hash for each hook that has matched in that call
	numPassed   int

	flusher uintptr // the [rt.Call.HookCaller] of a writer that is flushing a match, or zero
}

// lastMatches is indexed by a goroutine's id. Goroutines that collide may report a match twice, or miss a repeat.
var lastMatches [1 << 12]lastMatch

// ownLastMatch returns the entry of the calling goroutine in the current search.
func ownLastMatch() *lastMatch {
	id := rt.GoroutineID()
	m := &lastMatches[id%uint64(len(lastMatches))]
	if m.goroutine != id || m.search != state.Search {
		*m = lastMatch{goroutine: id, search: state.Search}
	}
	return m
}

// noteSite records a match at a probe, and tells the hit what has come before it.
func (m *lastMatch) noteSite(h *Hit) {
	h.After = m.site
	h.Clues |= m.clues
	m.site, m.call, m.clues, m.operandCall = h.Site, 0, 0, 0
}

// noteOperand records that package fmt has found the text in an operand during a call.
func (m *lastMatch) noteOperand(c rt.Call) {
	m.operandCall = c.ID
	if c.ResultProbed {
		m.clues |= InOperand
	}
}

// noteRead records that a hook has seen the text come in, whether or not that counts as a match.
func (m *lastMatch) noteRead() { m.clues |= WasRead }

// noteHook records a match at a hook, and returns its clues and whether it is the first match of its call.
func (m *lastMatch) noteHook(h Hook, s Stream, c rt.Call) (clues Clues, isNew bool) {
	if m.operandCall == c.ID {
		clues = InOperand
	}
	m.operandCall = 0
	if !h.IsInput() {
		m.clues &^= WasRead // the program has had the text since it was read
	}
	hash := rt.Mix(uint64(h), uint64(s))
	if h.Role() == Makes {
		// One call can format a value several times, from different places. A template does that.
		hash = rt.Mix(hash, uint64(c.HookCaller))
	}
	n := min(m.numPassed, len(m.passed))
	call := c.ID ^ templateStep()
	sameCall := m.call == call && h.Role() != Reads // a read always brings in a new text
	if sameCall && c.HookCaller != m.firstCaller && n < len(m.passed) && !contains(m.passed[:n], hash) {
		m.passed[n] = hash
		m.numPassed = n + 1
		return 0, false
	}
	m.call, m.firstCaller = call, c.HookCaller
	m.passed[0] = hash
	m.numPassed = 1
	return clues, true
}

// EndCall notes that the calling goroutine has left the call of its last match, as it has when it answers a request.
//
//go:noinline
func EndCall() { ownLastMatch().call = 0 }

func contains(words []uint64, word uint64) bool {
	for _, other := range words { //nolint:modernize // The agent cannot import slices.
		if other == word {
			return true
		}
	}
	return false
}
