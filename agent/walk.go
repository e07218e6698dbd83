package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// This file walks through a value in search of a field that holds the text. It calls no method and takes no lock.
//
// Other goroutines may be writing to the value, so a string, a slice or an interface can be half old and half new.
// The walk therefore loads each pointer with [rt.Follow], which vouches for the memory that it leads to.

// The limits of one walk.
const (
	// MaxFieldDepth is how many fields, elements and entries a path can have.
	MaxFieldDepth = 8
	// MaxFieldValues is how many values a walk visits. Numbers do not count. See also [walkRate].
	MaxFieldValues = 1000
)

// A walk is the search of one value. It ends at the first match.
type walk struct {
	site, search uint64
	from         matcher.Source // ExistingString, or ExternalResult if a library has just written to the value
	budget       int            // how many more values may be visited
	pointers     *pointerChain  // the pointers that lead to the value at hand
	found        bool
	path         fieldPath
}

// A pointerChain lists pointers that the walk has followed, the latest first.
type pointerChain struct {
	typ      *typeDescriptor
	target   unsafe.Pointer
	previous *pointerChain
}

// scanFields reports the first text that matches in the value of type t at an address, and returns whether there is one.
func scanFields(site uint64, from matcher.Source, t *typeDescriptor, at unsafe.Pointer) (found bool) {
	rate := walkRateOf(site)
	w := walk{site: site, search: state.Search, from: from, budget: rate.budget()}
	g := rt.StartGuard()
	defer g.End()
	if w.search != 0 {
		rt.Hide(&w).visit(t, at)
	}
	g.Finished = true
	if w.budget <= 0 {
		rate.noteCut()
	}
	return w.found
}

// isOver reports whether the walk has to end. A debugger may replace the search at any instruction.
func (w *walk) isOver() bool { return w.found || w.budget <= 0 || w.search != state.Search }

// visit searches the value of type t at an address, which may be nil.
func (w *walk) visit(t *typeDescriptor, at unsafe.Pointer) {
	if at == nil || t.pointerBytes == 0 || w.isOver() {
		return
	}
	w.budget--
	switch t.kind & kindMask {
	case stringKind:
		w.visitText(at, 0)
	case sliceKind:
		if t.isBytes() {
			w.visitText(at, InBytes)
		} else {
			w.visitSlice(t.element, at)
		}
	case arrayKind:
		w.visitElements(t.element, at, int(t.length))
	case pointerKind:
		w.visitPointer(t, at)
	case interfaceKind:
		w.visitInterface(t, at)
	case structKind:
		w.visitStruct(t, at)
	case mapKind:
		w.visitMap(t, at)
	}
}

// visitPart is like visit, for a value that adds a step to the path.
func (w *walk) visitPart(s step, t *typeDescriptor, at unsafe.Pointer) {
	if w.path.depth == MaxFieldDepth {
		return
	}
	if s.field == nil && t.isInterfaceWithMethods() { // the elements are objects, such as handlers or errors
		w.budget--
		return
	}
	w.path.steps[w.path.depth] = s
	w.path.depth++
	w.visit(t, at)
	w.path.depth--
}

// A sequenceHeader has the layout of a string, and of the start of a slice.
type sequenceHeader struct {
	data   unsafe.Pointer
	length int
}

// textAt returns the string or the bytes at an address, or "" if they are not in Go's memory.
func textAt(at unsafe.Pointer) string {
	length := (*sequenceHeader)(at).length
	data := rt.Follow(at, uintptr(length))
	if data == nil {
		return ""
	}
	return unsafe.String((*byte)(data), length)
}

// visitText reports the string or the bytes at an address if they match.
func (w *walk) visitText(at unsafe.Pointer, clues Clues) {
	isWholeValue := w.path.depth == 0 && w.pointers == nil // an interface that holds a text has a probe of its own
	if isWholeValue || (*sequenceHeader)(at).length < shortest {
		return
	}
	parts := [...]string{textAt(at)}
	v := matcher.Join(rt.Hide(&parts)[:])
	from := w.from
	switch {
	case v.Len == 0:
		return
	case from == matcher.ExternalResult && v.Len >= matcher.LongText:
		matcher.NoteCall(uint8(w.site)) // the call's own MayHaveWritten may run only after this probe
	case from == matcher.ExistingString && clues == InBytes:
		from = matcher.ExistingBytes
	}
	end := state.Query.FindInValue(&v, from, 0, w.search, uint64(state.Stamp))
	if end >= 0 {
		w.found = true
		w.report(Hit{Search: w.search, Site: w.site, End: uint64(end), Parts: rt.Hide(&parts)[:], Clues: clues})
	}
}

// report is a function of its own, so that only a match pays for its large frame.
//
//go:noinline
func (w *walk) report(h Hit) {
	var room [maxPathLen]byte
	h.Field = View(w.path.appendTo(rt.Hide(&room)[:0]))
	reportSite(h)
}

// visitPointer follows a pointer, unless it leads back to a value on the path, as a node's link to its parent does.
func (w *walk) visitPointer(t *typeDescriptor, at unsafe.Pointer) {
	link := pointerChain{typ: t, target: rt.Follow(at, t.element.size), previous: w.pointers}
	for earlier := w.pointers; earlier != nil; earlier = earlier.previous {
		if earlier.target == link.target && earlier.typ == t {
			return
		}
	}
	w.pointers = rt.Hide(&link)
	w.visit(t.element, link.target)
	w.pointers = link.previous
}

func (w *walk) visitSlice(element *typeDescriptor, at unsafe.Pointer) {
	length := min((*sequenceHeader)(at).length, w.budget)
	if length > 0 && element.pointerBytes > 0 {
		w.visitElements(element, rt.Follow(at, uintptr(length)*element.size), length)
	}
}

func (w *walk) visitElements(element *typeDescriptor, first unsafe.Pointer, length int) {
	if first == nil || element.pointerBytes == 0 || w.path.depth == MaxFieldDepth {
		return
	}
	for i := 0; i < length && !w.isOver(); i++ {
		w.visitPart(step{index: i}, element, unsafe.Add(first, uintptr(i)*element.size))
	}
}

func (w *walk) visitInterface(t *typeDescriptor, at unsafe.Pointer) {
	const wordSize = unsafe.Sizeof(at)
	typeWord := at
	if t.isInterfaceWithMethods() {
		// The first word points to an itab, whose second word points to the type.
		itab := rt.Follow(at, 2*wordSize)
		if itab == nil {
			return
		}
		typeWord = unsafe.Add(itab, wordSize)
	}
	held := (*typeDescriptor)(rt.Follow(typeWord, unsafe.Sizeof(typeHeader{})))
	switch data := unsafe.Add(at, wordSize); {
	case held == nil || !held.isPlausible():
	case held.isDirect():
		w.visit(held, data)
	default:
		w.visit(held, rt.Follow(data, held.size))
	}
}

// visitStruct visits the exported fields of a struct that is data. It takes
// the strings first, so that a long list cannot use up the budget before them.
func (w *walk) visitStruct(t *typeDescriptor, at unsafe.Pointer) {
	fields := t.fields()
	if !isData(fields) {
		return
	}
	for _, strings := range [...]bool{true, false} {
		for i := range fields {
			if f := &fields[i]; f.typ.hasKind(stringKind) == strings && isShown(f) {
				w.visitPart(step{field: f}, f.typ, unsafe.Add(at, f.offset))
			}
		}
	}
}

// isData reports whether a struct with the given fields is data, and no long-lived object such as a request's context,
// a connection or a logger. An object has no tags, hides some fields, and holds a function, a channel or an interface
// with methods. Package fieldsite applies the same rule to the types that it knows.
func isData(fields []fieldDescriptor) bool {
	var hides, behaves bool
	for i := range fields {
		f := &fields[i]
		if f.hasFlag(taggedFlag) {
			return true
		}
		hides = hides || !f.hasFlag(exportedFlag|embeddedFlag)
		behaves = behaves || f.typ.hasKind(funcKind) || f.typ.hasKind(chanKind) || f.typ.isInterfaceWithMethods()
	}
	return !hides || !behaves
}

// isShown reports whether an encoder or a decoder would use a field. An interface with methods counts
// only if it has a tag, as a "oneof" of a protocol buffer has.
func isShown(f *fieldDescriptor) bool {
	if f.typ.isInterfaceWithMethods() {
		return f.hasFlag(exportedFlag) && f.hasFlag(taggedFlag)
	}
	promotesFields := f.hasFlag(embeddedFlag) && (f.typ.hasKind(structKind) || f.typ.hasKind(pointerKind))
	return f.hasFlag(exportedFlag) || promotesFields
}
