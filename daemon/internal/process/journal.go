//go:build (linux && (amd64 || arm64) && !debugserver) || windows

package process

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
)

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
	lenOffset     = unsafe.Offsetof(agent.Journal.Len)
	patchesOffset = unsafe.Offsetof(agent.Journal.Patches)
)

// startJournal makes the backend note each later change to the program in the program's own memory.
// It also removes any breakpoints that an earlier debugger has left behind.
func (p *Process) startJournal() error {
	target, unlock := p.Lock()
	defer unlock()
	address, err := variableAddress(target, agent.ImportPath, "Journal")
	j := &journal{memory: target.Memory(), address: address, recorded: make(map[uint64]bool)}
	if err == nil {
		err = p.connectJournal(target, j)
	}
	if err != nil {
		return fmt.Errorf("process %d could not outlive its debugger: %w", p.pid, err)
	}
	return j.undoOldPatches(target.BinInfo())
}

// variableAddress returns the address of a package-level variable of the program, or of a field of such a variable.
func variableAddress(target *proc.Target, importPath, name string) (uint64, error) {
	scope := proc.FrameToScope(target, target.Memory(), nil, 0, proc.Stackframe{})
	pointer, err := scope.EvalExpression(fmt.Sprintf("&%q.%s", importPath, name), proc.LoadConfig{})
	if err != nil {
		return 0, err
	}
	return pointer.Children[0].Addr, nil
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

// RecordPatch notes the code that a breakpoint instruction is about to replace.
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
