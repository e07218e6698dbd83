package debuggee

import (
	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/winutil"
)

var (
	breakpointInstruction = []byte{0x00, 0x00, 0x3e, 0xd4} // BRK #0xf000
	returnInstruction     = []byte{0xc0, 0x03, 0x5f, 0xd6} // RET
)

// These flags choose the parts of a context.
const (
	generalRegisters = 0x400003 // CONTEXT_CONTROL | CONTEXT_INTEGER
	loadedRegisters  = 0x400017 // those, CONTEXT_FLOATING_POINT and CONTEXT_ARM64_X18
)

type context = winutil.ARM64CONTEXT

// registers holds the registers of a thread, in the layout that Windows uses.
type registers struct{ *context }

func newRegisters() *registers { return &registers{winutil.NewARM64CONTEXT()} }

func (r *registers) pc() uint64 { return r.Pc }

// emulateReturn changes the registers as a return instruction would.
func (r *registers) emulateReturn(proc.MemoryReader) error {
	const linkRegister = 30
	r.Pc = r.Regs[linkRegister]
	return nil
}

func (th *thread) delveRegisters() proc.Registers {
	return winutil.NewARM64Registers(th.regs.context, th.debuggee.usesCgo)
}
