package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// The matcher caches what it has found in a long text, so it has to hear of each write to bytes. The
// rewriter adds one of these probes to each statement in scope that writes to bytes, or that may do so.

// Stored notes that a byte has just been assigned.
func Stored(b *byte) int {
	inlineCostSink[0] = gateStore(uintptr(unsafe.Pointer(b)))
	return 0
}

// Copied notes that n bytes have just been copied to the start of dst. It returns n.
func Copied(n int, dst string) int {
	inlineCostSink[0] = gateWrite(dst, 0, n)
	return n
}

// Appended notes that the last n bytes of b have just been written. It returns b.
func Appended(b []byte, n int) []byte {
	inlineCostSink[0] = gateWrite(View(b), len(b)-n, len(b))
	return b
}

// PeekAppended is the peeking form of [Appended], and runs after the statement.
func PeekAppended(buffer string, n int) int {
	inlineCostSink[0] = gateWrite(buffer, len(buffer)-n, len(buffer))
	return 0
}

// Filled notes that a function out of scope is about to write to b. It returns b.
func Filled(b []byte) []byte {
	inlineCostSink[0] = gateWrite(View(b), 0, len(b))
	return b
}

// Extended notes that a function out of scope is about to append to b. It returns b.
func Extended(b []byte) []byte {
	inlineCostSink[0] = gateWrite(View(b), len(b), cap(b))
	return b
}

// MayHaveWritten notes that code out of scope has run, which may have
// written to any bytes. See [matcher.CallClasses] for the class.
func MayHaveWritten(class uint8) int {
	inlineCostSink[0] = gateCall(class)
	return 0
}

// Returned is the wrapping form of [MayHaveWritten]. It stands around a call, and returns the call's result.
func Returned[T any](class uint8, result T) T {
	MayHaveWritten(class)
	return result
}

func gateStore(at uintptr) nothing {
	if matcher.PageTags[at>>matcher.PageBits%matcher.NumPageTags] != 0 {
		inlineCostSink[0] = matcher.LogWrite(at, at+1, state.Search)
	}
	return nothing{}
}

// gateWrite notes a write to the offsets [from, to) of s, which may reach past the end of s.
func gateWrite(s string, from, to int) nothing {
	if state.Search != 0 {
		inlineCostSink[0] = matcher.LogWrite(rt.Address(s)+uintptr(from), rt.Address(s)+uintptr(to), state.Search)
	}
	return nothing{}
}

// gateCall is [matcher.NoteCall], in a form that costs the inliner less.
func gateCall(class uint8) nothing {
	if matcher.LastCall[class%matcher.CallClasses] != matcher.Generation {
		inlineCostSink[0] = matcher.RecordCall(class)
	}
	return nothing{}
}
