package debuggee

import (
	"errors"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/windows"
)

// A Journal is told of each change to the program before the change is made. It keeps
// what is needed to undo the change if this process is killed.
type Journal interface {
	// RecordPatch is called before a breakpoint instruction replaces the original code at address.
	RecordPatch(address uint64, original []byte) error
	// RecordSuspension is called with true before threads are suspended, and with false when they have been resumed.
	RecordSuspension(suspended bool) error
}

// SetJournal sets the journal for later changes.
func (d *Debuggee) SetJournal(journal Journal) { d.journal = journal }

// CatchBreakpointCalls sets whether a call of runtime.Breakpoint stops the program. If it
// does not, the program gets the exception, as it would with no debugger.
func (d *Debuggee) CatchBreakpointCalls(on bool) { d.catchBreakpointCalls = on }

// Breakpoints returns the map in which Delve keeps its breakpoints.
func (d *Debuggee) Breakpoints() *proc.BreakpointMap { return &d.breakpoints }

// WriteBreakpoint only reads the code that a new breakpoint will cover. The patch is
// written when the program resumes. Watchpoints are not supported.
func (d *Debuggee) WriteBreakpoint(bp *proc.Breakpoint) error {
	if bp.WatchType != 0 {
		return proc.ErrHWBreakUnsupported
	}
	bp.OriginalData = make([]byte, len(breakpointInstruction))
	_, err := d.memory.ReadMemory(bp.OriginalData, bp.Addr)
	return err
}

// EraseBreakpoint restores the code under a breakpoint.
func (d *Debuggee) EraseBreakpoint(bp *proc.Breakpoint) error {
	return d.do(func() error { return d.unpatch(bp.Addr) })
}

// patchAll writes a patch for each breakpoint that does not have one yet.
func (d *Debuggee) patchAll() error {
	for address, breakpoint := range d.breakpoints.M {
		if d.patches[address] != nil {
			continue
		}
		if d.journal != nil {
			if err := d.journal.RecordPatch(address, breakpoint.OriginalData); err != nil {
				return err
			}
		}
		if _, err := d.memory.WriteMemory(address, breakpointInstruction); err != nil {
			return err
		}
		d.patches[address] = breakpoint.OriginalData
	}
	return nil
}

// unpatch restores the original code at address. It does nothing if there is no patch.
func (d *Debuggee) unpatch(address uint64) error {
	original := d.patches[address]
	if original == nil {
		return nil
	}
	d.patches[address] = nil
	_, err := d.memory.WriteMemory(address, original)
	return err
}

func (d *Debuggee) unpatchAll() (err error) {
	for address := range d.patches {
		err = errors.Join(err, d.unpatch(address))
	}
	return err
}

// claimBreakpoint reports whether the breakpoint instruction of an event is meant for the debugger rather than the program.
// Unless that is a break-in, it moves the thread back to the instruction, which the thread will execute again if it is simply resumed.
func (d *Debuggee) claimBreakpoint(e *event, address uint64) bool {
	// Windows reports one event at a time, so a patch may have been removed while the event was waiting.
	patch, wasPatched := d.patches[address]
	if !wasPatched {
		if !d.inExecutable(address) {
			e.isBreakIn = true
			return true
		}
		// A patch that a killed debugger has left goes to the program too, which removes it.
		if !d.catchBreakpointCalls || d.functionAt(address) != "runtime.breakpoint" {
			return false
		}
	}
	th := d.threads[int(e.tid)]
	if th == nil || th.loadRegisters() != nil { // The thread has been killed, and its exit is among the next events.
		return true
	}
	th.regs.SetPC(address)
	err := th.storeRegisters()
	th.trapped = err == nil && (patch != nil || !wasPatched)
	return true
}

// inExecutable reports whether an address is in the executable, rather than in a DLL. It needs no debug information.
func (d *Debuggee) inExecutable(address uint64) bool {
	var region windows.MemoryBasicInformation
	err := windows.VirtualQueryEx(d.memory.process, uintptr(address), &region, unsafe.Sizeof(region))
	return err == nil && uint64(region.AllocationBase) == d.imageBase
}

// functionAt returns the name of the executable's function at an address, or "" if there is none.
func (d *Debuggee) functionAt(address uint64) string {
	if d.binaryInfo == nil {
		return ""
	}
	if function := d.binaryInfo.PCToFunc(address); function != nil {
		return function.Name
	}
	return ""
}
