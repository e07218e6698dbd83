package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// A text may pass a reader or a writer in several pieces. This file keeps the
// last bytes of each stream, so that a hook can find a match that spans pieces.

// A Stream identifies a reader or a writer by its address, and does not keep the object alive.
type Stream uintptr

// NoStream is for pieces that come in no particular order, and so are not joined.
const NoStream Stream = 0

// StreamOf returns the stream of an object.
func StreamOf[T any](object *T) Stream { return Stream(uintptr(unsafe.Pointer(object))) }

// To returns the stream of a writer s that wraps the writer inner. A wrapping writer is seldom
// closed, so a later writer at the same address can be told apart only by what it wraps.
func (s Stream) To(inner any) Stream {
	return Stream(rt.Mix(uint64(s), uint64(uintptr((*rt.EmptyInterface)(unsafe.Pointer(&inner)).Data))))
}

// End forgets a stream, because another object may soon have its address.
func (s Stream) End() {
	s.forget(Reads)
	s.forget(Writes)
}

const (
	minTail   = 64                        // enough to give a short match some context
	shortTail = 512                       // enough for most queries and streams
	maxTail   = matcher.MaxSpan + minTail // the most that any query needs of a stream
	farBack   = 1 << 30                   // more bytes than any buffer holds
)

// A tail is the end of what has gone through a stream in one direction.
type tail struct {
	next   *tail  // in the same bucket
	search uint64 // the tail is free unless this is the current search
	stream Stream // the tail is free if this is NoStream
	role   Hook   // the direction

	lastPiece  int    // the length of the last piece, or zero if that piece had a match
	sinceMatch int    // how many bytes lie between the last piece with a match and the last piece
	text       []byte // the last bytes of the stream
	unfinished int    // for a match as shown, how many of those bytes may be the start of a match
}

// A bucket lists the tails of the streams that have one hash, the most recently used first.
type bucket struct {
	locked uint64
	first  *tail
}

// maxTails limits the length of a bucket, because many streams are never closed. A full
// bucket reuses its oldest tail, which is unlikely to happen before some 200,000 streams.
const maxTails = 24

var buckets [1 << 15]bucket

// lock locks and returns the bucket of a stream, or returns nil if the bucket stays locked. The runtime takes the
// agent's code for its own, and does not preempt it in a loop, so waiting for ever could hang the garbage collector.
func (s Stream) lock(role Hook) *bucket {
	b := &buckets[rt.Mix(uint64(role), uint64(s))%uint64(len(buckets))]
	for range 1000 {
		if rt.CompareAndSwap(&b.locked, 0, 1) {
			return b
		}
	}
	return nil
}

func (b *bucket) unlock() { rt.CompareAndSwap(&b.locked, 1, 0) }

// find returns the tail of a stream in the current search, or nil.
func (b *bucket) find(s Stream, role Hook) *tail {
	t := b.first
	for t != nil && (t.stream != s || t.role != role || t.search != state.Search) {
		t = t.next
	}
	return t
}

// open finds or makes the tail of a stream, and moves it to the front of b.
func (b *bucket) open(s Stream, role Hook) *tail {
	t := b.find(s, role)
	if t == nil {
		t = b.spare()
		t.stream, t.role, t.search = s, role, state.Search
		t.lastPiece = 0
		t.sinceMatch = farBack
		t.text, t.unfinished = t.text[:0], 0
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

// spare returns a free tail of b. If no tail is free, it returns a new tail, or the oldest tail if b is full.
func (b *bucket) spare() *tail {
	count := 0
	for t := b.first; t != nil; t = t.next {
		count++
		if t.stream == NoStream || t.search != state.Search || count == maxTails {
			return t
		}
	}
	return (*tail)(rt.AllocateForever(unsafe.Sizeof(tail{})))
}

// advance adds a piece, which must not be empty, to a stream. It copies the text before the piece
// into buffer, and returns that copy. If the buffer is too short, it does nothing and returns false.
func (s Stream) advance(role Hook, piece string, buffer []byte) (before string, ok bool) {
	size := len(piece)
	piece = piece[max(0, len(piece)-maxTail):]
	_, _ = piece[0], piece[len(piece)-1] // if the piece is unreadable, fault before the lock is taken
	b := s.lock(role)
	if b == nil {
		return "", true
	}
	t := b.open(s, role)
	ok = len(t.text) <= len(buffer)
	if ok {
		t.sinceMatch = min(t.sinceMatch+t.lastPiece, farBack)
		t.lastPiece = min(size, farBack/2)
		before = View(buffer[:copy(buffer, t.text)])
		t.add(piece)
	}
	b.unlock()
	return before, ok
}

// add appends a piece to t, and drops the bytes that no later match can reach back to.
func (t *tail) add(piece string) {
	old := t.text
	keep := int(state.Query.Reach) + matcher.MaxRuneLen
	if m := &state.Query.Matcher; m.Shown.InUse() {
		// Such a match can reach far back, which few streams have the makings of at any one time.
		t.unfinished = m.Unfinished(View(old[len(old)-min(t.unfinished, len(old)):]), piece)
		keep = t.unfinished + minTail
	}
	keep = min(max(keep, minTail), maxTail)
	if cap(t.text) < keep {
		size := min(max(keep, 4*cap(t.text)), maxTail) // the old memory is never freed, so grow in few steps
		t.text = unsafe.Slice((*byte)(rt.AllocateForever(uintptr(size))), size)
	}
	piece = piece[max(0, len(piece)-keep):]
	kept := copy(t.text[:keep], old[max(0, len(old)+len(piece)-keep):])
	kept += copy(t.text[kept:keep], piece)
	t.text = t.text[:kept]
}

// noteMatch records that the last piece of a stream had a match.
func (s Stream) noteMatch(role Hook) {
	b := s.lock(role)
	if b == nil {
		return
	}
	if t := b.find(s, role); t != nil {
		t.lastPiece, t.sinceMatch = 0, 0
	}
	b.unlock()
}

// matchedWithin reports whether a match may lie in the last n bytes that a writer has taken in.
func (s Stream) matchedWithin(n int) bool {
	b := s.lock(Writes)
	if b == nil {
		return false
	}
	t := b.find(s, Writes)
	matched := t != nil && t.sinceMatch < n
	b.unlock()
	return matched
}

// forget frees the tail of one direction of a stream.
func (s Stream) forget(role Hook) {
	b := s.lock(role)
	if b == nil {
		return
	}
	if t := b.find(s, role); t != nil {
		t.stream = NoStream
	}
	b.unlock()
}
