package agent

import "unsafe"

// A Fault is what an order asks for. Most strike one call from the scope to the outside.
type Fault string

// The faults.
const (
	NoFault Fault = "none"
	HitTest Fault = "hit-test" // route the request, and run no handler
	Dump    Fault = "dump"     // tell the stacks of all goroutines

	Cancel Fault = "cancel" // the client leaves; with no site, at once
	Stall  Fault = "stall"  // wait until another request has ended

	Status401   Fault = "http-401"
	Status404   Fault = "http-404"
	Status502   Fault = "http-502"
	ReplyJunk   Fault = "reply-junk"
	ReplyEmpty  Fault = "reply-empty"
	ReplyNull   Fault = "reply-null"
	ReplyObject Fault = "reply-object"
	ReplyArray  Fault = "reply-array"

	NetworkDown  Fault = "network-down"
	NetworkReset Fault = "network-reset"
	NetworkSlow  Fault = "network-slow"

	DatabaseError Fault = "database-error"
	NoRows        Fault = "database-no-rows"

	FileMissing Fault = "file-missing"
	FileError   Fault = "file-error"

	ClockForward Fault = "clock-forward"
	ClockBack    Fault = "clock-back"
)

// Strikes reports whether f applies to a call.
func (f Fault) Strikes(m Medium) bool {
	switch f {
	case Cancel, Stall:
		return true
	case NetworkDown:
		return m == Network || m == Web
	case DatabaseError, NoRows:
		return m == Database
	case FileMissing, FileError:
		return m == FileSystem
	case ClockForward, ClockBack:
		return m == Clock
	}
	return m == Web
}

// maxCalls is how many calls of one request are reported.
const maxCalls = 500

// A stalled call waits for the other request to arrive, and then for it to end. The limits are in milliseconds.
// The second is short, because the other request may need a lock that the stalled one holds.
const (
	maxStallForArrival = 2000
	maxStallForEnd     = 250
)

// Calls notes a call to the outside. It returns the fault that the hook is to inflict, or "".
//
//go:noinline
func Calls(medium Medium, text string) Fault {
	o := ownOrder()
	if o == nil || add(&o.calls, 1) > maxCalls {
		return ""
	}
	at := enclosingCall(0)
	if !at.inScope || at.once || medium == Clock && !hasPrefix(at.callee, "time.") || medium == FileSystem && hasPrefix(at.callee, "time.") {
		return ""
	}
	line := decimal(uint64(at.line))
	Tell(Called, decimal(uint64(medium)), at.file, line, at.callee, text[:min(len(text), 200)])
	site := "/" + at.file + ":" + line
	if o.site == "" || !o.fault.Strikes(medium) || len(site) <= len(o.site) || site[len(site)-len(o.site)-1:] != "/"+o.site || add(&o.turns, 1) != o.turn+1 {
		return ""
	}
	return o.strike()
}

func (o *order) strike() Fault {
	begunBefore, endedBefore := add(&begun, 0), add(&ended, 0)
	o.struck = true
	Tell(Struck)
	switch o.fault {
	case Cancel:
		o.cancel()
	case Stall:
		if o != general { // a test gets no other request
			awaitChange(&begun, begunBefore, maxStallForArrival)
		}
		awaitChange(&ended, endedBefore, maxStallForEnd)
	default:
		return o.fault
	}
	return ""
}

// awaitChange waits until a counter has left its old value, or until the time is up.
func awaitChange(counter *uint64, old uint64, milliseconds int) {
	for i := 0; i < milliseconds && add(counter, 0) == old; i++ {
		sleep(1e6)
	}
}

// Suffers reports whether a fault has struck the request of the calling goroutine.
//
//go:noinline
func Suffers(f Fault) bool {
	o := ownOrder()
	return o != nil && o.struck && o.fault == f
}

// Jump notes a look at the clock, and returns how many seconds that is off.
//
//go:noinline
func Jump() int64 {
	const jump = 400 * 24 * 60 * 60
	if Calls(Clock, ""); Suffers(ClockForward) {
		return jump
	} else if Suffers(ClockBack) {
		return -jump
	}
	return 0
}

// addressOf returns the value of a pointer.
func addressOf(pointer any) uint64 {
	return uint64((*[2]uintptr)(unsafe.Pointer(&pointer))[1])
}
