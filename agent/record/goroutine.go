package record

import "github.com/rtsearch/rtsearch/agent/rt"

// A library may show a text on a goroutine that has no frame of the program's own. This file
// remembers the stack that has started each goroutine, and the stack that has registered its HTTP handler.

// A Goroutine is a field of the runtime's g. It holds the IDs of entries of the kind [Start].
type Goroutine struct {
	start   uint64
	handler uint64
	child   uint64 // the start of the goroutine that this one is about to start
}

// latestStart returns the value for [Header.Start].
func (g *Goroutine) latestStart() uint64 {
	if g.handler != 0 {
		return g.handler
	}
	return g.start
}

// Inherit sets up a goroutine that parent has just started, after a call of [Starting].
func (g *Goroutine) Inherit(parent *Goroutine) { *g = Goroutine{start: parent.child} }

// Starting notes that the calling goroutine is about to start another.
func Starting() { ownGoroutine().child = addStart() }

// Registering notes that the calling goroutine registers an HTTP handler. The result is for [Handling].
func Registering() uint64 { return addStart() }

// Handling notes that the calling goroutine is about to run a handler, given the result of [Registering] or zero.
func Handling(registration uint64) { ownGoroutine().handler = registration }

// maxGenerations bounds the chain of starts, since a goroutine may start its own successor
// for ever. The low bits of an ID count the generations.
const maxGenerations = 8

// knownStarts is a cache of the IDs that have an entry.
var knownStarts [1 << 12]uint64

// addStart returns the ID of an entry of the kind [Start] with the caller's stack.
//
//go:noinline
func addStart() uint64 {
	parent := ownGoroutine().latestStart()
	generation := parent%maxGenerations + 1
	if generation == maxGenerations {
		return parent
	}
	hash := rt.Mix(rt.Mix(parent, hashCallers(placeFrames)), uint64(program))
	id := hash - hash%maxGenerations + generation
	known := &knownStarts[hash>>32%uint64(len(knownStarts))]
	if *known != id {
		*known = id
		addStartEntry(id)
	}
	return id
}

//go:noinline
func addStartEntry(id uint64) {
	e := entry{Header: Header{Kind: Start, ID: id}}
	e.fillIn(0)
	valueRetention.keep(&e, id>>3)
}
