package matcher

// A startFinder finds the offsets at which a match may start, so that the automaton can skip the text between them.
type startFinder struct {
	*Matcher
	last      int        // no match may start past this offset
	shortcuts *Shortcuts // nil unless the value has one part and is searched to its end
	window    int        // the offset of the latest window that the prefilter has found, or noWindow
}

// noWindow is the value of startFinder.window until the prefilter has found a window, which is a
// short run of bytes that may be a part of a match. It is less than every offset.
const noWindow = -1

// next returns the first offset from i on at which a match may start.
// If there is no such offset, it returns v.Len or an offset past s.last.
func (s *startFinder) next(v *Value, i int) int {
	if c := s.shortcuts; c != nil && i > s.window {
		end := c.Prefilter.findInLong(v.First[i:])
		if end < 0 {
			return s.last + 1
		}
		s.window = max(i, i+end-int(c.Prefilter.Width))
		i = max(i, c.earliestStart(v.First, s.window, s.window-i))
	}
	for i < v.Len && i <= s.last && !s.CanStart[v.At(i)] {
		i++
	}
	return i
}
