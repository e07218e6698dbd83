package agent

// This file lets the tests in package agent_test play the parts of the debugger, a hook and a probe.

import "github.com/rtsearch/rtsearch/agent/matcher"

// StartSearch starts a new search for q, as a debugger would.
func StartSearch(q *matcher.CompiledQuery) {
	state.Search++
	state.Stamp++
	state.Query = *q
}

// CompletesMatch adds a piece to a stream as a hook does, and reports whether a match ends in that piece.
func CompletesMatch(s Stream, piece string) bool {
	before, _ := s.advance(Writes, piece, make([]byte, maxTail))
	return state.Query.FindCompleted(before, piece) >= 0
}

// FindWithCaches searches the long text s as a probe does, with the no-match cache and the memos.
// It returns the offset at which a match ends, or a negative number.
func FindWithCaches(from matcher.Source, s string) int {
	if from < matcher.ExternalResult && matcher.KnownNoMatch(s, from, uint64(state.Stamp)) {
		return matcher.NoWindow
	}
	v := matcher.Join([]string{s})
	return state.Query.FindInValue(&v, from, 0, state.Search, uint64(state.Stamp))
}
