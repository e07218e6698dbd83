package agent

import "unsafe"

// A Stream names a reader or a writer by its address, and does not keep it alive.
type Stream uintptr

// StreamOf returns the stream of an object.
func StreamOf[T any](object *T) Stream { return Stream(uintptr(unsafe.Pointer(object))) }

// To returns the stream of a writer that wraps another. Such a one is seldom closed,
// and the next that has its address is told apart by what it wraps.
func (s Stream) To(inner any) Stream {
	return Stream(mix(uint64(s), uint64(uintptr((*box)(unsafe.Pointer(&inner)).value))))
}

// End forgets a stream, whose address may soon be another's.
func (s Stream) End() {
	s.forget(Reads)
	s.forget(Writes)
}

const (
	maxTail   = MaxLiteral + runeLen
	shortTail = 320
	runeLen   = 4
	never     = 1 << 30
)

// A tail is the end of what has gone through a stream in one direction. Streams
// that collide in the table, and take turns, lose the matches that span their pieces.
type tail struct {
	busy   uint64
	search uint64
	stream Stream
	role   Hook
	latest int // the length of the last piece
	quiet  int // how much has come between the last piece with a match and the last of all
	len    int
	text   [maxTail]byte
}

var tails [1 << 12]tail

// tailLen returns how much to keep: all that a match can reach back to, the rune
// before that, and enough to give a short match some context.
func tailLen() int { return int(min(max(state.Reach+runeLen, 64), maxTail)) }

// lock returns the place of a stream's tail, or nil if that stays busy. The runtime
// cannot preempt the agent, so to wait for ever could hang the garbage collector.
func (s Stream) lock(role Hook) *tail {
	t := &tails[mix(uint64(role), uint64(s))%uint64(len(tails))]
	for range 1000 {
		if swap(&t.busy, 0, 1) {
			return t
		}
	}
	return nil
}

// advance adds a piece to a stream. It returns what came before, in buffer.
func (s Stream) advance(role Hook, piece string, buffer []byte) (before string) {
	keep, size := tailLen(), len(piece)
	piece = piece[max(0, len(piece)-keep):]
	_, _ = piece[0], piece[len(piece)-1] // any fault comes before the lock
	t := s.lock(role)
	if t == nil {
		return ""
	}
	if t.stream != s || t.role != role || t.search != state.Search {
		t.stream, t.role, t.search, t.len, t.latest, t.quiet = s, role, state.Search, 0, 0, never
	}
	t.latest, t.quiet = min(size, never/2), min(t.quiet+t.latest, never)
	old := t.text[:t.len]
	before = View(buffer[:copy(buffer, old[max(0, len(old)-len(buffer)):])])
	kept := copy(t.text[:], old[max(0, len(old)+len(piece)-keep):])
	t.len = kept + copy(t.text[kept:], piece)
	swap(&t.busy, 1, 0)
	return before
}

// markMatch notes that the last piece had a match.
func (s Stream) markMatch(role Hook) {
	if t := s.lock(role); t != nil {
		if t.stream == s {
			t.latest, t.quiet = 0, 0
		}
		swap(&t.busy, 1, 0)
	}
}

// matchedWithin reports whether a match may lie in the last n bytes that a writer has taken in.
func (s Stream) matchedWithin(n int) (matched bool) {
	if t := s.lock(Writes); t != nil {
		matched = t.stream == s && t.search == state.Search && t.quiet < n
		swap(&t.busy, 1, 0)
	}
	return matched
}

func (s Stream) forget(role Hook) {
	if t := s.lock(role); t != nil {
		if t.stream == s {
			t.stream = 0
		}
		swap(&t.busy, 1, 0)
	}
}
