package ptrace

import (
	"debug/elf"
	"encoding/binary"
	"errors"

	"github.com/go-delve/delve/pkg/dwarf/op"
	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/amd64util"
	"github.com/go-delve/delve/pkg/proc/linutil"
	"golang.org/x/sys/unix"
)

var (
	breakInstruction  = []byte{0xcc}
	returnInstruction = []byte{0xc3}
)

const (
	breakAdvance = 1          // how far past a breakpoint a thread is when it reports it
	breakCode    = fromKernel // the code of that SIGTRAP

	disableAsyncPreemption = false
)

type registers linutil.AMD64PtraceRegs

func (r *registers) pc() uint64      { return r.Rip }
func (r *registers) setPC(pc uint64) { r.Rip = pc }

func generalRegisters(all proc.Registers) registers {
	return registers(*all.(*linutil.AMD64Registers).Regs)
}

func (r *registers) set(number uint64, value *op.DwarfRegister) error {
	_, err := linutil.NewAMD64Registers((*linutil.AMD64PtraceRegs)(r), func(*linutil.AMD64Registers) error {
		return errors.ErrUnsupported
	}).SetReg(number, value)
	return err
}

func (r *registers) performReturn(stack proc.MemoryReader) error {
	var address [8]byte
	if _, err := stack.ReadMemory(address[:], r.Rsp); err != nil {
		return err
	}
	r.Rip = binary.LittleEndian.Uint64(address[:])
	r.Rsp += uint64(len(address))
	return nil
}

// Registers returns the registers. Those for floating point are read when Delve asks for them.
func (th *thread) Registers() (proc.Registers, error) {
	return linutil.NewAMD64Registers(new(linutil.AMD64PtraceRegs(th.regs)), func(r *linutil.AMD64Registers) error {
		r.Fpregset = new(amd64util.AMD64Xstate)
		err := th.tracee.do(func() error {
			return transferSet(th, unix.PTRACE_GETREGSET, elf.NT_FPREGSET, &r.Fpregset.AMD64PtraceFpRegs)
		})
		r.Fpregs = r.Fpregset.Decode()
		return err
	}), nil
}
