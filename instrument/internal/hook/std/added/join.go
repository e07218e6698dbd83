//go:build ignore

// This file is added to the runtime on Linux and macOS. If the program runs under rtsearch trace, it
// connects the agent to the trace file. The runtime is initialised before all other packages and apart
// from them, so an init function here does not change the order in which they are initialised.

package runtime

import rtsearch_agent "runtime.rtsearch/agent"

func init() {
	if file := rtsearch_map[rtsearch_agent.TraceFile](rtsearch_agent.TraceVariable, rtsearch_agent.TraceFileMagic); file != nil {
		rtsearch_agent.JoinTrace(file, argslice[0], rtsearch_sleepBriefly)
	}
}

// rtsearch_sleepBriefly waits without a timer, because timers do not work yet while the runtime is initialised.
func rtsearch_sleepBriefly() { usleep(500) }
