package debuggee

import (
	"bytes"
	"errors"

	"golang.org/x/sys/windows"
)

// StepInstruction runs one instruction of the thread with the given id.
func (d *Debuggee) StepInstruction(tid int) error {
	return d.do(func() error { return d.reapIfKilled(d.step(d.threads[tid])) })
}

// step runs a thread's next instruction, even if a patch covers it. All other threads stay where they are.
// If the instruction faults, the thread gets that exception when the program resumes.
func (d *Debuggee) step(th *thread) error {
	if th == nil || th.regs == nil {
		return errThreadExited
	}
	pc := th.regs.pc()
	// A match stops in the agent's trap function, which is a single return instruction.
	// Emulating that instruction saves suspending and resuming every other thread for each match.
	if bytes.Equal(d.patches[pc], returnInstruction) {
		if err := th.regs.emulateReturn(&d.memory); err != nil {
			return err
		}
		return th.storeRegisters()
	}

	th.regs.SetTrap(true)
	if err := errors.Join(th.storeRegisters(), d.unpatch(pc)); err != nil {
		return err
	}
	if err := d.runAlone(th); err != nil {
		return err
	}
	if err := th.loadRegisters(); err != nil {
		return err
	}
	th.regs.SetTrap(false)
	return errors.Join(th.storeRegisters(), d.patchAll())
}

// runAlone suspends all other threads, and runs one thread until its next exception. It leaves that event held.
func (d *Debuggee) runAlone(th *thread) error {
	if err := d.recordSuspension(true); err != nil {
		return err
	}
	suspended := make(map[*thread]bool)
	// The program itself may have suspended the thread, as its profiler does, and cannot resume it meanwhile.
	ownSuspensions := th.resumeFully()
	defer func() {
		if valid, _ := d.Valid(); !valid {
			return
		}
		for range ownSuspensions {
			th.suspend()
		}
		for _, other := range d.threads {
			if suspended[other] {
				_, _ = windows.ResumeThread(other.handle)
			}
		}
		_ = d.recordSuspension(false) // A program that cannot be written to is gone.
	}()

	for {
		for _, other := range d.threads { // An event may have added a thread.
			if other != th && !suspended[other] {
				suspended[other] = other.suspend()
			}
		}
		if err := d.awaitEvent(); err != nil {
			return err
		}
		if d.threads[th.id] != th {
			return errThreadExited
		}
		if d.held.kind == exceptionEvent && int(d.held.tid) == th.id {
			return nil
		}
	}
}

func (d *Debuggee) recordSuspension(suspended bool) error {
	if d.journal == nil {
		return nil
	}
	return d.journal.RecordSuspension(suspended)
}
