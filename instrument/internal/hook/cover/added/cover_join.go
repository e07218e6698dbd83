//go:build ignore

// This file is added to the runtime, in a build that records tests.
// If the environment names a coverage file, the program records its tests there.

package runtime

import rtsearch_cover "runtime.rtsearch/agent/cover"

func init() {
	if file := rtsearch_map[rtsearch_cover.File](rtsearch_cover.FileVariable, rtsearch_cover.FileMagic); file != nil {
		rtsearch_culprit = rtsearch_cover.Join(&file.Contents)
	}
}
