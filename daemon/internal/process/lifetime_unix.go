//go:build unix

package process

import (
	"errors"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
)

// watch starts a shell that acts if this process dies first, even by SIGKILL. It
// notices that by the end of its input. It kills the process group of a program
// that was launched, and wakes one that was attached to.
func watch(pid int, attached bool) (dismiss func()) {
	script := `read dismissed || kill -s KILL -- "-$0" "$0"`
	if attached {
		script = `read dismissed || kill -s CONT "$0"`
	}
	shell := exec.Command("/bin/sh", "-c", script, strconv.Itoa(pid))
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := shell.StdinPipe()
	if err != nil || shell.Start() != nil {
		return func() {} // a machine with no shell can still search
	}
	return func() {
		_, _ = input.Write([]byte("\n"))
		_ = shell.Wait()
	}
}

// wake discards any SIGSTOP of the debugger's that the program has yet to receive.
func wake(pid int) { _ = syscall.Kill(pid, syscall.SIGCONT) }

// reap kills the program, unless it is ending by itself, and collects its
// status. It fails if Delve has collected that already.
func reap(pid int) (_ Exit, ok bool) {
	const allThreads = 0x40000000 // Linux's __WALL
	if runtime.GOOS != "linux" {
		return 0, false
	}
	var status syscall.WaitStatus
	waited, err := syscall.Wait4(pid, &status, syscall.WNOHANG|allThreads, nil)
	if err != nil {
		return 0, false
	}
	for waited != pid || status.Stopped() {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		// The traced threads have to be collected first.
		if waited, err = syscall.Wait4(-1, &status, allThreads, nil); err != nil && !errors.Is(err, syscall.EINTR) {
			return 0, false
		}
	}
	if status.Signaled() {
		return signalled + Exit(status.Signal()), true
	}
	return Exit(status.ExitStatus()), true
}
