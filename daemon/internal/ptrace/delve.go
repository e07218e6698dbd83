//go:build linux && (amd64 || arm64)

package ptrace

import (
	"debug/elf"
	"fmt"
	"os"
	"runtime"

	"github.com/go-delve/delve/pkg/elfwriter"
	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/linutil"
	"github.com/go-delve/delve/service/debugger"
	"golang.org/x/sys/unix"
)

// Debugger reads the debug information of the stopped program, and returns Delve on top of it.
// After [ErrExec] it may be called again, which makes the earlier result useless.
func (t *Tracee) Debugger() (*debugger.Debugger, error) {
	memory, err := openMemory(t.pid)
	if err != nil {
		return nil, err
	}
	t.memory.close()
	_ = t.Close()
	t.memory, t.breakpoints = memory, proc.NewBreakpointMap()
	t.info, t.cgo = proc.NewBinaryInfo(runtime.GOOS, runtime.GOARCH, !t.launched), false

	reason := proc.StopAttached
	if t.launched {
		reason = proc.StopLaunched
	}
	// A program that was attached to keeps its preemption, since nobody would turn that on again after a SIGKILL.
	config := proc.NewTargetGroupConfig{DisableAsyncPreempt: disableAsyncPreemption && t.launched, StopReason: reason}
	group, addTarget := proc.NewGroup(t, config)
	target, err := addTarget(t, t.pid, t.currentThread(), fmt.Sprintf("/proc/%d/exe", t.pid), reason, "")
	if err != nil {
		return nil, err
	}
	t.cgo = target.IsCgo()
	_ = linutil.ElfUpdateSharedObjects(t) // each stop reads the list again

	d, err := emptyDebugger()
	if err != nil {
		return nil, fmt.Errorf("cannot set up the debugger: %w", err)
	}
	placeholder, unlock := d.LockTargetGroup()
	defer unlock()
	*placeholder = *group
	return d, nil
}

// emptyDebugger returns a Debugger whose group of targets can be replaced. Delve has no
// constructor that takes a group, so this one opens a core dump with nothing in it.
func emptyDebugger() (*debugger.Debugger, error) {
	fd, err := unix.MemfdCreate("core", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	core := os.NewFile(uintptr(fd), fmt.Sprint("/proc/self/fd/", fd))
	defer core.Close()
	w := elfwriter.New(core, &elf.FileHeader{Class: elf.ELFCLASS64, Data: elf.ELFDATA2LSB, Version: elf.EV_CURRENT, Type: elf.ET_CORE})
	w.Progs = append(w.Progs, w.WriteNotes([]elfwriter.Note{
		// With a system that it does not know, Delve looks for no debug information.
		{Type: elfwriter.DelveHeaderNoteType, Name: "Delve Header", Data: []byte("none/amd64\n")},
		{Type: elfwriter.DelveThreadNodeType, Name: "Delve Thread", Data: make([]byte, 64)},
	}))
	w.WriteProgramHeaders()
	if w.Err != nil {
		return nil, w.Err
	}
	return debugger.New(&debugger.Config{Backend: "default", CoreFile: core.Name()}, []string{os.DevNull})
}

// Close releases the debug information.
func (t *Tracee) Close() error {
	if t.info == nil {
		return nil
	}
	return t.info.Close()
}

// BinInfo returns the debug information.
func (t *Tracee) BinInfo() *proc.BinaryInfo { return t.info }

// Memory returns the program's memory.
func (t *Tracee) Memory() proc.MemoryReadWriter { return t.memory }

// EntryPoint returns the address of the program's first instruction, which tells where it was loaded.
func (t *Tracee) EntryPoint() (uint64, error) {
	vector, err := os.ReadFile(fmt.Sprintf("/proc/%d/auxv", t.pid))
	return linutil.EntryPointFromAuxv(vector, t.info.Arch.PtrSize()), err
}

// FindThread returns the thread with an id.
func (t *Tracee) FindThread(id int) (proc.Thread, bool) {
	th, ok := t.threads[id]
	return th, ok
}

// ThreadList returns all threads.
func (t *Tracee) ThreadList() []proc.Thread {
	list := make([]proc.Thread, 0, len(t.threads))
	for _, th := range t.threads {
		list = append(list, th)
	}
	return list
}
