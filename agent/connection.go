package agent

import (
	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// This file has the hooks on reads from connections.
//
// A server reads a request on a goroutine that has no frame in scope, and only then calls the program. A stop at that
// read would come before the useful one, and show nothing. So such a match is held until the program has answered
// or has closed the connection, and is reported only if nothing else has matched by then.

// Received shows the first n bytes of buffer, which have been read from a connection.
//
//go:noinline
func (h Hook) Received(connection Stream, buffer []byte, n int) {
	h.receive(connection, connection, filled(buffer, n))
}

// Message is like [Hook.Received], for a message that is not joined to those before and after it.
//
//go:noinline
func (h Hook) Message(connection Stream, buffer []byte, n int) {
	h.receive(connection, NoStream, filled(buffer, n))
}

func filled(buffer []byte, n int) string { return View(buffer[:max(0, min(n, len(buffer)))]) }

func (h Hook) receive(connection, s Stream, piece string) {
	g := ownGoroutine()
	g.reading = reading{connection: connection}
	h.scanGuarded(s, "", piece)
	g.reading = reading{}
}

// GoroutineStream stands for a connection that only the calling goroutine uses.
func GoroutineStream() Stream { return Stream(rt.GoroutineID()) }

// RecordReceived adds the first n bytes of buffer to the record, if code in scope has read them from a connection.
//
//go:noinline
func RecordReceived(buffer []byte, n int) {
	if n > 0 && record.CallDue() && rt.EnclosingCall(0).InScope && !belowProtocol() {
		record.AddText(record.Received, record.Connection, filled(buffer, n))
	}
}

// admitRead reports whether a match in a read may be reported now. It ends at the offset end of before+piece.
func admitRead(call rt.Call, before, piece string, end int) bool {
	g := ownGoroutine()
	const isResult = false
	g.noteRead(g.reading, call, isResult)
	connection := g.reading.connection
	switch {
	case connection == NoStream:
		return true
	case belowProtocol():
		return false
	case !call.InScope:
		connection.hold(before, piece, end)
		return false
	}
	return true
}

// protocols lists the starts of the names of functions that read from a
// connection for a protocol whose own hooks show the text, once it has been decoded.
var protocols = [...]string{
	"crypto/tls.",
	"net/http.(*body).",
	"net/http.(*http2", "net/http.http2", "net/http/internal/http2.", "golang.org/x/net/http2.",
	"google.golang.org/grpc/",
	"database/sql.", "github.com/jackc/pg",
}

// belowProtocol reports whether one of [protocols] lies between the calling hook and the scope.
//
//go:noinline
func belowProtocol() bool {
	var buffer [rt.MaxFrames]uintptr
	pcs := rt.SkipAgentFrames(buffer[:rt.Callers(buffer[:])])
	for _, pc := range pcs[min(1, len(pcs)):] { // the first frame is the hooked function
		function, file, _ := rt.Frame(pc)
		for _, prefix := range &protocols {
			if rt.HasPrefix(function, prefix) {
				return true
			}
		}
		if rt.FileInScope(file) {
			break
		}
	}
	return false
}

// matchedSearch is the latest search that has had a match, other than a match that was held.
var matchedSearch uint64

// A heldMatch is a match in a read from a connection, with the text around it.
type heldMatch struct {
	search      uint64
	connection  Stream
	end, length int
	text        [8 << 10]byte
}

// heldMatches is indexed by a hash of the connection. It can be small, because one match is enough to find the text.
var heldMatches [16]struct {
	locked uint64 // a goroutine that finds the entry locked does without it
	heldMatch
}

func (s Stream) heldIndex() uint64 { return rt.Mix(0, uint64(s)) % uint64(len(heldMatches)) }

// hold keeps a match that ends at the offset end of before+piece, until [Hook.Release] is called for s.
func (s Stream) hold(before, piece string, end int) {
	const after = 1 << 10 // how much text to keep after the match
	m := &heldMatches[s.heldIndex()]
	if matchedSearch == state.Search || !rt.CompareAndSwap(&m.locked, 0, 1) {
		return
	}
	from := max(0, end+after-len(m.text))
	m.length = copy(m.text[:], before[min(from, len(before)):])
	m.length += copy(m.text[m.length:], piece[max(0, from-len(before)):])
	m.search, m.connection, m.end = state.Search, s, end-from
	rt.CompareAndSwap(&m.locked, 1, 0)
}

// Release reports the match that is held for a connection, if there is one and the search has had no other match.
//
//go:noinline
func (h Hook) Release(connection Stream) {
	if m := &heldMatches[connection.heldIndex()]; m.connection == connection && m.search == state.Search {
		h.reportHeld(connection)
	}
}

// reportHeld is a function of its own, so that most writes do not pay for its large frame.
//
//go:noinline
func (h Hook) reportHeld(connection Stream) {
	entry := &heldMatches[connection.heldIndex()]
	if !rt.CompareAndSwap(&entry.locked, 0, 1) {
		return
	}
	m := entry.heldMatch
	entry.search = 0
	rt.CompareAndSwap(&entry.locked, 1, 0)
	if m.search == state.Search && m.search != 0 && matchedSearch != m.search {
		parts := [...]string{View(rt.Hide(&m).text[:m.length])}
		report(&Hit{Search: m.search, Site: rt.EnclosingCall(0).ID, End: uint64(m.end), Parts: parts[:], Hook: h})
	}
}
