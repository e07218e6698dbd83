//go:build linux && (amd64 || arm64)

package ptrace

import (
	"debug/elf"
	"fmt"
	"math/bits"
	"os"
	"runtime"

	"github.com/go-delve/delve/pkg/elfwriter"
	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/linutil"
	"github.com/go-delve/delve/service/debugger"
	"golang.org/x/sys/unix"
)

// Debugger reads the debug information of the stopped program, and returns a Delve Debugger
// that uses t as its backend. It may be called again after [ErrExec], and the earlier
// Debugger must not be used from then on.
func (t *Tracee) Debugger() (*debugger.Debugger, error) {
	memory, err := openMemory(t.pid)
	if err != nil {
		return nil, err
	}
	t.memory.close()
	_ = t.Close()
	t.memory = memory
	t.breakpoints = proc.NewBreakpointMap()
	t.usesCgo = false
	var path string // Given no path, Delve keeps the debug information that is loaded already.
	t.binaryInfo, t.infoSource = t.findInCache(), borrowed
	if t.binaryInfo == nil {
		path = t.executable()
		t.binaryInfo, t.infoSource = proc.NewBinaryInfo(runtime.GOOS, runtime.GOARCH, !t.launched), private
	}

	reason := proc.StopAttached
	if t.launched {
		reason = proc.StopLaunched
	}
	// A program that was attached to keeps asynchronous preemption, because nothing would
	// turn it on again if this process were killed.
	config := proc.NewTargetGroupConfig{DisableAsyncPreempt: disableAsyncPreemption && t.launched, StopReason: reason}
	group, addTarget := proc.NewGroup(t, config)
	target, err := addTarget(t, t.pid, t.currentThread(), path, reason, "")
	if err != nil {
		return nil, err
	}
	t.usesCgo = target.IsCgo()
	if functions := t.binaryInfo.LookupFunc()["runtime.breakpoint"]; len(functions) > 0 {
		t.breakpointFunction = *functions[0]
	}
	t.updateLibraries()
	t.addToCache()

	d, err := emptyDebugger()
	if err != nil {
		return nil, fmt.Errorf("cannot set up the debugger: %w", err)
	}
	placeholder, unlock := d.LockTargetGroup()
	defer unlock()
	*placeholder = *group
	return d, nil
}

// executable returns a path that opens the program's binary.
func (t *Tracee) executable() string { return fmt.Sprintf("/proc/%d/exe", t.pid) }

// updateLibraries adds the program's new shared libraries to its debug information. That can fail
// while the dynamic linker is changing its list of libraries, but each stop reads the list again.
func (t *Tracee) updateLibraries() {
	// Each process has its libraries at other addresses, so borrowed information cannot describe them.
	if t.infoSource != borrowed {
		_ = linutil.ElfUpdateSharedObjects(t)
	}
}

// emptyDebugger returns a Debugger whose target group the caller can overwrite. Delve has no
// constructor that takes a target group, so this function has Delve open an empty core dump.
func emptyDebugger() (*debugger.Debugger, error) {
	fd, err := unix.MemfdCreate("core", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	core := os.NewFile(uintptr(fd), fmt.Sprint("/proc/self/fd/", fd))
	defer core.Close()
	w := elfwriter.New(core, &elf.FileHeader{Class: elf.ELFCLASS64, Data: elf.ELFDATA2LSB, Version: elf.EV_CURRENT, Type: elf.ET_CORE})
	w.Progs = append(w.Progs, w.WriteNotes([]elfwriter.Note{
		// Delve does not look for debug information if it does not know the operating system.
		{Type: elfwriter.DelveHeaderNoteType, Name: "Delve Header", Data: []byte("none/amd64\n")},
		{Type: elfwriter.DelveThreadNodeType, Name: "Delve Thread", Data: make([]byte, 64)},
	}))
	w.WriteProgramHeaders()
	if w.Err != nil {
		return nil, w.Err
	}
	return debugger.New(&debugger.Config{Backend: "default", CoreFile: core.Name()}, []string{os.DevNull})
}

// Close releases the debug information, unless a [DebugInfoCache] has it.
func (t *Tracee) Close() error {
	if t.binaryInfo == nil || t.infoSource != private {
		return nil
	}
	return t.binaryInfo.Close()
}

// BinInfo returns the debug information.
func (t *Tracee) BinInfo() *proc.BinaryInfo { return t.binaryInfo }

// Memory returns the program's memory.
func (t *Tracee) Memory() proc.MemoryReadWriter { return t.memory }

// EntryPoint returns the address of the program's first instruction. Delve works out from
// that address where the binary was loaded.
func (t *Tracee) EntryPoint() (uint64, error) {
	auxv, err := os.ReadFile(fmt.Sprintf("/proc/%d/auxv", t.pid))
	return linutil.EntryPointFromAuxv(auxv, bits.UintSize/8), err
}

// FindThread returns the thread with the given id.
func (t *Tracee) FindThread(id int) (proc.Thread, bool) {
	th, ok := t.threads[id]
	return th, ok
}

// ThreadList returns all threads, in no particular order.
func (t *Tracee) ThreadList() []proc.Thread {
	list := make([]proc.Thread, 0, len(t.threads))
	for _, th := range t.threads {
		list = append(list, th)
	}
	return list
}
