//go:build ignore

// This file is added to the runtime on Linux and macOS. It joins a trace. The runtime is
// initialised apart from all other packages and before them, so their order stays as it was.

package runtime

import rtsearch_agent "runtime.rtsearch/agent"

func init() {
	if file := rtsearch_map[rtsearch_agent.TraceFile](rtsearch_agent.TraceVariable, rtsearch_agent.TraceFileMagic); file != nil {
		rtsearch_agent.JoinTrace(file, argslice[0], rtsearch_nap)
	}
}

// rtsearch_nap waits without a timer, which the runtime does not have yet while it is initialised.
func rtsearch_nap() { usleep(500) }
