//go:build ignore

// This file is added to the runtime of a build that has mutants.

package runtime

import rtsearch_agent "runtime.rtsearch/agent"

func init() {
	rtsearch_agent.Plant(gogetenv(rtsearch_agent.MutantVariable), gogetenv(rtsearch_agent.ReplaceVariable))
}
