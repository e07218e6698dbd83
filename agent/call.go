package agent

// The linker sets these two, in a form that a text search can look things up in.
var (
	// scope lists the packages in scope, as their symbols begin: "|main|a.b/c%2ed|".
	scope string
	// probedCalls lists the calls whose result is a text with a probe, by package,
	// line and name: "|main|:12:Sprintf::14:Join:|".
	probedCalls string
)

// MaxFrames bounds how far the agent looks into a stack.
const MaxFrames = 224

// A call is that from the scope into a library, during which a hook runs.
type call struct {
	id      uint64
	caller  uintptr // where the hooked function itself was called
	inScope bool    // false if there is no such call, and id stands for the goroutine's task
	probed  bool    // a probe will see its result
}

//go:noinline
func enclosingCall(h Hook) call {
	var buffer [MaxFrames]uintptr
	pcs := withoutAgent(buffer[:callers(buffer[:])])
	if len(pcs) < 2 {
		return call{id: mix(0, uint64(h))}
	}
	callee, _, _ := frame(pcs[0])
	for _, pc := range pcs[1:] {
		function, _, line := frame(pc)
		if pkg := packageOf(function); section(scope, pkg) >= 0 {
			id := mixText(mix(mixText(0, function), uint64(line)), callee)
			return call{id: id, caller: pcs[1], inScope: true, probed: isProbed(pkg, line, baseName(callee))}
		}
		callee = function
	}
	c := call{caller: pcs[1]}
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

// packageOf returns "a.b/c" for "a.b/c.(*T[d.e/f.G]).M".
func packageOf(function string) string {
	end := 0
	for i := 0; i < len(function) && function[i] != '['; i++ {
		if function[i] == '/' {
			end = 0
		} else if function[i] == '.' && end == 0 {
			end = i
		}
	}
	return function[:end]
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

// section returns the offset in a list just past "|name|", or -1.
func section(list, name string) int {
	for at := 0; name != ""; {
		i := index(list[at:], name)
		if i < 0 {
			break
		}
		if at += i + len(name); at < len(list) && list[at] == '|' && list[at-len(name)-1] == '|' {
			return at + 1
		}
	}
	return -1
}

func isProbed(pkg string, line int, name string) bool {
	start := section(probedCalls, pkg)
	if start < 0 {
		return false
	}
	calls := probedCalls[start:]
	var key [128]byte
	at := 20
	for ; line > 0; line /= 10 {
		key[at-1] = byte('0' + line%10)
		at--
	}
	end := 21 + copy(key[21:len(key)-1], name)
	key[at-1], key[20], key[end] = ':', ':', ':'
	return index(calls[:max(0, index(calls, "|"))], View(key[at-1:end+1])) >= 0
}
