package site

import "strings"

// A Derivation says how a site or a call comes by its value. Package match needs that to tell whether a text is made there.
type Derivation uint8

// The derivations.
const (
	// Held is a value that the program holds, or has put together from such values, as in b.Name and string(b).
	Held Derivation = iota
	// Computed is a value that is made of its operands alone, each of which is a number or has a probe.
	Computed
	// Formatted is a result of package fmt. Its operands can be anything, but the agent knows if one of them has the text.
	Formatted
	// Fetched is a value that a call may have got from anywhere.
	Fetched
	// Relayed is a value whose text was made earlier: the text of an error, or a struct that leaves the scope.
	Relayed
)

// IsStandard reports whether an import path, or the full name of a function, belongs to the standard library.
// Like the go command, it goes by whether the path's first element has a dot.
func IsStandard(name string) bool {
	first, _, hasSlash := strings.Cut(name, "/")
	return !hasSlash || !strings.Contains(first, ".")
}
