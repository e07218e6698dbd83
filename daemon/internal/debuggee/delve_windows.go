package debuggee

import (
	"maps"
	"runtime"
	"slices"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
)

// Debugger reads the debug information of the stopped program, and returns a Delve Debugger that uses d as its backend.
func (d *Debuggee) Debugger() (*debugger.Debugger, error) {
	d.binaryInfo = proc.NewBinaryInfo(runtime.GOOS, runtime.GOARCH, !d.launched)
	reason := proc.StopAttached
	if d.launched {
		reason = proc.StopLaunched
	}
	// To preempt a goroutine, the runtime reads and writes the registers of its thread, which can undo what a debugger
	// has just done to them. In a program that was attached to, a hook holds preemption off for as long as there is a debugger.
	config := proc.NewTargetGroupConfig{DisableAsyncPreempt: d.launched, StopReason: reason}
	group, addTarget := proc.NewGroup(d, config)
	target, err := addTarget(d, d.pid, d.currentThread(), d.executable, reason, "")
	if err != nil {
		return nil, err
	}
	d.usesCgo = target.IsCgo()
	// Delve has read all that it needs, but keeps the executable open. A new build could then not move that file aside.
	_ = d.binaryInfo.Close()
	return debugger.OfGroup(group)
}

// Close releases the debug information and the process, once debugging has ended. It may be called more than once.
func (d *Debuggee) Close() error {
	d.memory.close()
	if d.binaryInfo == nil {
		return nil
	}
	_ = d.binaryInfo.Close() // This fails unless Debugger has failed to read the executable.
	return nil
}

// BinInfo returns the debug information.
func (d *Debuggee) BinInfo() *proc.BinaryInfo { return d.binaryInfo }

// Memory returns the program's memory.
func (d *Debuggee) Memory() proc.MemoryReadWriter { return &d.memory }

// EntryPoint returns the address at which the executable was loaded, which is what Delve means by that on Windows.
func (d *Debuggee) EntryPoint() (uint64, error) { return d.imageBase, nil }

// FindThread returns the thread with the given id.
func (d *Debuggee) FindThread(id int) (proc.Thread, bool) {
	th, ok := d.threads[id]
	return th, ok
}

// ThreadList returns the threads whose registers are known, in the order of their ids.
func (d *Debuggee) ThreadList() []proc.Thread {
	var list []proc.Thread
	for _, id := range slices.Sorted(maps.Keys(d.threads)) {
		if th := d.threads[id]; th.regs != nil {
			list = append(list, th)
		}
	}
	return list
}
