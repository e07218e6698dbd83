package suite

import (
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/rtsearch/rtsearch/agent"
)

// A watchdog tells a test that hangs from one that is slow, when nothing is known of its usual time.
//
// Tests make progress when one begins or ends, or reaches a statement for the first time. With no progress,
// they hang once they have been idle for the limit, beyond any sleep or timer that a test itself has set.
// Tests that keep the processor busy, or keep writing, have [BusyFactor] times the limit.
// Work counts by the processor's time, so a loaded machine does not make a test hang.
type watchdog struct {
	limit time.Duration
	last  activity // at the latest sample

	// These start again at any progress.
	stalled, idle, busy time.Duration
}

// BusyFactor is how many times its [Trial.Timeout] a patient run may work with no progress.
const BusyFactor = 2

// longestStall ends any wait for progress. It is the default of go test's -timeout.
const longestStall = 10 * time.Minute

// An activity is what a test process has done so far.
type activity struct {
	at       time.Time
	progress uint64        // changes with any progress
	sleep    time.Duration // the longest that a running test has last set out to wait
	cpu      time.Duration // of the process and its children
	output   int64         // in bytes
}

// hangs takes the next sample, and reports whether the tests hang.
func (w *watchdog) hangs(now activity) bool {
	const idleShare = 20 // a loop that polls takes less than one part in so many of a processor
	last := w.last
	w.last = now
	if last.at.IsZero() || now.progress != last.progress {
		w.stalled, w.idle, w.busy = 0, 0, 0
		return false
	}
	elapsed, worked := now.at.Sub(last.at), now.cpu-last.cpu
	w.stalled += elapsed
	switch {
	case now.output != last.output:
		w.idle, w.busy = 0, w.busy+elapsed
	case worked > elapsed/idleShare:
		w.idle, w.busy = 0, w.busy+min(worked, elapsed)
	default:
		w.idle += elapsed
	}
	return w.idle-now.sleep > w.limit || (w.busy-now.sleep)/BusyFactor > w.limit || w.stalled-now.sleep > max(longestStall, w.limit)
}

// readActivity returns the part of an activity that the ledger holds.
func readActivity(ledger *agent.Ledger) activity {
	now := activity{at: time.Now(), progress: atomic.LoadUint64(&ledger.Changes) << 32}
	running := false
	for i := min(atomic.LoadUint64(&ledger.LastTest), agent.MaxTests-1); ; i-- {
		// The first entry stands for the code outside the tests, which waits only if no test runs.
		if t := &ledger.Tests[i]; t.Phase == agent.TestRunning || i == 0 && !running {
			running = true
			for _, word := range agent.Entries[byte](ledger, t.Reached) {
				now.progress += uint64(bits.OnesCount8(word))
			}
			if sleep := time.Duration(t.Sleep); sleep <= longestStall {
				now.sleep = max(now.sleep, sleep)
			}
		}
		if i == 0 {
			return now
		}
	}
}
