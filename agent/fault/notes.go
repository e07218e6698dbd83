package fault

import "github.com/rtsearch/rtsearch/agent/rt"

// This file has what the hooks on routers, requests and the runtime call in order to emit their events.
// A router is passed as a pointer, and is known by its address.

// NoteRoute reports that a route has been added to a router.
//
//go:noinline
func NoteRoute(router any, pattern string) {
	at := rt.EnclosingCall(0)
	Emit(Registered, decimal(rt.DataAddress(router)), pattern, at.File, decimal(uint64(at.Line)))
}

// mounts holds hashes of the routes whose handlers have turned out to be routers themselves.
var mounts [1 << 12]uint64

// AtRouter reports that a request has come to a router, or, if pattern is not empty, that it has matched
// a route there. It returns true if the router must not call the route's handler, as in a [HitTest].
//
//go:noinline
func AtRouter(router any, pattern string) (stop bool) {
	r := ownRequest()
	if r == nil {
		return false
	}
	Emit(Routed, decimal(rt.DataAddress(router)), pattern)
	if r.route != 0 {
		mounts[r.route%uint64(len(mounts))] = r.route
	}
	r.route = 0
	if pattern == "" {
		return false
	}
	r.route = rt.MixString(rt.DataAddress(router), pattern)
	if r.kind != HitTest || mounts[r.route%uint64(len(mounts))] == r.route {
		return false
	}
	r.route = 0 // a middleware may try another router next
	r.inject()
	return true
}

// NoteKey reports a key that a handler looks for in some part of its request, such as "form" or "header".
//
//go:noinline
func NoteKey(part, key string) {
	if !HasRequest() {
		return
	}
	// Libraries read many headers that mean nothing to the program.
	at := rt.EnclosingCall(0)
	name := rt.BaseName(at.Callee)
	if part != "header" || at.Callee == "net/http.Header."+name || name == "GetHeader" {
		Emit(Asked, part, key, at.File, decimal(uint64(at.Line)))
	}
}

// NoteGoroutine emits [Spawned] or [Finished] for a goroutine, given the program counter of its
// go statement. It leaves out the goroutines that libraries start for themselves, which often stay for ever.
//
//go:noinline
func NoteGoroutine(event Event, statement uintptr) {
	function, file, _ := rt.Frame(statement)
	if rt.FileInScope(file) || rt.HasPrefix(function, "sync.") || rt.HasPrefix(function, "golang.org/x/sync/errgroup.") {
		Emit(event, decimal(uint64(statement)))
	}
}

// NoteRecover reports a panic from which a function is recovering.
//
//go:noinline
func NoteRecover(message, function string, isRuntimeError bool) {
	fields := []string{message, function, ""}
	if isRuntimeError {
		fields[2] = "runtime"
	}
	Emit(Panicked, append(fields, stack()...)...)
}

// NoteExit reports a call of os.Exit.
//
//go:noinline
func NoteExit(code int) {
	fields := []string{decimal(uint64(uint8(code)))}
	Emit(Exited, append(fields, stack()...)...)
}

// CrashMark starts the text that a hook shows to the search at each panic and exit. A search for it pauses there.
const CrashMark = "rtsearch monkey: "

// stack returns the calling goroutine's stack as the fields of an event.
func stack() (fields []string) {
	var buffer [rt.MaxFrames]uintptr
	for _, pc := range rt.SkipAgentFrames(buffer[:rt.Callers(buffer[:])]) {
		function, file, line := rt.Frame(pc)
		fields = append(fields, function, file, decimal(uint64(line)))
	}
	return fields
}
