package instrument

import (
	"fmt"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Kind says what a build is for. It decides which probes and which hooks the build gets.
type Kind int

const (
	// Search is for find, run and trace, and is a kind for [Build], [BuildSuite] and [Sites]. Its probes are on
	// the expressions that may hold a text, and its hooks only watch.
	Search Kind = iota

	// Coverage is for localize, and is a kind for [BuildSuite]. Its probes record which
	// tests reach each statement.
	Coverage

	// Mutants is for mutate. With [BuildSuite], it is like Coverage, and also plants mutants in the packages
	// that the patterns name. With [Build], it is like Search, and serves to debug the one [Options.Mutant].
	// In both cases, hooks can switch a mutant on, and keep the program in its sandbox.
	Mutants

	// Monkey is for monkey. It is like Search with [Build], and like Coverage with [BuildSuite].
	// In both cases, hooks can inject faults, and keep the program in its sandbox.
	Monkey

	// Explain is for explain, and is a kind for [Build]. It is like Search, with further
	// probes on conditions, and with hooks that keep the program in its sandbox.
	Explain
)

func (k Kind) String() string {
	switch k {
	case Search:
		return "search"
	case Coverage:
		return "coverage"
	case Mutants:
		return "mutants"
	case Monkey:
		return "monkey"
	case Explain:
		return "explain"
	}
	return fmt.Sprintf("Kind(%d)", int(k))
}

// hooks returns the groups of hooks that a build of this kind gets, besides the hooks of every build.
// A kind has the same groups with [Build] as with [BuildSuite], so that both share one compiled standard library.
func (k Kind) hooks() site.HookSet {
	switch k {
	case Coverage:
		return site.CoverHooks
	case Mutants:
		return site.CoverHooks | site.MutantHooks | site.IsolationHooks
	case Monkey:
		return site.CoverHooks | site.MonkeyHooks | site.IsolationHooks
	case Explain:
		return site.BranchHooks | site.IsolationHooks
	}
	return 0
}
