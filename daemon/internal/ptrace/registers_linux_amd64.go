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
	breakpointInstruction = []byte{0xcc}       // INT3
	returnInstruction     = []byte{0xc3}       // RET
	syscallInstruction    = []byte{0x0f, 0x05} // SYSCALL
)

const (
	// breakpointPCOffset is how far the program counter is past a breakpoint instruction
	// when the thread reports the SIGTRAP.
	breakpointPCOffset = 1
	// codeBreakpoint is the siginfo.code of that SIGTRAP.
	codeBreakpoint = codeKernel

	// disableAsyncPreemption says whether Delve turns off a launched program's asynchronous
	// preemption. Only arm64 needs that.
	disableAsyncPreemption = false
)

// registers holds the general registers, in the layout that ptrace uses.
type registers linutil.AMD64PtraceRegs

func (r *registers) pc() uint64      { return r.Rip }
func (r *registers) setPC(pc uint64) { r.Rip = pc }

// Linux leaves one of these errors in RAX when it has interrupted a system call that it may restart.
const (
	firstRestartError = 512 // ERESTARTSYS
	lastRestartError  = 516 // ERESTART_RESTARTBLOCK
)

// inSyscall reports whether the thread was stopped in the middle of a system call. Its program
// counter is then at the next instruction, which the thread has not reached yet.
func (r *registers) inSyscall() bool {
	errno := -int64(r.Rax)
	return int64(r.Orig_rax) >= 0 && firstRestartError <= errno && errno <= lastRestartError
}

// generalRegisters extracts the general registers from a result of [thread.Registers].
func generalRegisters(all proc.Registers) registers {
	return registers(*all.(*linutil.AMD64Registers).Regs)
}

// set changes the register with the given DWARF number. It fails for a floating-point register.
func (r *registers) set(number uint64, value *op.DwarfRegister) error {
	_, err := linutil.NewAMD64Registers((*linutil.AMD64PtraceRegs)(r), func(*linutil.AMD64Registers) error {
		return errors.ErrUnsupported
	}).SetReg(number, value)
	return err
}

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

// Registers returns a copy of the thread's registers. The floating-point registers are read
// only when Delve asks for them.
func (th *thread) Registers() (proc.Registers, error) {
	return linutil.NewAMD64Registers(new(linutil.AMD64PtraceRegs(th.regs)), func(r *linutil.AMD64Registers) error {
		r.Fpregset = new(amd64util.AMD64Xstate)
		err := th.tracee.onTracer(func() error {
			return requestRegisterSet(th, unix.PTRACE_GETREGSET, elf.NT_FPREGSET, &r.Fpregset.AMD64PtraceFpRegs)
		})
		r.Fpregs = r.Fpregset.Decode()
		return err
	}), nil
}
