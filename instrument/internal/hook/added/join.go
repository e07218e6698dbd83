//go:build ignore

// This file is added to the runtime on Linux and macOS. The runtime is initialised
// apart from all other packages and before them, so their order stays as it was.

package runtime

import rtsearch_agent "runtime.rtsearch/agent"

func init() {
	if isSecureMode() || len(argslice) == 0 {
		return
	}
	if ledger := rtsearch_map[rtsearch_agent.Ledger](rtsearch_agent.LedgerVariable, rtsearch_agent.LedgerMagic); ledger != nil {
		rtsearch_culprit = rtsearch_agent.JoinLedger(&ledger.Contents)
	}
	if logbook := rtsearch_map[rtsearch_agent.Logbook](rtsearch_agent.LogbookVariable, rtsearch_agent.LogbookMagic); logbook != nil {
		rtsearch_agent.JoinLogbook(&logbook.Contents)
	}
	if arena := rtsearch_map[rtsearch_agent.Arena](rtsearch_agent.TraceVariable, rtsearch_agent.ArenaMagic); arena != nil {
		rtsearch_agent.Join(arena, argslice[0], rtsearch_nap)
	}
}

// rtsearch_nap waits without a timer, which the runtime does not have yet while it is initialised.
func rtsearch_nap() { usleep(500) }
