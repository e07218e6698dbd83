package site

// A HookSet names groups of hooks that only some builds have. Every build has the hooks that
// merely watch. These change what a program does, so a build for searching has none of them.
type HookSet uint8

// The groups of hooks.
const (
	// MutantHooks switch a mutant on, and replace SQL, as the environment asks.
	MutantHooks HookSet = 1 << iota
	// MonkeyHooks follow the requests of monkeys, and inject their faults.
	MonkeyHooks
	// IsolationHooks keep the program in its sandbox: away from the user's files, and from servers.
	IsolationHooks
)

// Has reports whether s includes all groups of other.
func (s HookSet) Has(other HookSet) bool { return s&other == other }

// Lacks reports whether a hook of one of the groups could not be added to the program.
// [Table.Warnings] says why.
func (t *Table) Lacks(groups HookSet) bool { return t.lacking&groups != 0 }
