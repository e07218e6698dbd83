package agent

import "unsafe"

// tracer is this process's part in a trace.
var tracer member

type member struct {
	arena            *Arena  // nil unless it has joined
	faults           *uint64 // the arena's [MappedFile.Faults]
	program, process uint64
	nap              func() // waits for half a millisecond
}

// Join starts to trace this process. The runtime calls it before any initialiser.
func Join(file *MappedFile[Arena], name string, nap func()) {
	if state.Debugger != 0 {
		return
	}
	a, m := &file.Contents, &tracer
	m.faults, m.nap, m.process = &file.Faults, nap, add(&a.Processes, 1)
	m.program = announce(a, name, table, 0)
	constants, ok := m.await(a, m.program)
	if !ok {
		return
	}
	state.Constants.Len = uint64(copy(state.Constants.IDs[:], constants))
	for _, site := range state.Constants.IDs[:state.Constants.Len] {
		state.Blocks.Add(site)
	}
	state.Matcher, state.Reach, state.Shortcuts = a.Matcher, a.Reach, a.Shortcuts
	m.arena, state.Search, state.Stamp, shortest = a, 1, 1, int(a.Matcher.MinLen)
}

// joinPlugin shows the tracer the table of a plugin, and returns the plugin's constants that match.
func (m *member) joinPlugin(table, name string) []uint64 {
	constants, _ := m.await(m.arena, announce(m.arena, name, table, m.program+1))
	return constants
}

// announce returns the index of the program with a table, or [MaxPrograms] if
// there is no room for it. The last argument is the program's entry in [Arena.Hosts].
func announce(a *Arena, name, table string, host uint64) uint64 {
	hash := mixText(host, table) | 1
	for i := range uint64(MaxPrograms) {
		p := &a.Programs[i]
		if swap(&p.Hash, 0, hash) {
			p.Name, p.Table, a.Hosts[i] = a.store(name), a.store(table), host
			add(&p.Phase, Announced)
		}
		if p.Hash == hash {
			return i
		}
	}
	return MaxPrograms
}

// await waits for the tracer to judge a program, and returns the constants that match.
func (m *member) await(a *Arena, program uint64) (constants []uint64, ok bool) {
	const patience = 60_000 // naps, or half a minute: a tracer that was killed never answers
	for naps := 0; program < MaxPrograms && naps < patience; naps++ {
		if p := &a.Programs[program]; add(&p.Phase, 0) == Judged {
			return Slice[uint64](a, p.Constants), true
		}
		m.nap()
	}
	add(&a.Lost, 1)
	return nil, false
}

// count adds a hit to the entry of its site.
func (m *member) count(h *Hit) {
	g := guard{was: panicOnFault(true), lost: &m.arena.Lost}
	defer g.end()
	m.enter(h)
	g.passed = true
}

func (m *member) enter(h *Hit) {
	a, key := m.arena, mix(m.program, h.Site)|1<<63
	who := m.process<<GoroutineBits | goroutine()%(1<<GoroutineBits)
	for i := key; ; i++ {
		i %= uint64(len(a.Entries))
		e := &a.Entries[i]
		if e.Key == 0 && a.Listed >= MaxEntries { // which leaves half of the table free
			add(&a.Lost, 1)
			return
		}
		first := e.Key == 0 && swap(&e.Key, 0, key)
		if e.Key != key {
			continue
		}
		add(&e.Count, 1)
		e.meet(who)
		if first {
			m.list(i, h, who)
		}
		return
	}
}

func (e *Entry) meet(who uint64) {
	for i := range e.Goroutines {
		if known := &e.Goroutines[i]; *known == 0 && swap(known, 0, who) || *known == who {
			return
		}
	}
}

// context is how much of a value is kept on each side of a match, at least.
const context = 1024

// list describes the first hit of an entry, and shows the entry to the tracer.
//
//go:noinline
func (m *member) list(entry uint64, h *Hit, who uint64) {
	a := m.arena
	turn := add(&a.Listed, 1) - 1
	r := Record{Program: m.program, Goroutine: who, Time: now(), Site: h.Site, After: h.After, Hook: h.Hook, End: h.End, Seam: h.Seam}

	v, end := join(h.Parts), int(h.End)
	from := max(0, end-int(state.Reach)-context)
	r.Length, r.Offset, r.Window = uint64(v.len), uint64(from), a.Allocate(uintptr(min(v.len, end+context)-from))
	window := Slice[byte](a, r.Window)
	for i := range window {
		window[i] = v.at(from + i)
	}

	var buffer [MaxFrames]uintptr
	pcs := withoutAgent(buffer[:callers(buffer[:])])
	r.Frames = a.Allocate(uintptr(len(pcs)) * unsafe.Sizeof(Frame{}))
	frames := Slice[Frame](a, r.Frames)
	for i := range frames {
		function, file, line := frame(pcs[i])
		frames[i] = Frame{a.store(function), a.store(file), uint64(line)}
	}

	// This comes last, so that it fails if anything before it has.
	if s := a.Allocate(unsafe.Sizeof(r)); s.Len > 0 && turn < MaxEntries {
		Slice[Record](a, s)[0], a.Entries[entry].First = r, s
	} else {
		add(&a.Lost, 1)
	}
	// After a fault, the tracer may lack a page of what was just written.
	if turn < MaxEntries && add(m.faults, 0) == 0 {
		add(&a.Order[turn], entry+1)
	}
}
