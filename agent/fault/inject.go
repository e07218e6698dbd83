package fault

import "github.com/rtsearch/rtsearch/agent/rt"

// A Kind names a fault. Most kinds affect one external call that the scope makes.
// The values are stored in the results of rtsearch monkey.
type Kind string

// The kinds of fault.
const (
	None    Kind = "none"
	HitTest Kind = "hit-test" // route the request, but run no handler
	Dump    Kind = "dump"     // report the stacks of all goroutines, and run no handler

	Cancel Kind = "cancel" // the client disconnects: at the call, or at once if no call is named
	Stall  Kind = "stall"  // the call waits until another request has ended

	Status401   Kind = "http-401"
	Status404   Kind = "http-404"
	Status502   Kind = "http-502"
	ReplyJunk   Kind = "reply-junk"
	ReplyEmpty  Kind = "reply-empty"
	ReplyNull   Kind = "reply-null"
	ReplyObject Kind = "reply-object"
	ReplyArray  Kind = "reply-array"

	NetworkDown  Kind = "network-down"
	NetworkReset Kind = "network-reset"
	NetworkSlow  Kind = "network-slow"

	DatabaseError Kind = "database-error"
	NoRows        Kind = "database-no-rows"

	FileMissing Kind = "file-missing"
	FileError   Kind = "file-error"

	ClockForward Kind = "clock-forward"
	ClockBack    Kind = "clock-back"
)

// SlowDelay is how many nanoseconds [NetworkSlow] delays a call.
const SlowDelay = 1e9

// An Error is the error of a call that has been made to fail. It serves
// in place of errors.New, which a hooked file may not import.
type Error string

func (e Error) Error() string { return string(e) }

// AppliesTo reports whether a fault of kind k can affect a call to a backend.
func (k Kind) AppliesTo(backend rt.Backend) bool {
	switch k {
	case Cancel, Stall:
		return true
	case NetworkDown:
		return backend == rt.Network || backend == rt.Web
	case DatabaseError, NoRows:
		return backend == rt.Database
	case FileMissing, FileError:
		return backend == rt.FileSystem
	case ClockForward, ClockBack:
		return backend == rt.Clock
	}
	return backend == rt.Web
}

// maxCalls is how many external calls of one request are looked at.
const maxCalls = 500

// A stalled call waits for the other request to arrive, and then for it to end. The limits are in milliseconds.
// The second is short, because the other request may need a lock that the stalled request holds.
const (
	maxStallForArrival = 2000
	maxStallForEnd     = 250
)

// AtCall reports an external call that is about to be made. It returns
// the fault that the calling hook has to inject, or "" if the call is to go on.
//
//go:noinline
func AtCall(backend rt.Backend, text string) Kind {
	r := ownRequest()
	if r == nil || rt.AtomicAdd(&r.calls, 1) > maxCalls {
		return ""
	}
	at := rt.EnclosingCall(0)
	if !at.InScope || at.InOnce {
		return ""
	}
	// Many libraries read the clock for themselves, and package time reads files for its time zones.
	callsTime := rt.HasPrefix(at.Callee, "time.")
	if backend == rt.Clock && !callsTime || backend == rt.FileSystem && callsTime {
		return ""
	}
	line := decimal(uint64(at.Line))
	Emit(Called, decimal(uint64(backend)), at.File, line, at.Callee, text[:min(len(text), 200)])
	if !r.kind.AppliesTo(backend) || !r.isAt(at.File, line) {
		return ""
	}
	if rt.AtomicAdd(&r.callsAtSite, 1) != r.turn+1 {
		return ""
	}
	return r.inject()
}

// isAt reports whether r names the calls on a line. r's site may leave out the first folders of the file's path.
func (r *faultRequest) isAt(file, line string) bool {
	site := "/" + file + ":" + line
	return r.site != "" && len(site) > len(r.site) && site[len(site)-len(r.site)-1:] == "/"+r.site
}

// inject makes r's fault happen. It returns "" if it has done all that is
// needed, and otherwise the kind of fault that the calling hook has to inject.
func (r *faultRequest) inject() Kind {
	begunBefore := rt.AtomicLoad(&begun)
	endedBefore := rt.AtomicLoad(&ended)
	r.injected = true
	Emit(Injected)
	switch r.kind {
	case Cancel:
		r.cancel()
	case Stall:
		if r != processRequest { // a test gets no other request
			awaitChange(&begun, begunBefore, maxStallForArrival)
		}
		awaitChange(&ended, endedBefore, maxStallForEnd)
	default:
		return r.kind
	}
	return ""
}

// awaitChange waits until a counter has left its old value, or until the time is up.
func awaitChange(counter *uint64, old uint64, milliseconds int) {
	for i := 0; i < milliseconds && rt.AtomicLoad(counter) == old; i++ {
		rt.Sleep(1e6)
	}
}

// Active reports whether a fault of some kind has been injected into the calling goroutine's request.
//
//go:noinline
func Active(k Kind) bool {
	r := ownRequest()
	return r != nil && r.injected && r.kind == k
}

// ClockOffset reports a reading of the clock as an external call, and returns how many seconds to add to it.
//
//go:noinline
func ClockOffset() int64 {
	const jump = 400 * 24 * 60 * 60
	AtCall(rt.Clock, "")
	switch {
	case Active(ClockForward):
		return jump
	case Active(ClockBack):
		return -jump
	}
	return 0
}
