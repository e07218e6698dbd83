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

// A tail is the end of what has gone through a stream in one direction.
type tail struct {
	next   *tail
	search uint64
	stream Stream // zero if the tail is free
	role   Hook
	latest int // the length of the last piece
	quiet  int // how much has come between the last piece with a match and the last of all
	text   []byte
}

// A bucket lists the tails of the streams that have one hash, the latest to be used first.
type bucket struct {
	busy  uint64
	first *tail
}

// Many streams are never closed, so a bucket that has maxTails reuses its oldest one.
// That cannot be expected to happen before some 200,000 streams.
const maxTails = 24

var buckets [1 << 15]bucket

// tailLen returns how much to keep: all that a match can reach back to, the rune
// before that, and enough to give a short match some context.
func tailLen() int { return int(min(max(state.Reach+runeLen, 64), maxTail)) }

// lock returns the bucket of a stream, or nil if that stays busy. The runtime
// cannot preempt the agent, so to wait for ever could hang the garbage collector.
func (s Stream) lock(role Hook) *bucket {
	b := &buckets[mix(uint64(role), uint64(s))%uint64(len(buckets))]
	for range 1000 {
		if swap(&b.busy, 0, 1) {
			return b
		}
	}
	return nil
}

func (b *bucket) unlock() { swap(&b.busy, 1, 0) }

// find returns the tail of a stream in the current search, or nil.
func (b *bucket) find(s Stream, role Hook) *tail {
	t := b.first
	for t != nil && (t.stream != s || t.role != role || t.search != state.Search) {
		t = t.next
	}
	return t
}

// open returns the tail of a stream, with room for size bytes, and moves it to the front.
func (b *bucket) open(s Stream, role Hook, size int) *tail {
	t := b.find(s, role)
	if t == nil {
		t = b.spare()
		t.stream, t.role, t.search, t.latest, t.quiet, t.text = s, role, state.Search, 0, never, t.text[:0]
	}
	if cap(t.text) < size {
		t.text = unsafe.Slice((*byte)(allocateForever(uintptr(size))), size)[:0]
	}
	for link := &b.first; *link != nil; link = &(*link).next {
		if *link == t {
			*link = t.next
			break
		}
	}
	t.next, b.first = b.first, t
	return t
}

// spare returns a tail that is free, or else a new one, or else the oldest.
func (b *bucket) spare() *tail {
	count := 0
	for t := b.first; t != nil; t = t.next {
		count++
		if t.stream == 0 || t.search != state.Search || count == maxTails {
			return t
		}
	}
	return (*tail)(allocateForever(unsafe.Sizeof(tail{})))
}

// advance adds a piece to a stream. It returns what came before, in buffer.
func (s Stream) advance(role Hook, piece string, buffer []byte) (before string) {
	keep, size := tailLen(), len(piece)
	piece = piece[max(0, len(piece)-keep):]
	_, _ = piece[0], piece[len(piece)-1] // any fault comes before the lock
	b := s.lock(role)
	if b == nil {
		return ""
	}
	t := b.open(s, role, keep)
	t.latest, t.quiet = min(size, never/2), min(t.quiet+t.latest, never)
	old := t.text
	before = View(buffer[:copy(buffer, old[max(0, len(old)-len(buffer)):])])
	kept := copy(t.text[:keep], old[max(0, len(old)+len(piece)-keep):])
	t.text = t.text[:kept+copy(t.text[kept:keep], piece)]
	b.unlock()
	return before
}

// markMatch notes that the last piece had a match.
func (s Stream) markMatch(role Hook) {
	if b := s.lock(role); b != nil {
		if t := b.find(s, role); t != nil {
			t.latest, t.quiet = 0, 0
		}
		b.unlock()
	}
}

// matchedWithin reports whether a match may lie in the last n bytes that a writer has taken in.
func (s Stream) matchedWithin(n int) (matched bool) {
	if b := s.lock(Writes); b != nil {
		t := b.find(s, Writes)
		matched = t != nil && t.quiet < n
		b.unlock()
	}
	return matched
}

func (s Stream) forget(role Hook) {
	if b := s.lock(role); b != nil {
		if t := b.find(s, role); t != nil {
			t.stream = 0
		}
		b.unlock()
	}
}
