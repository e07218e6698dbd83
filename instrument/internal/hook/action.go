package hook

import "github.com/rtsearch/rtsearch/agent"

// A Hook is code that is added to a function of a library.
type Hook struct {
	Package string
	Func    string // as a traceback names it; for a new field, the struct type
	// The first and the last release that have the function, if not all do.
	Since, Until string

	action
	monkey bool // only a build for monkeys has it
}

// An action says what a hook does, and where in its function. In its code, $0 is
// the receiver, $1 the first parameter, $result the first result, $hook the [agent.Hook] and $agent the package.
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
