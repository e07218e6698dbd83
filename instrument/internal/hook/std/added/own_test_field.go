//go:build ignore

// This file is added to the runtime in every build. It gives the agent the field of g that holds the goroutine's test.

package runtime

import rtsearch_rt "runtime.rtsearch/agent/rt"

// rtsearch_runningTest lets the declaration of g name the type with no import.
type rtsearch_runningTest = rtsearch_rt.Test

func rtsearch_ownTest() **rtsearch_rt.Test { return &getg().rtsearch_test }
