//go:build ignore

// This file is added to the runtime in every build. It implements the functions that
// agent/record/runtime_linked.go declares with go:linkname, and agent/record/runtime.go documents.

package runtime

import (
	"internal/abi"
	"internal/goarch"
	"internal/runtime/atomic"
	"internal/runtime/sys"
	"internal/stringslite"
	"unsafe"

	rtsearch_record "runtime.rtsearch/agent/record"
)

// rtsearch_goroutineRecord lets the declaration of g name the type with no import.
type rtsearch_goroutineRecord = rtsearch_record.Goroutine

func rtsearch_ownGoroutine() *rtsearch_record.Goroutine { return &getg().rtsearch_record }

func rtsearch_store(word *uint64, value uint64) {
	if GOARCH == "amd64" { // its stores are in order anyway, and an atomic one would wait for the entry to reach the cache
		*word = value
		return
	}
	atomic.Store64(word, value)
}

//go:noinline
func rtsearch_stack(pcs []uintptr, exact bool) (n int) {
	g := getg()
	if g != g.m.curg {
		return 0
	}
	// The frames of C, between a call of C and its callback, may have no frame pointers.
	if exact || !framepointer_enabled || g.m.hasCgoOnStack() {
		pc, sp := sys.GetCallerPC(), sys.GetCallerSP()
		systemstack(func() {
			var u unwinder
			for u.initAt(pc, sp, 0, g, unwindSilentErrors); u.valid() && n < len(pcs); u.next() {
				pcs[n] = u.symPC() + 1
				n++
			}
		})
		return n
	}
	// The loop makes no call, so the stack cannot move under it.
	for fp := getfp(); n < len(pcs) && rtsearch_isFrame(g, fp); fp = *(*uintptr)(unsafe.Pointer(fp)) {
		pcs[n] = *(*uintptr)(unsafe.Pointer(fp + goarch.PtrSize))
		n++
	}
	return n
}

//go:noinline
func rtsearch_hashCallers(n int) (hash uint64) {
	g := getg()
	for fp := getfp(); n > 0 && rtsearch_isFrame(g, fp); fp = *(*uintptr)(unsafe.Pointer(fp)) {
		hash = hash*0x9e3779b97f4a7c15 + uint64(*(*uintptr)(unsafe.Pointer(fp + goarch.PtrSize)))
		n--
	}
	return hash
}

// rtsearch_isFrame reports whether a frame pointer can be followed. Assembly code may have put anything in its place.
//
//go:nosplit
func rtsearch_isFrame(g *g, fp uintptr) bool {
	return g.stack.lo <= fp && fp <= g.stack.hi-2*goarch.PtrSize
}

func rtsearch_inlinedFrame(pc uintptr, depth int) (function, file string, line int) {
	f := findfunc(pc - 1)
	if !f.valid() {
		return "", "", 0
	}
	u, frame := newInlineUnwinder(f, pc-1)
	for ; depth > 0 && frame.valid(); depth-- {
		frame = u.next(frame)
	}
	if !frame.valid() {
		return "", "", 0
	}
	file, line = u.fileLine(frame)
	return u.srcFunc(frame).name(), file, line
}

func rtsearch_describe(value any, found []string) (typeName string, n int) {
	const maxWrapped = 6
	e := efaceOf(&value)
	if e._type == nil {
		return "", 0
	}
	rest := rtsearch_boxedStrings(e._type, &e.data, maxWrapped, found)
	return toRType(e._type).string(), len(found) - len(rest)
}

// rtsearch_boxedStrings stores the strings of the value that an interface holds at the start of
// room, and returns the rest of room. It goes through at most depth errors that wrap each other.
func rtsearch_boxedStrings(t *abi.Type, data *unsafe.Pointer, depth int, room []string) []string {
	switch {
	case depth == 0 || t.IsDirectIface() && t.Kind() != abi.Pointer:
		return room
	case !rtsearch_inHeap(uintptr(*data)) && !rtsearch_inBinary(uintptr(*data)):
		return room // the pointer is nil, or leads to the memory of C, which may have been freed
	case t.Kind() == abi.Pointer:
		t = t.Elem()
	}
	return rtsearch_strings(t, *data, depth, room)
}

// rtsearch_hasLock reports whether a struct has a mutex. Its other fields may then change as they are read.
func rtsearch_hasLock(t *abi.StructType) bool {
	for _, field := range t.Fields {
		if stringslite.HasSuffix(toRType(field.Typ).string(), "Mutex") {
			return true
		}
	}
	return false
}

// rtsearch_strings is like rtsearch_boxedStrings, for the value of type t at an address.
func rtsearch_strings(t *abi.Type, at unsafe.Pointer, depth int, room []string) []string {
	switch {
	case len(room) == 0:
	case t.Kind() == abi.String:
		if s := *(*string)(at); s != "" {
			room[0] = s
			return room[1:]
		}
	case t.Kind() == abi.Struct && !rtsearch_hasLock(t.StructType()):
		for _, field := range t.StructType().Fields {
			if field.Typ.Pointers() {
				room = rtsearch_strings(field.Typ, add(at, field.Offset), depth, room)
			}
		}
	case t == abi.TypeOf((*error)(nil)).Elem():
		if wrapped := (*iface)(at); wrapped.tab != nil {
			return rtsearch_boxedStrings(wrapped.tab.Type, &wrapped.data, depth-1, room)
		}
	}
	return room
}
