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
