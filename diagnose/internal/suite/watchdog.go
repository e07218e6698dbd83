package suite

import (
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/rtsearch/rtsearch/agent/cover"
)

// A watchdog tells a test that hangs from one that is slow, when nothing is known of the test's usual duration.
//
// Tests make progress when one of them begins or ends, or reaches a statement for the first time. With no
// progress, they hang once they have been idle for the limit, beyond any sleep or timer that a test itself has
// set. Tests that keep the processor busy, or keep writing output, get [BusyFactor] times the limit. Work is
// counted in processor time, so a loaded machine does not make a test seem to hang.
type watchdog struct {
	limit time.Duration
	last  activity // the latest sample

	// Any progress sets these times back to zero.
	stalled time.Duration // all time with no progress
	busy    time.Duration // the time spent computing or writing
	idle    time.Duration // the time since the tests last computed or wrote
}

// BusyFactor is how many times their [RunOptions.Timeout] tests may work with no progress,
// under [RunOptions.AllowSlow].
const BusyFactor = 2

// longestStall is how long tests may go with no progress whatever they do, unless the limit is longer.
// It is also the longest sleep that is allowed for. It is the default of go test's -timeout.
const longestStall = 10 * time.Minute

// An activity is a sample of what a test process has done so far.
type activity struct {
	at       time.Time
	progress uint64        // a number that changes with any progress
	sleep    time.Duration // the longest among the latest sleeps or timers of the running tests
	cpu      time.Duration // the processor time of the process and its descendants
	output   int64         // the bytes of output
}

// hangs takes the next sample, and reports whether the tests hang.
func (w *watchdog) hangs(now activity) bool {
	const idleShare = 20 // a loop that only polls takes less than a twentieth of a processor
	last := w.last
	w.last = now
	if last.at.IsZero() || now.progress != last.progress {
		w.stalled, w.idle, w.busy = 0, 0, 0
		return false
	}
	elapsed := now.at.Sub(last.at)
	worked := now.cpu - last.cpu
	w.stalled += elapsed
	switch {
	case now.output != last.output:
		w.idle = 0
		w.busy += elapsed
	case worked > elapsed/idleShare:
		w.idle = 0
		w.busy += min(worked, elapsed)
	default:
		w.idle += elapsed
	}
	return w.idle-now.sleep > w.limit ||
		(w.busy-now.sleep)/BusyFactor > w.limit ||
		w.stalled-now.sleep > max(longestStall, w.limit)
}

// readActivity returns a sample with the fields that the coverage file can fill in: all but cpu and output.
func readActivity(coverage *cover.File) activity {
	now := activity{at: time.Now(), progress: atomic.LoadUint64(&coverage.Changes) << 32}
	add := func(t *cover.Test) {
		for _, mask := range cover.Slice[byte](coverage, t.Reached) {
			now.progress += uint64(bits.OnesCount8(mask))
		}
		if sleep := time.Duration(t.Sleep); sleep <= longestStall {
			now.sleep = max(now.sleep, sleep)
		}
	}
	running := false
	for i := min(atomic.LoadUint64(&coverage.LastTest), cover.MaxTests-1); i > 0; i-- {
		if t := &coverage.Tests[i]; t.Phase == cover.TestRunning {
			running = true
			add(t)
		}
	}
	// The first entry stands for the code outside the tests, which matters only if no test is running.
	if !running {
		add(&coverage.Tests[0])
	}
	return now
}
