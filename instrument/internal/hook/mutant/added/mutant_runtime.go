//go:build ignore

// This file is added to the runtime, in a build with mutants. It switches on
// the mutant that the environment names, before any other package is initialised.

package runtime

import rtsearch_mutant "runtime.rtsearch/agent/mutant"

func init() {
	rtsearch_mutant.Init(gogetenv(rtsearch_mutant.IDVariable), gogetenv(rtsearch_mutant.ReplaceVariable))
}
