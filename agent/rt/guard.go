package rt

// A Guard keeps the program alive while the agent reads a text whose memory may be unreadable.
// A slice of a mapped file can be such a text, and the program need never read it itself.
//
//	g := rt.StartGuard()
//	defer g.End()
//	... read the text ...
//	g.Finished = true
type Guard struct {
	Finished bool    // the guarded code has not panicked
	Faults   *uint64 // if set, counts the panics that are recovered

	wasPanicOnFault bool // the goroutine's own setting, which End restores
}

// StartGuard turns each fault of the calling goroutine into a panic, until [Guard.End].
func StartGuard() Guard { return Guard{wasPanicOnFault: SetPanicOnFault(true)} }

// End recovers from a fault in the guarded code. It must be deferred directly.
// It leaves alone a panic of the program's own, which may be under way if the guarded code has finished.
func (g *Guard) End() {
	SetPanicOnFault(g.wasPanicOnFault)
	if g.Finished {
		return
	}
	fault := recover()
	if fault != nil && g.Faults != nil {
		AtomicAdd(g.Faults, 1)
	}
}
