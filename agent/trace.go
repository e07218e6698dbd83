package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// A traceWriter writes the matches of this process to a [TraceFile].
type traceWriter struct {
	file    *TraceFile // nil unless this process has joined a trace
	faults  *uint64    // the file's [rt.MappedFile.Faults]
	program uint64     // the index of this executable in [TraceFile.Programs]
	process uint64     // the number of this process, from 1
}

var trace traceWriter

// tracing reports whether matches go to a trace. A debugger that attaches takes the search over.
func tracing() bool { return trace.file != nil && state.Debugger == 0 }

// JoinTrace starts to trace this process. The runtime calls it before any other package is initialised.
func JoinTrace(mapped *rt.MappedFile[TraceFile]) {
	if state.Debugger != 0 {
		return
	}
	f := &mapped.Contents
	w := &trace
	w.enter(mapped)
	constants, ok := w.awaitConstants(f, w.program)
	if !ok {
		return
	}
	state.Constants.Len = uint64(copy(state.Constants.IDs[:], constants))
	for _, site := range state.Constants.IDs[:state.Constants.Len] {
		state.Blocks.Add(site)
	}
	state.Query.Matcher = f.Matcher
	state.Query.Reach = f.Reach
	state.Query.Shortcuts = f.Shortcuts
	w.file = f
	state.Search, state.Stamp = 1, 1
	shortest = int(f.Matcher.MinLen)
}

// enter gives this process its number in a file, and announces its executable there.
func (w *traceWriter) enter(mapped *rt.MappedFile[TraceFile]) {
	w.faults = &mapped.Faults
	w.process = rt.AtomicAdd(&mapped.Contents.Processes, 1)
	w.program = mapped.Contents.announce(System.Name, rt.SiteTable, 0)
}

// joinPlugin shows the tracer the site table of a plugin, and returns the plugin's constant sites that match.
func (w *traceWriter) joinPlugin(table, name string) []uint64 {
	plugin := w.file.announce(name, table, w.program+1)
	constants, _ := w.awaitConstants(w.file, plugin)
	return constants
}

// announce adds a program to f, unless another process has done so. It returns the program's
// index, or [MaxPrograms] if there is no room. host is the program's element of [TraceFile.Hosts].
func (f *TraceFile) announce(name, table string, host uint64) uint64 {
	hash := rt.MixString(host, table) | 1
	for i := range uint64(MaxPrograms) {
		p := &f.Programs[i]
		if rt.CompareAndSwap(&p.Hash, 0, hash) {
			p.Name = f.store(name)
			p.Table = f.store(table)
			f.Hosts[i] = host
			rt.AtomicAdd(&p.Phase, Announced)
		}
		if p.Hash == hash {
			return i
		}
	}
	return MaxPrograms
}

// awaitConstants waits for the tracer to judge a program, and returns the constant sites that match.
func (w *traceWriter) awaitConstants(f *TraceFile, program uint64) (constants []uint64, ok bool) {
	const maxNaps = 60_000 // half a minute; a tracer that was killed never answers
	for naps := 0; program < MaxPrograms && naps < maxNaps; naps++ {
		if p := &f.Programs[program]; rt.AtomicLoad(&p.Phase) == ConstantsStored {
			return Slice[uint64](f, p.Constants), true
		}
		System.Nap()
	}
	rt.AtomicAdd(&f.Lost, 1)
	return nil, false
}

// count adds a hit to the entry of its site. A hit whose text cannot be read counts as lost.
func (w *traceWriter) count(h *Hit) {
	g := rt.StartGuard()
	g.Faults = &w.file.Lost
	defer g.End()
	w.addToEntry(h)
	g.Finished = true
}

// addToEntry is count without the guard. It makes the entry if the site has had no match before.
func (w *traceWriter) addToEntry(h *Hit) {
	f := w.file
	place := h.Site
	if h.Hook != 0 {
		place ^= h.Provenance.templateKey()
	}
	key := rt.Mix(w.program, place) | 1<<63
	goroutine := w.process<<GoroutineBits | rt.GoroutineID()%(1<<GoroutineBits)
	for i := key; ; i++ {
		i %= uint64(len(f.Entries))
		e := &f.Entries[i]
		if e.Key == 0 && f.Listed >= MaxEntries { // half of the hash table stays free
			rt.AtomicAdd(&f.Lost, 1)
			return
		}
		first := e.Key == 0 && rt.CompareAndSwap(&e.Key, 0, key)
		if e.Key != key {
			continue
		}
		rt.AtomicAdd(&e.Count, 1)
		e.addGoroutine(goroutine)
		if first {
			w.storeFirstHit(i, h, goroutine)
		}
		return
	}
}

// addGoroutine adds a goroutine to e.Goroutines, unless it is there already or there is no room.
func (e *Entry) addGoroutine(goroutine uint64) {
	for i := range e.Goroutines {
		slot := &e.Goroutines[i]
		if *slot == 0 {
			rt.CompareAndSwap(slot, 0, goroutine)
		}
		if *slot == goroutine {
			return
		}
	}
}

// contextLen is how many bytes of a text are stored on each side of a match, at least.
const contextLen = 1024

// storeFirstHit describes the first hit of an entry, and then shows the entry to the tracer.
//
//go:noinline
func (w *traceWriter) storeFirstHit(entry uint64, h *Hit, goroutine uint64) {
	f := w.file
	position := rt.AtomicAdd(&f.Listed, 1) - 1
	stored := StoredHit{
		Program: w.program, Goroutine: goroutine, Time: rt.Now(),
		Site: h.Site, After: h.After, Hook: h.Hook, End: h.End, Seam: h.Seam,
		Clues: h.Clues, Field: f.store(h.Field), Provenance: f.storeProvenance(&h.Provenance),
	}

	stored.Test = f.store(rt.CurrentTest().Name)

	v := matcher.Join(h.Parts)
	end := int(h.End)
	from := max(0, end-int(state.Query.Reach)-contextLen)
	stored.Length, stored.Offset = uint64(v.Len), uint64(from)
	stored.Window = f.Allocate(uintptr(min(v.Len, end+contextLen) - from))
	window := Slice[byte](f, stored.Window)
	for i := range window {
		window[i] = v.At(from + i)
	}

	var buffer [rt.MaxFrames]uintptr
	pcs := rt.SkipAgentFrames(buffer[:rt.Callers(buffer[:])])
	stored.Frames = f.Allocate(uintptr(len(pcs)) * unsafe.Sizeof(Frame{}))
	frames := Slice[Frame](f, stored.Frames)
	for i := range frames {
		function, file, line := rt.Frame(pcs[i])
		frames[i] = Frame{Function: f.store(function), File: f.store(file), Line: uint64(line)}
	}

	// This allocation comes last, so that it fails if any earlier one has failed.
	span := f.Allocate(unsafe.Sizeof(stored))
	if span.Len > 0 && position < MaxEntries {
		Slice[StoredHit](f, span)[0] = stored
		f.Entries[entry].First = span
	} else {
		rt.AtomicAdd(&f.Lost, 1)
	}
	// After a fault, the tracer may lack a page of what was just written.
	if position < MaxEntries && rt.AtomicLoad(w.faults) == 0 {
		rt.AtomicAdd(&f.Order[position], entry+1)
	}
}
