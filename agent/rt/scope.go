package rt

// The scope is the set of packages that have probes. The agent knows it only as a
// set of hashes, called keys, which the build computes and the linker stores.

// A Scope describes the part of the scope that is in one plugin.
type Scope struct {
	// Keys is a sorted list of keys, each written by [Hex], with no separators. It has the
	// [FileKey] of each file in scope that has a call, the [CallKey] of each call there
	// whose result is a text with a probe, and each [AmbiguousKey].
	Keys string

	previous *Scope
}

// pluginScopes is a list with an element for each loaded plugin, the latest first.
var pluginScopes *Scope

// AddScope adds the packages of a plugin to the scope. It is a memory barrier. Calls of it must not overlap.
func AddScope(s *Scope) {
	s.previous = pluginScopes
	Barrier() // no other thread may see s before it sees the fields of s
	pluginScopes = s
}

// FileKey returns the key of a file, given the name that the file has in a stack.
func FileKey(file string) uint64 { return MixString(0, file) }

// CallKey returns the key of a call, given its file and line and the unqualified
// name of the function or method that it calls. The name is "" for a function value.
func CallKey(fileKey uint64, line int, name string) uint64 {
	return MixString(Mix(fileKey, uint64(line)), name)
}

// AmbiguousKey returns the key that marks a [CallKey] as shared by calls on several
// physical lines, to which //line directives have given one position.
func AmbiguousKey(callKey uint64) uint64 { return Mix(callKey, 1) }

// FileInScope reports whether a file is in scope, given the name that it has in a stack.
func FileInScope(file string) bool { return hasKey(FileKey(file)) }

// hasKey reports whether the executable or a loaded plugin has a key.
func hasKey(key uint64) bool {
	digits := Hex(key)
	for s := pluginScopes; s != nil; s = s.previous {
		if searchKeys(s.Keys, &digits) {
			return true
		}
	}
	return searchKeys(scopeKeys, &digits)
}

// searchKeys reports whether a list in the form of [Scope.Keys] has a key.
func searchKeys(keys string, digits *[HexLen]byte) bool {
	for lo, hi := 0, len(keys)/HexLen; lo < hi; {
		mid := (lo + hi) / 2
		switch other := keys[mid*HexLen:][:HexLen]; {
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
