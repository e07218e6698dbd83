package agent

import "unsafe"

// A Hook names a place in the standard library that shows its text to the agent.
// It is a number, shifted left by [RoleBits], and a role.
type Hook uint64

// RoleBits is how many bits of a [Hook] hold its role.
const RoleBits = 3

// The roles of hooks.
const (
	// Makes puts a text together in memory. That counts only during a call from
	// the scope, and not if a probe will see the result of that call.
	Makes Hook = iota + 1
	// Fails makes the text of an error, which no probe can see.
	Fails
	// Reads brings a text in. That does not count if a probe will see the result of the call.
	Reads
	// Unpacks is like Reads, for a text that may just have been read as it is.
	Unpacks
	// Writes sends a text out.
	Writes
)

// Role returns what h does.
func (h Hook) Role() Hook { return h & (1<<RoleBits - 1) }

// Whole shows a complete text.
func (h Hook) Whole(text string) { free[0] = h.sift("", text) }

// Value shows the text in v, if there is one.
func (h Hook) Value(v any) {
	if text, _, ok := unbox(v); ok {
		h.see(0, "", text)
	}
}

// Grow shows a piece that is being added to what a buffer holds.
func (h Hook) Grow(held, piece string) { free[0] = h.sift(held, piece) }

// GrowByte is like Grow. It takes what is held as bytes, which costs the inliner less.
func (h Hook) GrowByte(held []byte, c byte) { free[0] = h.siftByte(View(held), c) }

// sift needs no guard, since the hooked function is about to read the piece too.
//
//go:noinline
func (h Hook) sift(held, piece string) nothing {
	if state.Shortcuts.Ending.passesPast(held, piece) {
		h.see(0, held, piece)
	}
	return nothing{}
}

func (h Hook) siftByte(held string, c byte) nothing {
	if state.Shortcuts.mayEndWith(c) {
		free[0] = h.seeByte(held, c)
	}
	return nothing{}
}

//go:noinline
func (h Hook) seeByte(held string, c byte) nothing { return h.sift(held, View([]byte{c})) }

// Field shows a header as it will be sent: "Key: value".
func (h Hook) Field(key, value string) {
	var start [128]byte
	n := copy(start[:len(start)-2], key)
	h.see(0, View(start[:n+copy(start[n:], ": ")]), value)
}

// Piece shows the next piece of a stream.
func (h Hook) Piece(s Stream, piece string) { h.see(s, "", piece) }

// Sent shows the n bytes that the kernel has just sent from a file, by reading them again.
func (h Hook) Sent(s Stream, from any, n *int64) {
	file, ok := from.(interface {
		Seek(offset int64, whence int) (int64, error)
		ReadAt(p []byte, offset int64) (int, error)
	})
	if !ok || *n == 0 {
		return
	}
	const current = 1
	var buffer [16 << 10]byte
	end, err := file.Seek(0, current)
	for at, size := end-*n, 0; at < end && err == nil; at += int64(size) {
		size, err = file.ReadAt(hide(&buffer)[:min(end-at, int64(len(buffer)))], at)
		h.Piece(s, View(buffer[:size]))
	}
}

// A Read is a call of an io.Reader's method. It stands around the results:
//
//	return n, err        return h.Read(s, p).Done(n, err)
type Read struct {
	hook   Hook
	stream Stream
	buffer []byte
}

// Read describes a read into buffer.
func (h Hook) Read(s Stream, buffer []byte) Read { return Read{h, s, buffer} }

// Done shows what was read, and returns its arguments.
func (r Read) Done(n int, err error) (int, error) {
	if state.Search != 0 {
		r.hook.see(r.stream, "", View(r.buffer[:max(0, min(n, len(r.buffer)))]))
		if err != nil {
			r.stream.forget(r.hook.Role())
		}
	}
	return n, err
}

//go:noinline
func (h Hook) see(s Stream, held, piece string) {
	if piece == "" {
		return
	}
	g := guard{was: panicOnFault(true)}
	defer g.end()
	switch {
	case s == 0:
		h.scan(s, held, piece)
	case tailLen() <= shortTail:
		var tail [shortTail]byte
		h.scan(s, s.advance(h.Role(), piece, tail[:]), piece)
	default:
		h.seeWithLongTail(s, piece)
	}
	g.passed = true
}

// seeWithLongTail spares most searches a large frame.
//
//go:noinline
func (h Hook) seeWithLongTail(s Stream, piece string) {
	var tail [maxTail]byte
	h.scan(s, s.advance(h.Role(), piece, tail[:]), piece)
}

// completion returns where a match ends that a piece completes, or -1.
func completion(before, piece string) int {
	c, reach := &state.Shortcuts, int(state.Reach)
	if !c.Ending.passesPast(before, piece) || !c.Sieve.passesPast(before, piece) && c.Sieve.find(before[max(0, len(before)-reach):]) < 0 {
		return -1
	}
	return state.Matcher.findPast(&value{first: before, rest: unsafe.Slice(&piece, 1), len: len(before) + len(piece)}, c, len(before), reach)
}

func (h Hook) scan(s Stream, before, piece string) {
	search, parts := state.Search, [...]string{before, piece}
	end := completion(before, piece)
	if end < 0 {
		return
	}
	if sight(); s != 0 {
		s.markMatch(h.Role())
	}
	t, role := ownTrail(), h.Role()
	c := enclosingCall(t.relay)
	if c.ahead && (c.peek || index(piece[:max(0, end-len(before))], "\n") >= 0) {
		c.probed = false // a later call takes that part from the buffer, where no hook sees it
	}
	if c.relayed || role == Makes && !c.inScope || c.probed && role != Fails && role != Writes {
		return
	}
	if after, first := t.passHook(h, s, c); first {
		report(&Hit{Search: search, Site: c.id, End: uint64(end), Parts: parts[:], Seam: uint64(len(before)), Hook: h, After: after})
	}
}

// Relay says that a writer is about to pass on what it has kept in a buffer of some size.
// If a match may be in that, the hooks below see it for the second time, and keep quiet.
func (s Stream) Relay(size int) { relay(s.matchedWithin(size)) }

// Repeat says the same of a function that passes on only what hooks have seen.
func Repeat() { relay(true) }

//go:noinline
func relay(matched bool) {
	t := ownTrail()
	if !matched && t.relay == 0 {
		return
	}
	switch c := enclosingCall(t.relay); {
	case c.relayed:
	case matched:
		t.relay = c.caller
	default:
		t.relay = 0
	}
}
