package agent

// epochOf is a hash of the search and, for a text in the heap, of the garbage collector's cycle.
func epochOf(s string) uint64 {
	if inHeap(address(s)) {
		return mix(state.Search, uint64(*collections()))
	}
	return state.Search
}

// Hints of a write are followed until they have cost this many scans, or this many bytes if
// that is more. From then on, each read pays some of that debt back.
const (
	maxRescans = 256
	maxDebt    = 64 << 20
	repayment  = 64

	stringShare = 32 // a string, which only package unsafe can change, gets this much less
)

// holds reports whether m can be trusted for s.
func (m *memo) holds(s string, from Source, epoch uint64) bool {
	changed, compared := m.compare(s)
	text := extentOf(s)
	remainder := m.seen.from < text.from && text.to == m.seen.to
	switch {
	case 2*changed > compared: // to fill it again has cost as much as a scan will
		m.scans, m.debt = 0, 0
		return false
	case m.epoch != epoch, from == Aliasing && !remainder:
		m.scans = 0
		return false
	case m.stamp != state.Stamp: // a text that is copied into a buffer has mostly just passed a probe or a hook
		m.scans = 0
	case m.scans < 2: // the first read may be that of what is about to write to it
	case changed == 0 && (from < Entering || from == Entering && remainder):
		return true
	}
	limit := max(maxDebt, maxRescans*int64(len(s)))
	if from == HeldString {
		limit /= stringShare
	}
	if m.debt >= limit {
		m.debt -= repayment
		return true
	}
	m.debt += int64(len(s))
	return false
}

const wordLen = 8

// sampled returns the offset in s of a sample, and whether it lies in s at all.
func (m *memo) sampled(i int, s string) (offset uintptr, ok bool) {
	offset = m.seen.from + (m.seen.to-m.seen.from-wordLen)*uintptr(i)/uintptr(len(m.samples)-1) - address(s)
	return offset, offset <= uintptr(len(s)-wordLen)
}

func wordAt(s string, offset uintptr) uint64 {
	s = s[offset:][:wordLen]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

func (m *memo) compare(s string) (changed, compared int) {
	for i, sample := range m.samples {
		if offset, ok := m.sampled(i, s); ok {
			if compared++; wordAt(s, offset) != sample {
				changed++
			}
		}
	}
	return changed, compared
}
