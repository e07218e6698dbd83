//go:build ignore

// This file is added to the runtime, in a build with probes on conditions.
// If the environment names a branch file, the program records the outcomes of its conditions there.

package runtime

import rtsearch_branch "runtime.rtsearch/agent/branch"

func init() {
	if file := rtsearch_map[rtsearch_branch.File](rtsearch_branch.FileVariable, rtsearch_branch.FileMagic); file != nil {
		rtsearch_branch.Join(&file.Contents)
	}
}
