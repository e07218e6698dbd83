//go:build ignore

// This file is added to the runtime on Linux. Under a debugger each signal stops its thread until the
// debugger has passed the signal on, and the garbage collector sends several in each cycle to preempt goroutines.
// Nearly all of those goroutines would have yielded at their next call anyway, so the signal can wait for that.

package runtime

import rtsearch_agent "runtime.rtsearch/agent"

// An rtsearch_preemption notes when a thread was first asked to give up its goroutine.
type rtsearch_preemption struct {
	tick  uint32 // the schedtick of the thread's P, which tells that turn of the goroutine from a later one
	since int64
}

// rtsearch_delayPreemption reports whether a signal that is to preempt a thread should not be sent yet. To the
// runtime that looks like a signal which has come at an unsafe point, so it asks again while it needs the thread.
func rtsearch_delayPreemption(mp *m) bool {
	const delay = 50_000 // nanoseconds
	pp := mp.p.ptr()
	if pp == nil || !rtsearch_agent.Debugged() {
		return false
	}
	request, now := &mp.rtsearch_preemption, nanotime()
	if request.tick != pp.schedtick {
		request.tick, request.since = pp.schedtick, now
	}
	if now-request.since >= delay {
		return false
	}
	mp.preemptGen.Add(1)
	return true
}
