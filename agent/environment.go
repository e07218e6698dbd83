package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// ownPrefix starts the names of the environment variables through which rtsearch talks to the agent.
const ownPrefix = "RTSEARCH_"

// Variable shows an environment variable, given as "NAME=value". A match may start in the name, but must end in the value.
//
//go:noinline
func (h Hook) Variable(variable string) {
	if !rt.HasPrefix(variable, ownPrefix) {
		value := rt.IndexByte(variable, '=') + 1
		h.scanGuarded(NoStream, variable[:value], variable[value:])
	}
}

// A Lookup is the reading of an environment variable whose name and value are apart. A hook passes the value through it.
type Lookup struct {
	hook Hook
	name string
}

// Lookup describes the reading of a variable.
func (h Hook) Lookup(name string) Lookup { return Lookup{h, name} }

// Done is like [Hook.Variable], and returns its argument.
func (l Lookup) Done(value string) string {
	if state.Search != 0 && !rt.HasPrefix(l.name, ownPrefix) {
		l.hook.scanGuarded(NoStream, l.name+"=", value)
	}
	return value
}
