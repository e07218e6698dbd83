package site

// A HookSet names groups of hooks that only some builds have. Each group comes with a package of
// the agent. A build for searching has none of them, and so cannot change what a program does.
type HookSet uint8

// The groups of hooks.
const (
	// MutantHooks switch a mutant on, and replace SQL, as the environment asks.
	MutantHooks HookSet = 1 << iota
	// MonkeyHooks follow the requests of monkeys, and inject their faults.
	MonkeyHooks
	// IsolationHooks keep the program in its sandbox: away from the user's files, and from servers.
	IsolationHooks
	// CoverHooks follow tests, the goroutines that work for them, and their external calls.
	CoverHooks
	// BranchHooks start the recording of conditions.
	BranchHooks
)

// Has reports whether s includes all groups of other.
func (s HookSet) Has(other HookSet) bool { return s&other == other }

// Lacks reports whether any hook of the given groups could not be added to the program. [Table.Warnings] says why.
func (t *Table) Lacks(groups HookSet) bool { return t.lacking&groups != 0 }
