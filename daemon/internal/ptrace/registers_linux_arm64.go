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
	breakpointInstruction = []byte{0x00, 0x00, 0x20, 0xd4} // BRK #0
	returnInstruction     = []byte{0xc0, 0x03, 0x5f, 0xd6} // RET
	syscallInstruction    = []byte{0x01, 0x00, 0x00, 0xd4} // SVC #0
)

const (
	// breakpointPCOffset is how far the program counter is past a breakpoint instruction
	// when the thread reports the SIGTRAP.
	breakpointPCOffset = 0
	// codeBreakpoint is the siginfo.code of that SIGTRAP.
	codeBreakpoint = 1 // TRAP_BRKPT

	// disableAsyncPreemption says whether Delve turns off a launched program's asynchronous
	// preemption. On arm64, preemption can restart a sequence of instructions, so that a
	// breakpoint is hit twice.
	disableAsyncPreemption = true
)

// registers holds the general registers, in the layout that ptrace uses.
type registers linutil.ARM64PtraceRegs

func (r *registers) pc() uint64      { return r.Pc }
func (r *registers) setPC(pc uint64) { r.Pc = pc }

// inSyscall is always false here, because Linux moves a thread back to the
// instruction of an interrupted system call before it reports the stop.
func (*registers) inSyscall() bool { return false }

// generalRegisters extracts the general registers from a result of [thread.Registers].
func generalRegisters(all proc.Registers) registers {
	return registers(*all.(*linutil.ARM64Registers).Regs)
}

// set changes the register with the given DWARF number. It fails for a floating-point register.
func (r *registers) set(number uint64, value *op.DwarfRegister) error {
	_, err := linutil.NewARM64Registers((*linutil.ARM64PtraceRegs)(r), false, 0, func(*linutil.ARM64Registers) error {
		return errors.ErrUnsupported
	}).SetReg(number, value)
	return err
}

// emulateReturn changes the registers as a return instruction would.
func (r *registers) emulateReturn(proc.MemoryReader) error {
	const linkRegister = 30
	r.Pc = r.Regs[linkRegister]
	return nil
}

// Registers returns a copy of the thread's registers. The floating-point registers are read
// only when Delve asks for them.
func (th *thread) Registers() (proc.Registers, error) {
	t := th.tracee
	// C code may overwrite the register that points to the current goroutine. Delve then finds
	// the goroutine through the thread-local storage register.
	var tls uint64
	if t.usesCgo {
		if err := t.onTracer(func() error { return requestRegisterSet(th, unix.PTRACE_GETREGSET, unix.NT_ARM_TLS, &tls) }); err != nil {
			return nil, err
		}
	}
	return linutil.NewARM64Registers(new(linutil.ARM64PtraceRegs(th.regs)), t.usesCgo, tls, func(r *linutil.ARM64Registers) error {
		var vectors [32 * 16]byte
		err := t.onTracer(func() error { return requestRegisterSet(th, unix.PTRACE_GETREGSET, elf.NT_FPREGSET, &vectors) })
		r.Fpregset = vectors[:]
		r.Fpregs = (&linutil.ARM64PtraceFpRegs{Vregs: r.Fpregset}).Decode()
		return err
	}), nil
}
