package debuggee

import (
	"encoding/binary"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/winutil"
)

var (
	breakpointInstruction = []byte{0xcc} // INT3
	returnInstruction     = []byte{0xc3} // RET
)

// These flags choose the parts of a context.
const (
	generalRegisters = 0x100003 // CONTEXT_CONTROL | CONTEXT_INTEGER
	loadedRegisters  = 0x10000f // those, CONTEXT_SEGMENTS and CONTEXT_FLOATING_POINT
)

type context = winutil.AMD64CONTEXT

// registers holds the registers of a thread, in the layout that Windows uses.
type registers struct{ *context }

func newRegisters() *registers { return &registers{winutil.NewAMD64CONTEXT()} }

func (r *registers) pc() uint64 { return r.Rip }

// emulateReturn changes the registers as a return instruction would.
func (r *registers) emulateReturn(stack proc.MemoryReader) error {
	var address [8]byte
	if _, err := stack.ReadMemory(address[:], r.Rsp); err != nil {
		return err
	}
	r.Rip = binary.LittleEndian.Uint64(address[:])
	r.Rsp += uint64(len(address))
	return nil
}

func (th *thread) delveRegisters() proc.Registers {
	return winutil.NewAMD64Registers(th.regs.context, th.environmentBlock)
}
