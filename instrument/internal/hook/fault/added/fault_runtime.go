//go:build ignore

// This file is added to the runtime, in a build for rtsearch monkey. It writes the events, and
// implements the functions that agent/fault/runtime_linked.go declares, and agent/fault/runtime.go documents.

package runtime

import (
	"unsafe"

	rtsearch_fault "runtime.rtsearch/agent/fault"
)

var (
	rtsearch_events     int32  = -1 // the descriptor or the handle of the pipe
	rtsearch_eventsLock uint32 = 1  // a semaphore that keeps records from being interleaved
)

func init() {
	if name := gogetenv(rtsearch_fault.EventsVariable); name != "" {
		rtsearch_events = rtsearch_openPipe(name)
		rtsearch_fault.Init(gogetenv(rtsearch_fault.RequestVariable))
	}
}

func rtsearch_ownRequest() *uint32 { return &getg().rtsearch_request }

func rtsearch_emit(record []byte) {
	semacquire(&rtsearch_eventsLock)
	for len(record) > 0 && rtsearch_events >= 0 {
		if n := write(uintptr(rtsearch_events), unsafe.Pointer(&record[0]), int32(len(record))); n > 0 {
			record = record[n:]
		} else if !rtsearch_isInterrupted(n) {
			break
		}
	}
	semrelease(&rtsearch_eventsLock)
}

func rtsearch_panicking() (message string, ok bool) {
	p := getg()._panic
	if p == nil || p.goexit || p.recovered {
		return "", false
	}
	return rtsearch_message(p.arg), true
}

// rtsearch_noteRecover reports a panic that the calling goroutine is recovering from, in a deferred call.
func rtsearch_noteRecover(p *_panic) {
	_, isRuntimeError := p.arg.(Error)
	rtsearch_fault.NoteRecover(rtsearch_message(p.arg), funcname(findfunc(p.retpc)), isRuntimeError)
}

// rtsearch_message returns a text for the argument of a panic.
func rtsearch_message(value any) (message string) {
	if value == nil {
		return "nil"
	}
	message = "a value of type " + toRType(efaceOf(&value)._type).string()
	defer func() { _ = recover() }() // the value's Error or String method may panic too
	switch value := value.(type) {
	case error:
		return value.Error()
	case stringer:
		return value.String()
	case string:
		return value
	}
	return message
}

func rtsearch_traceback() string {
	for size := 1 << 16; ; size *= 4 {
		text := make([]byte, size)
		n := Stack(text, true)
		if n < size || size >= 1<<26 {
			return gostringnocopy(&append(text, 0)[0])
		}
	}
}
