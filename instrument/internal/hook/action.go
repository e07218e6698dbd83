package hook

import (
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Hook is code that is added to a function of a library.
type Hook struct {
	Package string
	Func    string // as a traceback names it; for a new field, the struct type
	// The first and the last release that have the function, if not all do.
	Since, Until string

	action
	systems []string     // the values of GOOS that get it; all if empty
	set     site.HookSet // the group that a build must ask for; zero if every build has the hook
}

// inSet joins lists of hooks, and puts them all in a group.
func inSet(set site.HookSet, lists ...[]Hook) []Hook {
	hooks := slices.Concat(lists...)
	for i := range hooks {
		hooks[i].set = set
	}
	return hooks
}

// An action says what a hook does, and where in its function. In its code, $0 is
// the receiver, $1 the first parameter, $result the first result, and $hook the [agent.Hook].
// $agent, $cover, $mutant, $fault and $sandbox are the packages of the agent.
type action struct {
	role agent.Hook
	code string
	when string // the condition under which the code runs; by default, that a search is on

	place place
	call  string // for beforeCall, what is called; for beforeEach, how the statements start
}

type place int

const (
	atStart place = iota
	atEnd
	beforeCall
	beforeEach
	aroundResults
	lastField
)
