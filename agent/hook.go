package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// A Hook identifies a place in a library that shows a text to the agent. Its low [RoleBits] bits hold its role.
// The source of a hook names only the role, as in Writes.Piece(…), and the build adds a number above those bits.
type Hook uint64

// RoleBits is how many bits of a [Hook] hold its role.
const RoleBits = 3

// The roles of hooks. The role decides when a match counts.
const (
	// Makes puts a text together in memory. A match counts only during a call from
	// the scope, and not if a probe will see the result of that call.
	Makes Hook = iota + 1
	// Fails makes the text of an error, which no probe can see. A match always counts.
	Fails
	// Reads brings a text into the program. A match does not count if a probe will see the result of the call.
	Reads
	// Unpacks is like Reads, for a decompressor. A hook below it may just have read the same text uncompressed.
	Unpacks
	// Writes sends a text out of the program. A match always counts.
	Writes
	// ReadEarlier reports a match that a hook on a read has held back. See connection.go.
	ReadEarlier
)

// Role returns the role of h.
func (h Hook) Role() Hook { return h & (1<<RoleBits - 1) }

// IsInput reports whether h is a hook on text that comes into the program.
func (h Hook) IsInput() bool { return h.Role() == Reads || h.Role() == Unpacks }

// Whole shows a complete text.
func (h Hook) Whole(text string) { inlineCostSink[0] = h.prefilter("", text) }

// Value shows the string or the bytes in v, if v holds either.
func (h Hook) Value(v any) {
	if text, _, ok := unbox(v); ok {
		h.scanGuarded(NoStream, "", text)
	}
}

// ExternalCall shows the text of a call to something outside the program. See [rt.Backend].
//
//go:noinline
func (h Hook) ExternalCall(text string) { h.scanGuarded(NoStream, "", text) }

// Grow shows a piece that is being appended to the text that a buffer holds.
func (h Hook) Grow(held, piece string) { inlineCostSink[0] = h.prefilter(held, piece) }

// GrowByte is like Grow for one byte. It takes the held text as bytes, which costs the caller less inlining budget.
func (h Hook) GrowByte(held []byte, c byte) { inlineCostSink[0] = h.gateByte(View(held), c) }

// prefilter scans a piece if a match may end in it. It needs no guard, since the hooked function reads the piece too.
//
//go:noinline
func (h Hook) prefilter(held, piece string) nothing {
	if state.Query.MayComplete(held, piece) {
		h.scanGuarded(NoStream, held, piece)
	}
	return nothing{}
}

// gateByte is the gate of [Hook.GrowByte]; see gate.go.
func (h Hook) gateByte(held string, c byte) nothing {
	if state.Query.Shortcuts.MayEndWith(c) {
		inlineCostSink[0] = h.prefilterByte(held, c)
	}
	return nothing{}
}

// prefilterByte is like prefilter, for a piece of one byte.
//
//go:noinline
func (h Hook) prefilterByte(held string, c byte) nothing { return h.prefilter(held, View([]byte{c})) }

// Field shows a header as it will be sent: "Key: value". A very long key is cut short.
func (h Hook) Field(key, value string) {
	const separator = ": "
	var start [128]byte
	n := copy(start[:len(start)-len(separator)], key)
	n += copy(start[n:], separator)
	h.scanGuarded(NoStream, View(start[:n]), value)
}

// Piece shows the next piece of a stream.
func (h Hook) Piece(s Stream, piece string) { h.scanGuarded(s, "", piece) }

// Sent shows the *n bytes that the kernel has just sent from a file, by reading them from the file again.
func (h Hook) Sent(s Stream, from any, n *int64) {
	file, ok := from.(interface {
		Seek(offset int64, whence int) (int64, error)
		ReadAt(p []byte, offset int64) (int, error)
	})
	if !ok || *n == 0 {
		return
	}
	const seekCurrent = 1
	var buffer [16 << 10]byte
	end, err := file.Seek(0, seekCurrent)
	for at, size := end-*n, 0; at < end && err == nil; at += int64(size) {
		size, err = file.ReadAt(rt.Hide(&buffer)[:min(end-at, int64(len(buffer)))], at)
		h.Piece(s, View(buffer[:size]))
	}
}

// A Read is a call of an io.Reader's Read method. A hook passes the method's results through it:
//
//	return n, err        return h.Read(s, p).Done(n, err)
type Read struct {
	hook   Hook
	stream Stream
	buffer []byte
}

// Read describes a read from a stream into buffer.
func (h Hook) Read(s Stream, buffer []byte) Read { return Read{hook: h, stream: s, buffer: buffer} }

// Done shows the bytes that were read, and returns its arguments.
func (r Read) Done(n int, err error) (int, error) {
	if state.Search != 0 {
		r.hook.scanGuarded(r.stream, "", View(r.buffer[:max(0, min(n, len(r.buffer)))]))
		if err != nil {
			r.stream.forget(r.hook.Role())
		}
	}
	return n, err
}

// scanGuarded reports a match that ends in piece. The text before the
// piece is the tail of the stream s, or is held if s is NoStream.
//
//go:noinline
func (h Hook) scanGuarded(s Stream, held, piece string) {
	if piece == "" {
		return
	}
	g := rt.StartGuard()
	defer g.End()
	if s == NoStream {
		h.scan(s, held, piece)
	} else {
		h.scanStream(s, piece)
	}
	g.Finished = true
}

// scanStream adds a piece to a stream, and reports a match that ends in the piece.
func (h Hook) scanStream(s Stream, piece string) {
	var tail [shortTail]byte
	if before, ok := s.advance(h.Role(), piece, tail[:]); ok {
		h.scan(s, before, piece)
	} else {
		h.scanWithLongTail(s, piece)
	}
}

// scanWithLongTail is a function of its own, so that most searches do not pay for its large frame.
//
//go:noinline
func (h Hook) scanWithLongTail(s Stream, piece string) {
	var tail [maxTail]byte
	before, _ := s.advance(h.Role(), piece, tail[:])
	h.scan(s, before, piece)
}

// scan reports a match in before+piece that ends in piece, if the match counts for h's role and is no repeat.
func (h Hook) scan(s Stream, before, piece string) {
	search := state.Search
	end := state.Query.FindCompleted(before, piece)
	if end < 0 {
		return
	}
	invalidateCaches()
	role := h.Role()
	if s != NoStream {
		s.noteMatch(role)
	}
	last := ownLastMatch()
	if h.IsInput() {
		last.noteRead()
	}
	call := rt.EnclosingCall(last.flusher)
	if call.ReadsAhead && (call.IsPeek || rt.Index(piece[:max(0, end-len(before))], "\n") >= 0) {
		// The match is not in this call's result. A later call takes it from the buffer, where no hook sees it.
		call.ResultProbed = false
	}
	if role == Reads && !admitRead(call, before, piece, end) {
		return
	}
	// A writer that is flushing has already shown this match. The comments on the roles explain the other cases.
	if call.BelowMarker || role == Makes && !call.InScope || call.ResultProbed && role != Fails && role != Writes {
		return
	}
	clues, isNew := last.noteHook(h, s, call)
	if isNew {
		parts := [...]string{before, piece}
		report(&Hit{
			Search: search, Site: call.ID, End: uint64(end), Parts: parts[:],
			Seam: uint64(len(before)), Hook: h, After: last.site, Clues: clues,
		})
	}
}

// Flush notes that a writer is about to pass on the contents of its buffer, which has the given size.
// If the buffer may hold a match, the hooks below the writer would see that match again, so they ignore it.
func (s Stream) Flush(size int) { noteFlush(s.matchedWithin(size)) }

// Repeat is like [Stream.Flush], for a function that passes on only text that hooks have already seen.
func Repeat() { noteFlush(true) }

// noteFlush records whether the hooks below the calling hook are to ignore their matches.
//
//go:noinline
func noteFlush(matched bool) {
	last := ownLastMatch()
	if !matched && last.flusher == 0 {
		return
	}
	switch call := rt.EnclosingCall(last.flusher); {
	case call.BelowMarker: // an outer writer is flushing, and its decision stands
	case matched:
		last.flusher = call.HookCaller
	default:
		last.flusher = 0
	}
}
