package agent

import "unsafe"

// keys is all that the agent knows of the scope: a sorted list of hashes, each in
// [KeyLen] hex digits. The linker sets it. It has the [FileKey] of each file in scope,
// and the [CallKey] of each call there whose result is a text with a probe.
var keys string

// KeyLen is the length of a key in hex.
const KeyLen = 16

// FileKey hashes the name that a file has in a stack.
func FileKey(file string) uint64 { return mixText(0, file) }

// CallKey hashes the place of a call, and the bare name of its function or method.
func CallKey(fileKey uint64, line int, name string) uint64 {
	return mixText(mix(fileKey, uint64(line)), name)
}

// AmbiguousKey returns the key that marks a [CallKey] as shared by calls on several
// physical lines, which //line directives have given one position.
func AmbiguousKey(callKey uint64) uint64 { return mix(callKey, 1) }

func hexKey(key uint64) (digits [KeyLen]byte) {
	for i := range digits {
		digits[i] = "0123456789abcdef"[key>>(60-4*i)%16]
	}
	return digits
}

// known reports whether the executable or a plugin has a key.
func known(key uint64) bool {
	digits := hexKey(key)
	for p := plugins; p != nil; p = p.Previous {
		if hasKey(p.Keys, &digits) {
			return true
		}
	}
	return hasKey(keys, &digits)
}

func hasKey(keys string, digits *[KeyLen]byte) bool {
	for lo, hi := 0, len(keys)/KeyLen; lo < hi; {
		mid := (lo + hi) / 2
		switch other := keys[mid*KeyLen:][:KeyLen]; {
		case other < View(digits[:]):
			lo = mid + 1
		case other > View(digits[:]):
			hi = mid
		default:
			return true
		}
	}
	return false
}

// MaxFrames bounds how far the agent looks into a stack.
const MaxFrames = 224

// A call is that from the scope into a library, during which a hook runs.
type call struct {
	id      uint64
	caller  uintptr // where the hooked function itself was called
	inScope bool    // false if there is no such call, and id stands for the goroutine's task
	probed  bool    // a probe will see its result
	ahead   bool    // a bufio.Reader is reading, maybe more than the call returns
	peek    bool    // and the call returns only a little
	once    bool    // a library is setting itself up
	relayed bool    // the hook runs below the relay that was given

	file, callee string // if it is in scope
	line         int
}

//go:noinline
func enclosingCall(relay uintptr) (c call) {
	var buffer [MaxFrames]uintptr
	pcs := withoutAgent(buffer[:callers(buffer[:])])
	if len(pcs) < 2 {
		return c
	}
	c.caller = pcs[1]
	callee, _, _ := frame(pcs[0])
	for i, pc := range pcs[1:] {
		// A file tells more than a function: one that is inlined lends its closures the caller's name.
		function, file, line := frame(pc)
		c.relayed = c.relayed || i > 0 && pc == relay
		if key := FileKey(file); known(key) {
			c.id = CallKey(key, line, baseName(callee))
			c.inScope, c.probed = true, known(c.id) || known(CallKey(key, line, "")) // which is a function value
			if known(AmbiguousKey(c.id)) {
				// The call's distance from a global variable tells it apart, and is the same in each process of a binary.
				c.id = mix(c.id, uint64(pc-uintptr(unsafe.Pointer(&state))))
			}
			c.peek, c.file, c.line, c.callee = baseName(callee) == "Peek", file, line, callee
			return c
		}
		callee, c.ahead = function, c.ahead || function == "bufio.(*Reader).fill"
		c.once = c.once || function == "sync.(*Once).doSlow"
	}
	for _, pc := range pcs[max(0, len(pcs)-3):] { // the last is the same for all goroutines
		c.id = mix(c.id, uint64(pc))
	}
	return c
}

func withoutAgent(pcs []uintptr) []uintptr {
	const prefix = "runtime.rtsearch"
	for len(pcs) > 0 {
		if function, _, _ := frame(pcs[0]); len(function) < len(prefix) || function[:len(prefix)] != prefix {
			break
		}
		pcs = pcs[1:]
	}
	return pcs
}

// baseName returns "M" for "a.(*T).M", and "F" for "a.F[b.C]".
func baseName(function string) string {
	if open := index(function, "["); open >= 0 && function[len(function)-1] == ']' {
		function = function[:open]
	}
	start := len(function)
	for start > 0 && function[start-1] != '.' {
		start--
	}
	return function[start:]
}
