//go:build ignore

// This file is added to the runtime, in a build for monkeys.

package runtime

import (
	"unsafe"

	rtsearch_fault "runtime.rtsearch/agent/fault"
)

var (
	rtsearch_events int32  = -1
	rtsearch_turn   uint32 = 1 // a semaphore, for writing to it
)

func init() {
	const readWrite = 2 // so that a monkey's end raises no signal here
	if path := gogetenv(rtsearch_fault.EventsVariable); path != "" {
		rtsearch_events = open(unsafe.StringData(path+"\x00"), readWrite, 0)
		rtsearch_fault.Init(gogetenv(rtsearch_fault.RequestVariable))
	}
}

func rtsearch_ownRequest() *uint32 { return &getg().rtsearch_request }

func rtsearch_emit(record []byte) {
	semacquire(&rtsearch_turn)
	for len(record) > 0 && rtsearch_events >= 0 {
		if n := write(uintptr(rtsearch_events), unsafe.Pointer(&record[0]), int32(len(record))); n > 0 {
			record = record[n:]
		} else if n != -_EINTR {
			break
		}
	}
	semrelease(&rtsearch_turn)
}

func rtsearch_panicking() (message string, ok bool) {
	p := getg()._panic
	if p == nil || p.goexit || p.recovered {
		return "", false
	}
	return rtsearch_message(p.arg), true
}

// rtsearch_recovers is for a goroutine that is in its deferred call.
func rtsearch_recovers(p *_panic) {
	_, accident := p.arg.(Error)
	rtsearch_fault.NoteRecover(rtsearch_message(p.arg), funcname(findfunc(p.retpc)), accident)
}

func rtsearch_message(value any) (message string) {
	if value == nil {
		return "nil"
	}
	message = "a value of type " + toRType(efaceOf(&value)._type).string()
	defer func() { _ = recover() }() // its method may panic too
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
		if text := make([]byte, size); Stack(text, true) < size || size >= 1<<26 {
			return gostringnocopy(&append(text, 0)[0])
		}
	}
}
