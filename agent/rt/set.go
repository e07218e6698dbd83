package rt

// MaxSetLen is the capacity of a [SortedSet].
const MaxSetLen = 1 << 20

// A SortedSet holds ids in ascending order. It has no pointers, so rtsearch can write
// it into the memory of a program or into a mapped file. The agent only reads it.
type SortedSet struct {
	Len uint64
	IDs [MaxSetLen]uint64
}

// Rank returns how many members of s are less than id.
func (s *SortedSet) Rank(id uint64) uint64 {
	lo, hi := uint64(0), s.Len
	for lo < hi {
		// mid is below MaxSetLen. The remainder only lets the compiler omit the bounds check.
		if mid := (lo + hi) / 2; s.IDs[mid%MaxSetLen] < id {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo
}

// Ceiling returns the least member of s that is not less than id, if s has such a member.
func (s *SortedSet) Ceiling(id uint64) (member uint64, ok bool) {
	i := s.Rank(id)
	return s.IDs[i%MaxSetLen], i < s.Len
}

// Has reports whether id is a member of s.
func (s *SortedSet) Has(id uint64) bool {
	member, ok := s.Ceiling(id)
	return ok && member == id
}
