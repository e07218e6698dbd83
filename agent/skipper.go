package agent

// A skipper finds the offsets at which the automaton has to start.
type skipper struct {
	*Matcher
	last      int        // no match starts later
	shortcuts *Shortcuts // if set, the value has one part
	row       int        // where the latest row of their sieve starts
}

// next returns the first offset from i on at which a match may start, or one past the last.
func (s *skipper) next(v *value, i int) int {
	if c := s.shortcuts; c != nil && i > s.row {
		end := c.Sieve.findInLong(v.first[i:])
		if end < 0 {
			return s.last + 1
		}
		s.row = max(i, i+end-int(c.Sieve.Width))
		i = max(i, c.earliest(v.first, s.row, s.row-i))
	}
	for i < v.len && i <= s.last && !s.CanStart[v.at(i)] {
		i++
	}
	return i
}
