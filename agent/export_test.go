package agent

// Completes adds a piece to a stream, and reports whether a match ends in it.
func Completes(s Stream, m *Matcher, reach int, piece string) bool {
	state.Reach = uint64(reach)
	before := s.advance(Writes, piece, make([]byte, maxTail))
	v := join([]string{before, piece})
	return m.findPast(&v, len(before), reach) >= 0
}
