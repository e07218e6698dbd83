package debuggee

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/go-delve/delve/pkg/proc"
)

// RequestManualStop has nothing to do. Delve has recorded the request in the context, where [Debuggee.ContinueOnce] looks for it.
func (*Debuggee) RequestManualStop(*proc.ContinueOnceContext) error { return nil }

// Share gives the Debuggee a lock, which the caller of [Debuggee.ContinueOnce] must hold from now on.
// That method releases the lock while the program runs, so that several programs can run at once.
func (d *Debuggee) Share(lock sync.Locker) { d.shared = lock }

// ContinueOnce runs the program until a thread reaches a breakpoint, or a stop is requested.
// It returns one of the threads, preferring a thread at a breakpoint.
func (d *Debuggee) ContinueOnce(ctx *proc.ContinueOnceContext) (proc.Thread, proc.StopReason, error) {
	if d.shared != nil {
		d.shared.Unlock()
		defer d.shared.Lock()
	}
	err := d.do(func() error {
		err := d.leaveBreakpoints()
		if ctx.ResumeChan != nil {
			close(ctx.ResumeChan)
			ctx.ResumeChan = nil
		}
		if err == nil {
			err = d.runUntilTrap(ctx)
		}
		return d.reapIfKilled(err)
	})
	if err != nil {
		return nil, proc.StopUnknown, err
	}
	return d.currentThread(), proc.StopUnknown, nil
}

// leaveBreakpoints writes the patches of new breakpoints, and steps each thread that is at a breakpoint past it.
func (d *Debuggee) leaveBreakpoints() error {
	if err := d.patchAll(); err != nil {
		return err
	}
	for _, th := range d.threads {
		if th.breakpoint.Breakpoint != nil && d.patches[th.regs.pc()] != nil {
			if err := d.step(th); err != nil {
				return err
			}
		}
	}
	for _, th := range d.threads {
		th.trapped = false
		th.breakpoint.Clear()
	}
	return nil
}

// runUntilTrap handles events until a thread is trapped, or a stop is requested.
//
// Any exception will do for a requested stop. A break-in starts a thread in the program, so it is asked for only if no exception has come.
func (d *Debuggee) runUntilTrap(ctx *proc.ContinueOnceContext) error {
	for breakingIn := false; ; {
		requested := ctx.GetManualStopRequested()
		if requested && d.held != nil && d.held.kind == exceptionEvent {
			d.loadRegisters()
			return nil
		}
		if requested && !breakingIn {
			breakingIn = check(debugBreakProcess.Call(uintptr(d.memory.process))) == nil // It fails if the program is ending.
		}
		err := d.pollEvent()
		if errors.Is(err, errNoEvent) {
			continue
		}
		if err != nil {
			return err
		}
		if th := d.threads[int(d.held.tid)]; th != nil && th.trapped {
			return d.collectTraps(th)
		}
	}
}

// collectTraps completes a stop at which one thread is known to be trapped. Other threads may have
// executed a patch at the same time. Their events wait behind the one that is held.
func (d *Debuggee) collectTraps(first *thread) error {
	d.loadRegisters()
	isPastPatch := func(th *thread) bool {
		return !th.trapped && th.regs != nil && d.patches[th.regs.pc()-uint64(len(breakpointInstruction))] != nil
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(d.threads)), isPastPatch) {
		// The first thread only executes its breakpoint instruction again, and that event comes after theirs.
		if err := d.runAlone(first); err != nil {
			return err
		}
		d.loadRegisters()
	}
	for _, th := range d.threads {
		if !th.trapped || th.regs == nil {
			continue
		}
		th.breakpoint.Breakpoint = d.breakpoints.M[th.regs.pc()]
		if th.breakpoint.Breakpoint == nil { // Delve expects a thread to be past the instruction of runtime.Breakpoint.
			th.regs.SetPC(th.regs.pc() + uint64(len(breakpointInstruction)))
			if err := th.storeRegisters(); err != nil {
				return err
			}
		}
	}
	return nil
}

// loadRegisters loads the registers of all threads, which also waits until each has stopped. A thread that is exiting has none.
func (d *Debuggee) loadRegisters() {
	for _, th := range d.threads {
		_ = th.loadRegisters()
	}
}

// currentThread returns the trapped thread with the lowest id. If no thread is trapped, it returns the thread with the lowest id.
func (d *Debuggee) currentThread() proc.Thread {
	threads := d.ThreadList()
	if len(threads) == 0 {
		return nil
	}
	return threads[max(0, slices.IndexFunc(threads, proc.Thread.SoftExc))]
}
