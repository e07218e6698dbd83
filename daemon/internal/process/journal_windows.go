package process

import "github.com/go-delve/delve/pkg/proc"

// A windowsJournal also keeps the flags that a hook adds to the runtime on Windows.
type windowsJournal struct {
	*journal
	suspendedFlag uint64 // its address
}

// connectJournal gives the backend the journal, and tells the program to watch for the end of its debugger.
func (p *Process) connectJournal(target *proc.Target, j *journal) error {
	attachedFlag, err := variableAddress(target, "runtime", "rtsearch_debugger.attached")
	if err != nil {
		return err
	}
	suspendedFlag, err := variableAddress(target, "runtime", "rtsearch_debugger.suspended")
	if err != nil {
		return err
	}
	p.backend.(windowsBackend).SetJournal(windowsJournal{j, suspendedFlag})
	return writeFlag(j.memory, attachedFlag, true)
}

// RecordSuspension notes whether the program has threads that the debugger has suspended.
func (j windowsJournal) RecordSuspension(suspended bool) error {
	return writeFlag(j.memory, j.suspendedFlag, suspended)
}

// writeFlag writes a bool, or an integer that is only ever 0 or 1.
func writeFlag(memory proc.MemoryReadWriter, address uint64, on bool) error {
	data := []byte{0}
	if on {
		data[0] = 1
	}
	_, err := memory.WriteMemory(address, data)
	return err
}
