package debuggee

import (
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/windows"

	"github.com/rtsearch/rtsearch/internal/job"
)

// Launch starts a command, and stops it before its first instruction. The system kills the
// program and its descendants if this process dies. The streams of the command must be files or nil.
//
// The program shares the console of this process. Unless it is interruptible, neither it nor its descendants hear of Ctrl-C.
func Launch(cmd *exec.Cmd, interruptible bool) (*Debuggee, error) {
	const debugOnlyThisProcess = 2
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: debugOnlyThisProcess}
	if !interruptible {
		cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP
	}
	// Windows would give a debugger's child a heap that checks each call, which slows C code down and changes what it does.
	cmd.Env = append([]string{"_NO_DEBUG_HEAP=1"}, cmd.Environ()...)
	d := newDebuggee(cmd.Path)
	d.launched, d.hidesKeys = true, !interruptible
	err := d.start(func() error {
		if err := cmd.Start(); err != nil {
			return err
		}
		defer cmd.Process.Release() //nolint:errcheck // The handle is valid.
		d.pid = cmd.Process.Pid
		d.job, _ = job.Of(d.pid) // Without a job, only the descendants would be left behind.
		return nil
	})
	if exited, ok := errors.AsType[proc.ErrProcessExited](err); ok {
		return nil, fmt.Errorf("Windows could not load it, and has ended it with the status %#x", exited.Status) //nolint:staticcheck // a name
	}
	return d, err
}

// Attach stops a running process, which runs the given executable. The process outlives this one.
func Attach(pid int, executable string) (*Debuggee, error) {
	EnablePrivilege()
	d := newDebuggee(executable)
	return d, d.start(func() error {
		if err := check(debugActiveProcess.Call(uintptr(pid))); err != nil {
			return explainRefusal(pid, err)
		}
		d.pid = pid
		return check(debugSetProcessKillOnExit.Call(0))
	})
}

// start calls connect on the debugger's thread, and waits for the first break-in. If that fails, it kills or releases the program.
//
// An earlier event would not do. The system makes up the first events of a running process, and lets its threads run meanwhile.
func (d *Debuggee) start(connect func() error) error {
	err := d.do(func() error {
		err := connect()
		for err == nil && (d.held == nil || !d.held.isBreakIn) {
			err = d.awaitEvent()
		}
		if err == nil {
			d.loadRegisters()
		}
		return err
	})
	if err != nil {
		d.Abandon()
		_ = d.Close()
	}
	return err
}

// explainRefusal returns the cause of err, with which the system has refused to attach to a process.
func explainRefusal(pid int, err error) error {
	switch {
	case isDebugged(pid):
		return errors.New("another debugger is debugging it already")
	case errors.Is(err, windows.ERROR_ACCESS_DENIED):
		return errors.New("access is denied; if it runs as administrator or as another user, run rtsearch as administrator")
	}
	return err
}

// isDebugged reports whether a process is known to have a debugger.
func isDebugged(pid int) bool {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_INFORMATION, false, uint32(pid))
	if err != nil {
		return false
	}
	defer windows.CloseHandle(process)
	var present int32
	err = check(checkRemoteDebuggerPresent.Call(uintptr(process), uintptr(unsafe.Pointer(&present))))
	return err == nil && present != 0
}
