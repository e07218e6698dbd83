package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// A debugger can have a running program traced. It turns a search on as usual, and also names a [TraceFile] in the
// state. The process maps that file at its first match, and counts all matches there, so that it never has to stop.
// If it cannot map the file, the match goes to the debugger, which reports the failure.

// A TracePath is the path of a [TraceFile], with a zero byte after it. It is empty unless the search is a trace.
type TracePath struct {
	Len   uint64 // including the zero byte
	Bytes [4096]byte
}

// A TraceSystem has what a trace needs of the runtime.
type TraceSystem struct {
	Name string // of the executable
	Nap  func() // waits for half a millisecond
	// Map maps the file at a path that ends in a zero byte. It returns nil if it fails.
	Map func(path string) *rt.MappedFile[TraceFile]
	// Release lets go of a file. Its memory stays writable, since a goroutine may still be counting a match there.
	Release func(*rt.MappedFile[TraceFile])
}

// System is set by the runtime before any other package is initialised, on the systems that have traces.
var System TraceSystem

// A requestedTrace is a trace that a debugger has asked for. It does not change once other goroutines can see it.
type requestedTrace struct {
	traceWriter
	mapped *rt.MappedFile[TraceFile]
	search uint64
	plugin *Plugin // the newest plugin that has been announced in the file
}

var (
	// requested is the trace that this process has joined last, or nil.
	requested *requestedTrace
	// joining is 1 while a goroutine replaces requested.
	joining uint64
)

// countIfTraced counts a hit in the file that the debugger has named, and reports whether it has done so.
func countIfTraced(h *Hit) bool {
	if state.TracePath.Len == 0 || System.Map == nil {
		return false
	}
	t := requested
	if !t.serves(h.Search) {
		t = joinRequested(h.Search)
	}
	if t != nil {
		t.count(h)
	}
	return t != nil
}

// serves reports whether t, which may be nil, is ready for the hits of a search.
func (t *requestedTrace) serves(search uint64) bool {
	return t != nil && t.search == search && t.plugin == plugins
}

// joinRequested returns the trace for a search. It maps the file and announces the executable and its plugins
// there, as far as that has not been done. It returns nil if that fails, or if the search is no longer on.
//
//go:noinline
func joinRequested(search uint64) *requestedTrace {
	for !rt.CompareAndSwap(&joining, 0, 1) {
		System.Nap()
	}
	defer rt.CompareAndSwap(&joining, 1, 0)
	last := requested
	if last.serves(search) {
		return last
	}
	var next *requestedTrace
	if last != nil && last.search == search {
		next = new(requestedTrace)
		*next = *last
	} else {
		next = mapRequested(search)
	}
	if next == nil {
		return nil
	}
	newest := plugins
	for p := newest; p != next.plugin; p = p.Previous {
		next.file.announce(System.Name, p.Table, next.program+1)
	}
	next.plugin = newest
	rt.Barrier() // no other thread may see next before it sees the fields of next
	requested = next
	if last != nil && last.mapped != next.mapped {
		System.Release(last.mapped)
	}
	return next
}

// mapRequested maps the file that the state names, and announces the executable there.
func mapRequested(search uint64) *requestedTrace {
	path := &state.TracePath
	mapped := System.Map(View(path.Bytes[:path.Len]))
	if mapped == nil {
		return nil
	}
	if state.Search != search { // the debugger has begun another search meanwhile, and the file may be for that one
		System.Release(mapped)
		return nil
	}
	t := &requestedTrace{mapped: mapped, search: search}
	t.enter(mapped)
	t.file = &mapped.Contents
	return t
}
