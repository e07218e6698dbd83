//go:build ignore

// This file is added to text/template. It tells the agent which node an execution is at.

package template

import (
	"text/template/parse"

	rtsearch_agent "runtime.rtsearch/agent"
)

func rtsearch_describe(execution any) rtsearch_agent.Provenance {
	s := execution.(*state)
	if s.node == nil {
		return rtsearch_agent.Provenance{}
	}
	return parse.Rtsearch_describe(s.node, s.tmpl.Root)
}
