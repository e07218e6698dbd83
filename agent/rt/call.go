package rt

import "unsafe"

// A hook runs inside a library, but the user wants to see their own line.
// This file walks the stack from a hook to the innermost frame in scope.

// MaxFrames is the number of frames of a stack that the agent looks at.
const MaxFrames = 224

// A Call describes the call from the scope into a library during which a hook runs.
type Call struct {
	// ID identifies the call's place in the source. If no frame is in
	// scope, it is a hash of the goroutine's outermost frames instead.
	ID uint64
	// HookCaller is the program counter at which the hooked function was called.
	HookCaller uintptr

	InScope      bool // the stack has a frame in scope
	ResultProbed bool // a probe will see the result of the call
	ReadsAhead   bool // a bufio.Reader is filling its buffer, perhaps with more than the call returns
	IsPeek       bool // the callee is called Peek, and so returns only a little of what it reads
	InOnce       bool // the hook runs in a sync.Once below the call, so a library is setting itself up
	BelowMarker  bool // the hook runs below the marker that was given to EnclosingCall

	// These fields are set only if InScope is.
	File   string
	Callee string // the full name of the function that the scope has called
	Line   int
}

// EnclosingCall describes the call during which the calling hook runs.
// The marker is zero, or the [Call.HookCaller] of an earlier hook on the same goroutine.
// It lets the caller tell whether that earlier hook's function has led to this hook.
//
//go:noinline
func EnclosingCall(marker uintptr) (c Call) {
	var buffer [MaxFrames]uintptr
	pcs := SkipAgentFrames(buffer[:Callers(buffer[:])])
	if len(pcs) < 2 {
		return c
	}
	c.HookCaller = pcs[1]
	callee, _, _ := Frame(pcs[0])
	for i, pc := range pcs[1:] {
		function, file, line := Frame(pc)
		c.BelowMarker = c.BelowMarker || i > 0 && pc == marker
		// The file decides what is in scope, because the function's name can mislead:
		// the closures of an inlined function are named after its caller.
		if fileKey := FileKey(file); hasKey(fileKey) {
			name := BaseName(callee)
			c.ID = CallKey(fileKey, line, name)
			c.InScope = true
			c.ResultProbed = hasKey(c.ID) || hasKey(CallKey(fileKey, line, ""))
			c.IsPeek = name == "Peek"
			c.File, c.Line, c.Callee = file, line, callee
			if hasKey(AmbiguousKey(c.ID)) {
				// The program counter tells such calls apart. Its distance from a global
				// variable is the same in each process, wherever the binary is loaded.
				c.ID = Mix(c.ID, uint64(pc-uintptr(unsafe.Pointer(&scopeKeys))))
			}
			return c
		}
		callee = function
		c.ReadsAhead = c.ReadsAhead || function == "bufio.(*Reader).fill"
		c.InOnce = c.InOnce || function == "sync.(*Once).doSlow"
	}
	// The outermost frame is runtime.goexit in every goroutine, so two more are needed.
	for _, pc := range pcs[max(0, len(pcs)-3):] {
		c.ID = Mix(c.ID, uint64(pc))
	}
	return c
}

// SkipAgentFrames returns a result of [Callers] without the innermost frames that belong
// to the agent, or to the functions that package hook adds to the runtime.
func SkipAgentFrames(pcs []uintptr) []uintptr {
	for len(pcs) > 0 {
		if function, _, _ := Frame(pcs[0]); !HasPrefix(function, "runtime.rtsearch") {
			break
		}
		pcs = pcs[1:]
	}
	return pcs
}

// BaseName returns the unqualified name of a function: "M" for "a.(*T).M", and "F" for "a.F[b.C]".
func BaseName(function string) string {
	if open := Index(function, "["); open >= 0 && function[len(function)-1] == ']' {
		function = function[:open]
	}
	start := len(function)
	for start > 0 && function[start-1] != '.' {
		start--
	}
	return function[start:]
}
