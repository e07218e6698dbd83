//go:build linux && (amd64 || arm64) && !debugserver

package process

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/daemon/internal/ptrace"
)

// keepsJournal says whether an attached program can undo the changes of a debugger that has died.
const keepsJournal = true

// A journal writes the [agent.PatchJournal] in the memory of an attached program. If this process is
// killed, the program uses those notes to undo the debugger's changes. A patch is a breakpoint
// instruction that has been written over the program's code.
type journal struct {
	memory     proc.MemoryReadWriter
	address    uint64          // the address of the program's variable agent.Journal
	numPatches uint64          // a copy of that variable's Len
	recorded   map[uint64]bool // the addresses of the patches in that variable
}

// The offsets of the fields of [agent.PatchJournal].
const (
	watcherOffset  = unsafe.Offsetof(agent.Journal.Watcher)
	stepMaskOffset = unsafe.Offsetof(agent.Journal.StepMask)
	maskOffset     = unsafe.Offsetof(agent.Journal.Mask)
	lenOffset      = unsafe.Offsetof(agent.Journal.Len)
	patchesOffset  = unsafe.Offsetof(agent.Journal.Patches)
)

// startJournal makes the backend note each later change to the program in the program's own memory.
// It also removes any breakpoints that an earlier debugger has left behind.
func (p *Process) startJournal() error {
	target, unlock := p.Lock()
	defer unlock()
	scope := proc.FrameToScope(target, target.Memory(), nil, 0, proc.Stackframe{})
	variable, err := scope.EvalExpression(fmt.Sprintf("&%q.Journal", agent.ImportPath), proc.LoadConfig{})
	if err != nil {
		return fmt.Errorf("process %d could not outlive its debugger: %w", p.pid, err)
	}
	j := &journal{memory: target.Memory(), address: variable.Children[0].Addr, recorded: make(map[uint64]bool)}
	var watcherPid int
	if p.watcher != nil {
		watcherPid = p.watcher.shell.Process.Pid
	}
	p.backend.(*ptrace.Tracee).SetJournal(j)
	undoErr := j.undoOldPatches(target.BinInfo())
	watcherErr := j.write(watcherOffset, uint64(watcherPid))
	maskErr := j.write(stepMaskOffset, ptrace.StepMask)
	return errors.Join(undoErr, watcherErr, maskErr)
}

// undoOldPatches reads the patches that earlier debuggers have recorded, and restores the original
// code wherever a breakpoint instruction is still in place.
func (j *journal) undoOldPatches(info *proc.BinaryInfo) error {
	if err := j.read(lenOffset, &j.numPatches); err != nil {
		return err
	}
	patches := make([]agent.Patch, min(j.numPatches, agent.MaxPatches))
	if err := j.read(patchesOffset, patches); err != nil {
		return err
	}
	breakpoint := info.Arch.BreakpointInstruction()
	code := make([]byte, len(breakpoint))
	for _, patch := range patches {
		j.recorded[patch.Address] = true
		if info.PCToFunc(patch.Address) == nil { // The patch's library has been unloaded.
			continue
		}
		if _, err := j.memory.ReadMemory(code, patch.Address); err != nil {
			return err
		}
		if !bytes.Equal(code, breakpoint) {
			continue
		}
		if _, err := j.memory.WriteMemory(patch.Address, patch.Original[:len(breakpoint)]); err != nil {
			return err
		}
	}
	return nil
}

// RecordPatch implements [ptrace.Journal].
func (j *journal) RecordPatch(address uint64, original []byte) error {
	if j.recorded[address] {
		return nil
	}
	if j.numPatches >= agent.MaxPatches {
		return fmt.Errorf("the program has had breakpoints at %d places, and has no room to note another", j.numPatches)
	}
	patch := agent.Patch{Address: address}
	copy(patch.Original[:], original)
	if err := j.write(patchesOffset+uintptr(j.numPatches)*unsafe.Sizeof(patch), patch); err != nil {
		return err
	}
	j.numPatches++
	j.recorded[address] = true
	return j.write(lenOffset, j.numPatches)
}

// RecordMask implements [ptrace.Journal].
func (j *journal) RecordMask(original uint64) error { return j.write(maskOffset, original) }

// read decodes the data at an offset in the program's journal into value, which is a pointer or a slice.
func (j *journal) read(offset uintptr, value any) error {
	data := make([]byte, binary.Size(value))
	if _, err := j.memory.ReadMemory(data, j.address+uint64(offset)); err != nil {
		return err
	}
	_, err := binary.Decode(data, binary.NativeEndian, value)
	return err
}

// write stores value at an offset in the program's journal.
func (j *journal) write(offset uintptr, value any) error {
	data, err := binary.Append(nil, binary.NativeEndian, value)
	if err != nil {
		return err
	}
	_, err = j.memory.WriteMemory(j.address+uint64(offset), data)
	return err
}
