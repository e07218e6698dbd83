package debuggee

import (
	"errors"
	"time"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/windows"

	"github.com/rtsearch/rtsearch/internal/job"
)

// errThreadExited says that a stopped thread has gone, which happens when its program is ending.
var errThreadExited = errors.New("the thread has exited")

// Poll checks whether the stopped program has been killed, and if so returns a [proc.ErrProcessExited].
// A program that has been killed does not go away until its debugger has continued its last events.
func (d *Debuggee) Poll() error {
	return d.do(func() error {
		if !d.wasKilled() {
			return nil
		}
		return d.reap()
	})
}

// wasKilled reports whether the program has been given its exit code.
func (d *Debuggee) wasKilled() bool {
	var code uint32
	err := windows.GetExitCodeProcess(d.memory.process, &code)
	return err == nil && windows.NTStatus(code) != windows.STATUS_PENDING
}

// reapIfKilled returns a [proc.ErrProcessExited] if err came about because the program
// is ending. Otherwise it returns err, which may be nil.
func (d *Debuggee) reapIfKilled(err error) error {
	if valid, cause := d.Valid(); !valid {
		return cause
	}
	if errors.Is(err, errThreadExited) || err != nil && d.wasKilled() {
		return d.reap()
	}
	return err
}

// Detach ends the debugging of a stopped program. It kills a program that was launched, and
// lets a program that was attached to run on. It ignores the pid and the kill flag that Delve passes.
func (d *Debuggee) Detach(int, bool) error { return d.do(d.killOrRelease) }

// Abandon does what [Debuggee.Detach] does, but works while the program
// runs, and makes any method that is waiting for the program return.
func (d *Debuggee) Abandon() {
	d.abandonOnce.Do(func() { close(d.abandoned) })
	<-d.done
}

// killOrRelease kills a program that was launched, with its descendants. It releases a program that was attached to.
func (d *Debuggee) killOrRelease() error {
	defer d.end(proc.ErrProcessDetached) //nolint:errcheck // It only returns the cause.
	switch {
	case d.pid == 0: // The program failed to start.
		return nil
	case !d.launched:
		return d.release()
	}
	descendants := d.job
	d.job = nil
	defer descendants.Close()
	_ = windows.TerminateProcess(d.memory.process, job.KilledCode) // This fails if the program is ending already.
	_ = d.reap()
	return nil
}

// release removes the patches, and lets the program run on with no debugger.
func (d *Debuggee) release() error {
	unpatchErr := d.unpatchAll()
	// A thread whose event is still waiting has to be moved back to the instruction that its patch had covered.
	var err error
	for err == nil {
		err = d.nextEvent(0)
	}
	if !errors.Is(err, errNoEvent) {
		return err
	}
	return errors.Join(unpatchErr, check(debugActiveProcessStop.Call(uintptr(d.pid))))
}

// reapTimeout limits each wait for a killed program, because a thread can be stuck in the kernel.
const reapTimeout = 5 * time.Second

// reap continues the last events of a killed program, ends debugging, and returns a [proc.ErrProcessExited].
func (d *Debuggee) reap() error {
	for d.nextEvent(reapTimeout) == nil {
	}
	return d.end(proc.ErrProcessExited{Pid: d.pid, Status: job.KilledCode})
}

// finishExit lets a program end whose last event is held, ends debugging, and returns a [proc.ErrProcessExited].
// It waits until the program has closed its files and ports, which the next program may need.
func (d *Debuggee) finishExit(code int) error {
	d.continueHeld()
	_, _ = windows.WaitForSingleObject(d.memory.process, uint32(reapTimeout.Milliseconds()))
	return d.end(proc.ErrProcessExited{Pid: d.pid, Status: code})
}

// end records why debugging has ended, which makes the debugger's thread exit after
// its current operation. The first cause to be recorded stays, and end returns that cause.
func (d *Debuggee) end(cause error) error {
	d.job.Release() // The descendants of a program that has ended by itself run on, as in a plain run.
	d.endCause.CompareAndSwap(nil, &cause)
	return *d.endCause.Load()
}
