//go:build ignore

// This file is added to the runtime of a build that has mutants.

package runtime

import rtsearch_mutant "runtime.rtsearch/agent/mutant"

func init() {
	rtsearch_mutant.Init(gogetenv(rtsearch_mutant.IDVariable), gogetenv(rtsearch_mutant.ReplaceVariable))
}
