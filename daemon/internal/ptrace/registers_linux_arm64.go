package ptrace

import (
	"debug/elf"
	"errors"

	"github.com/go-delve/delve/pkg/dwarf/op"
	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/pkg/proc/linutil"
	"golang.org/x/sys/unix"
)

var (
	breakInstruction  = []byte{0x00, 0x00, 0x20, 0xd4}
	returnInstruction = []byte{0xc0, 0x03, 0x5f, 0xd6}
)

const (
	breakAdvance = 0 // how far past a breakpoint a thread is when it reports it
	breakCode    = 1 // the code of that SIGTRAP, TRAP_BRKPT

	// Preemption can restart a sequence of instructions, and so count a breakpoint twice.
	disableAsyncPreemption = true
)

type registers linutil.ARM64PtraceRegs

func (r *registers) pc() uint64      { return r.Pc }
func (r *registers) setPC(pc uint64) { r.Pc = pc }

func generalRegisters(all proc.Registers) registers {
	return registers(*all.(*linutil.ARM64Registers).Regs)
}

func (r *registers) set(number uint64, value *op.DwarfRegister) error {
	_, err := linutil.NewARM64Registers((*linutil.ARM64PtraceRegs)(r), false, 0, func(*linutil.ARM64Registers) error {
		return errors.ErrUnsupported
	}).SetReg(number, value)
	return err
}

func (r *registers) performReturn(proc.MemoryReader) error {
	const link = 30
	r.Pc = r.Regs[link]
	return nil
}

// Registers returns the registers. Those for floating point are read when Delve asks for them.
func (th *thread) Registers() (proc.Registers, error) {
	t := th.tracee
	var tls uint64 // C code may use the register of the goroutine, which is then found through this one
	if t.cgo {
		if err := t.do(func() error { return transferSet(th, unix.PTRACE_GETREGSET, unix.NT_ARM_TLS, &tls) }); err != nil {
			return nil, err
		}
	}
	return linutil.NewARM64Registers(new(linutil.ARM64PtraceRegs(th.regs)), t.cgo, tls, func(r *linutil.ARM64Registers) error {
		var vectors [32 * 16]byte
		err := t.do(func() error { return transferSet(th, unix.PTRACE_GETREGSET, elf.NT_FPREGSET, &vectors) })
		r.Fpregset = vectors[:]
		r.Fpregs = (&linutil.ARM64PtraceFpRegs{Vregs: r.Fpregset}).Decode()
		return err
	}), nil
}
