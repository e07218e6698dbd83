package agent

import "github.com/rtsearch/rtsearch/agent/matcher"

// Arm starts a new search, as a debugger would.
func Arm(q *matcher.CompiledQuery) {
	state.Search++
	state.Stamp++
	state.Query = *q
}

// Completes adds a piece to a stream, and reports whether a match ends in it.
func Completes(s Stream, piece string) bool {
	before := s.advance(Writes, piece, make([]byte, maxTail))
	return state.Query.FindCompleted(before, piece) >= 0
}

// Probe returns where a match in the long text s ends, or less than zero. It uses both caches, as a probe does.
func Probe(from matcher.Source, s string) int {
	if from < matcher.ExternalResult && matcher.KnownNoMatch(s, from, uint64(state.Stamp)) {
		return matcher.NoWindow
	}
	v := matcher.Join([]string{s})
	return state.Query.FindInValue(&v, from, 0, state.Search, uint64(state.Stamp))
}
