package cover

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// An ExternalCall is a test's call to something outside the program, such as a query of a database.
type ExternalCall struct {
	Previous uint64 // the call that was recorded before this call, in the form of [File.LastCall]
	Test     uint64 // an index in [File.Tests]
	Backend  rt.Backend
	Text     rt.Span
	Details  rt.Span // for SQL, the driver's package and then each argument, with a zero byte after each

	// File and Line give the innermost frame in scope, and Callee is the
	// function that it calls. They are empty if no frame is in scope.
	File, Callee rt.Span
	Line         uint64
}

// MaxCallText is how many bytes are kept of the text of an [ExternalCall].
const MaxCallText = 64 << 10

// RecordingCalls reports whether external calls are wanted. A hook asks that before it describes a call.
func RecordingCalls() bool { return Recording() && !recorder.file.FailFast }

// recentCalls holds hashes of recent calls, so that a loop which repeats a call takes no room in the file.
var recentCalls [1 << 16]uint64

// RecordCall records an external call that has some number of arguments. If details is not
// nil, it returns [ExternalCall.Details], and is called only for a call that is not a repeat.
//
//go:noinline
func RecordCall(backend rt.Backend, text string, arguments int, details func() string) {
	f := recorder.file
	text = text[:min(len(text), MaxCallText)]
	c := ExternalCall{Test: uint64(CurrentTest()), Backend: backend}
	at := rt.EnclosingCall(0)
	key := rt.MixString(rt.Mix(rt.Mix(at.ID, c.Test), uint64(arguments)), text)
	recent := &recentCalls[key%uint64(len(recentCalls))]
	if *recent == key {
		return
	}
	*recent = key
	c.Text = f.store(text)
	c.File = f.store(at.File)
	c.Callee = f.store(at.Callee)
	c.Line = uint64(at.Line)
	if details != nil {
		c.Details = f.store(details())
	}
	// This allocation comes last, so that it fails if any earlier one has failed.
	span := f.Allocate(unsafe.Sizeof(c))
	if span.Len == 0 {
		rt.AtomicAdd(&f.Lost, 1)
		return
	}
	stored := &Slice[ExternalCall](f, span)[0]
	for {
		c.Previous = rt.AtomicLoad(&f.LastCall)
		*stored = c
		if rt.CompareAndSwap(&f.LastCall, c.Previous, span.At+1) {
			return
		}
	}
}

// NoteReplacement counts a text of SQL that a mutant has replaced, if tests are being recorded.
func NoteReplacement() {
	if f := recorder.file; f != nil {
		rt.AtomicAdd(&f.Replaced, 1)
	}
}
