//go:build linux && (amd64 || arm64)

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

// A journal writes the [agent.PatchJournal] of an attached program.
type journal struct {
	memory   proc.MemoryReadWriter
	address  uint64
	len      uint64
	recorded map[uint64]bool // the addresses of the patches
}

// The offsets in the program's journal.
const (
	watcherOffset  = unsafe.Offsetof(agent.Journal.Watcher)
	stepMaskOffset = unsafe.Offsetof(agent.Journal.StepMask)
	maskOffset     = unsafe.Offsetof(agent.Journal.Mask)
	lenOffset      = unsafe.Offsetof(agent.Journal.Len)
	patchesOffset  = unsafe.Offsetof(agent.Journal.Patches)
)

// keepJournal has each change to the program noted in the program's own memory. It first
// removes the breakpoints that an earlier debugger has left, if the program has not done so.
func (p *Process) keepJournal() error {
	target, unlock := p.Lock()
	defer unlock()
	scope := proc.FrameToScope(target, target.Memory(), nil, 0, proc.Stackframe{})
	variable, err := scope.EvalExpression(fmt.Sprintf("&%q.Journal", agent.ImportPath), proc.LoadConfig{})
	if err != nil {
		return fmt.Errorf("process %d could not outlive its debugger: %w", p.pid, err)
	}
	j := &journal{memory: target.Memory(), address: variable.Children[0].Addr, recorded: make(map[uint64]bool)}
	var watcher int
	if p.watcher != nil {
		watcher = p.watcher.shell.Process.Pid
	}
	p.backend.(*ptrace.Tracee).SetJournal(j)
	return errors.Join(
		j.undoPatches(target.BinInfo()),
		j.write(watcherOffset, uint64(watcher)),
		j.write(stepMaskOffset, ptrace.StepMask),
	)
}

func (j *journal) undoPatches(info *proc.BinaryInfo) error {
	if err := j.read(lenOffset, &j.len); err != nil {
		return err
	}
	patches := make([]agent.Patch, min(j.len, agent.MaxPatches))
	if err := j.read(patchesOffset, patches); err != nil {
		return err
	}
	breakpoint := info.Arch.BreakpointInstruction()
	code := make([]byte, len(breakpoint))
	for _, patch := range patches {
		j.recorded[patch.Address] = true
		if info.PCToFunc(patch.Address) == nil { // its library has been unloaded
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
	if j.len >= agent.MaxPatches {
		return fmt.Errorf("the program has had breakpoints at %d places, and has no room to note another", j.len)
	}
	patch := agent.Patch{Address: address}
	copy(patch.Original[:], original)
	if err := j.write(patchesOffset+uintptr(j.len)*unsafe.Sizeof(patch), patch); err != nil {
		return err
	}
	j.len++
	j.recorded[address] = true
	return j.write(lenOffset, j.len)
}

// RecordMask implements [ptrace.Journal].
func (j *journal) RecordMask(original uint64) error { return j.write(maskOffset, original) }

func (j *journal) read(offset uintptr, value any) error {
	data := make([]byte, binary.Size(value))
	if _, err := j.memory.ReadMemory(data, j.address+uint64(offset)); err != nil {
		return err
	}
	_, err := binary.Decode(data, binary.NativeEndian, value)
	return err
}

func (j *journal) write(offset uintptr, value any) error {
	data, err := binary.Append(nil, binary.NativeEndian, value)
	if err == nil {
		_, err = j.memory.WriteMemory(j.address+uint64(offset), data)
	}
	return err
}
