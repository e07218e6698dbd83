//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"
	"os/exec"
	"syscall"
	"testing"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/internal/testenv"
)

// withTracee launches true(1), which exits as soon as it is resumed. It runs test on the
// tracer, and returns the error of test.
func withTracee(t *testing.T, test func(*Tracee) error) error {
	t.Helper()
	testenv.SkipIfShort(t)
	cmd := exec.Command("true")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	tracee, err := Launch(cmd, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer tracee.Abandon()
	return tracee.onTracer(func() error { return test(tracee) })
}

// runUntilSignal resumes the program's only thread until the given signal is pending.
// If the program exits first, it returns a [proc.ErrProcessExited].
func (t *Tracee) runUntilSignal(signal unix.Signal) error {
	th := t.threads[t.pid]
	for th.pendingSignal != signal {
		if th.stopped {
			th.resume()
		}
		if _, _, err := t.handleEvent(); err != nil {
			return err
		}
	}
	return nil
}

// runUntilExit runs the program to its end, and returns a [proc.ErrProcessExited].
func (t *Tracee) runUntilExit() error {
	return t.runUntilSignal(unix.SIGKILL) // Linux never stops a thread to report SIGKILL.
}

// The tracer must leave the exit status of an ordinary child to whoever started the child,
// even if the child was started from the tracer's own thread.
func TestOtherChildrenAreNotReaped(t *testing.T) {
	other := exec.Command("true")
	err := withTracee(t, func(tracee *Tracee) error {
		if err := other.Start(); err != nil {
			return err
		}
		if _, err := waitid(unix.P_PID, other.Process.Pid, unix.WEXITED|unix.WNOWAIT); err != nil {
			return err
		}
		if e, ok, _ := peekEvent(); ok && e.tid == other.Process.Pid {
			t.Error("the exit of another child was reported as an event")
		}
		return tracee.runUntilExit()
	})
	if _, exited := errors.AsType[proc.ErrProcessExited](err); !exited {
		t.Fatal(err)
	}
	if err := other.Wait(); err != nil {
		t.Error(err)
	}
}

func TestStepKeepsPendingSignal(t *testing.T) {
	// StepMask blocks SIGUSR1 but not SIGSYS. Either signal kills the program once it is delivered.
	for _, signal := range []unix.Signal{unix.SIGUSR1, unix.SIGSYS} {
		err := withTracee(t, func(tracee *Tracee) (err error) {
			tracee.memory, err = openMemory(tracee.pid)
			if err != nil {
				return err
			}
			th := tracee.threads[tracee.pid]
			_ = unix.Prlimit(tracee.pid, unix.RLIMIT_CORE, new(unix.Rlimit), nil) // SIGSYS would otherwise leave a core file.
			if err := unix.Kill(tracee.pid, signal); err != nil {
				return err
			}
			if err := tracee.runUntilSignal(signal); err != nil {
				return err
			}
			if err := th.loadRegisters(); err != nil {
				return err
			}
			if err := tracee.step(th); err != nil {
				return err
			}
			return tracee.runUntilExit()
		})
		if exited, _ := errors.AsType[proc.ErrProcessExited](err); exited.Status != -int(signal) {
			t.Errorf("the program was not killed by %v: %v", signal, err)
		}
	}
}
