//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"
	"os/exec"
	"syscall"
	"testing"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"
)

// onTracer launches a program that ends at once, and runs a test on its tracer.
func onTracer(t *testing.T, test func(*Tracee) error) error {
	cmd := exec.Command("true")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	tracee, err := Launch(cmd, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer tracee.Abandon()
	return tracee.do(func() error { return test(tracee) })
}

// runUntil resumes the program's only thread until it holds a signal, or the program ends.
func (t *Tracee) runUntil(signal unix.Signal) error {
	for th := t.threads[t.pid]; th.signal != signal; {
		if th.stopped {
			th.resume()
		}
		if _, _, err := t.next(); err != nil {
			return err
		}
	}
	return nil
}

func TestOtherChildrenAreNotReaped(t *testing.T) {
	other := exec.Command("true")
	err := onTracer(t, func(tracee *Tracee) error {
		if err := other.Start(); err != nil {
			return err
		}
		if _, err := waitid(unix.P_PID, other.Process.Pid, unix.WEXITED|unix.WNOWAIT); err != nil {
			return err
		}
		if e, ok, _ := peek(); ok && e.tid == other.Process.Pid {
			t.Error("the end of another child is taken for an event")
		}
		return tracee.runUntil(unix.SIGKILL)
	})
	if _, exited := errors.AsType[proc.ErrProcessExited](err); !exited {
		t.Fatal(err)
	}
	if err := other.Wait(); err != nil {
		t.Error(err)
	}
}

func TestStepKeepsTheSignalThatAThreadHolds(t *testing.T) {
	// A step blocks the first of these, and cannot block the second.
	for _, signal := range []unix.Signal{unix.SIGUSR1, unix.SIGSYS} {
		err := onTracer(t, func(tracee *Tracee) (err error) {
			if tracee.memory, err = openMemory(tracee.pid); err != nil {
				return err
			}
			th := tracee.threads[tracee.pid]
			_ = unix.Prlimit(tracee.pid, unix.RLIMIT_CORE, new(unix.Rlimit), nil) // SIGSYS would leave a core file
			if err := errors.Join(unix.Kill(tracee.pid, signal), tracee.runUntil(signal), th.loadRegisters(), tracee.step(th)); err != nil {
				return err
			}
			return tracee.runUntil(unix.SIGKILL)
		})
		if exited, _ := errors.AsType[proc.ErrProcessExited](err); exited.Status != -int(signal) {
			t.Errorf("the program does not die of %v: %v", signal, err)
		}
	}
}
