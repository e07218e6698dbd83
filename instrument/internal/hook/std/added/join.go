//go:build ignore

// This file is added to the runtime. It lets the agent map a trace file, and connects
// it to the one that rtsearch trace has started the program with.
//
// The runtime is initialised before all other packages and apart from them,
// so an init function here does not change the order in which they are initialised.

package runtime

import (
	rtsearch_agent "runtime.rtsearch/agent"
	rtsearch_rt "runtime.rtsearch/agent/rt"
)

func init() {
	args := rtsearch_arguments()
	if len(args) == 0 {
		return
	}
	rtsearch_agent.System = rtsearch_agent.TraceSystem{
		Name: args[0], Nap: rtsearch_sleepBriefly, Map: rtsearch_mapTrace, Release: rtsearch_release[rtsearch_agent.TraceFile],
	}
	if file := rtsearch_map[rtsearch_agent.TraceFile](rtsearch_agent.TraceVariable, rtsearch_agent.TraceFileMagic); file != nil {
		rtsearch_agent.JoinTrace(file)
	}
}

func rtsearch_mapTrace(path string) *rtsearch_rt.MappedFile[rtsearch_agent.TraceFile] {
	return rtsearch_mapPath[rtsearch_agent.TraceFile](path, rtsearch_agent.TraceFileMagic)
}

// rtsearch_sleepBriefly waits without a timer, because timers do not work yet while the runtime is initialised.
func rtsearch_sleepBriefly() { usleep(500) }
