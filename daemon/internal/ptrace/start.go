//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"
	"os"
	"os/exec"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/internal/ctty"
)

// traceOptions makes Linux trace each new thread, and report each exec.
const traceOptions = unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEEXEC

// Launch starts a command, and stops it before its first instruction. Linux kills the
// program if this process dies.
//
// If terminal is not nil, it must be one of the command's standard streams, and becomes the
// program's controlling terminal. cmd.SysProcAttr must not be nil. If there is no terminal,
// cmd.SysProcAttr must give the program a process group of its own.
func Launch(cmd *exec.Cmd, terminal *os.File) (*Tracee, error) {
	t := newTracee()
	t.launched = true
	if err := t.onTracer(func() error { return t.launch(cmd, terminal) }); err != nil {
		t.Abandon()
		return nil, err
	}
	return t, nil
}

func (t *Tracee) launch(cmd *exec.Cmd, terminal *os.File) (err error) {
	cmd.SysProcAttr.Ptrace = true
	if terminal != nil {
		t.releaseTerminal, err = ctty.Start(cmd, terminal)
	} else {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	t.pid = cmd.Process.Pid
	_ = cmd.Process.Release() // The tracer collects the exit status, so nothing calls cmd.Wait.

	// The child is traced through PTRACE_TRACEME, but PTRACE_INTERRUPT works only after
	// PTRACE_SEIZE. So detach and then seize, with a SIGSTOP to keep the child from running in between.
	leader := &thread{id: t.pid, tracee: t}
	if _, err := waitid(unix.P_PID, t.pid, unix.WSTOPPED); err != nil {
		return err
	}
	if err := leader.request(unix.PTRACE_DETACH, 0, uintptr(unix.SIGSTOP)); err != nil {
		return err
	}
	if _, err := waitid(unix.P_PID, t.pid, unix.WSTOPPED); err != nil {
		return err
	}
	if err := leader.request(unix.PTRACE_SEIZE, 0, traceOptions|unix.PTRACE_O_EXITKILL); err != nil {
		return err
	}
	t.threads[t.pid] = leader
	if err := t.stopAll(); err != nil {
		return err
	}
	// This ends the job stop. The leader stays stopped until the tracer resumes it.
	return unix.Kill(t.pid, unix.SIGCONT)
}

// Attach starts to trace a running process, and stops it.
func Attach(pid int) (*Tracee, error) {
	t := newTracee()
	t.pid = pid
	if err := t.onTracer(t.attach); err != nil {
		t.Abandon()
		return nil, err
	}
	return t, nil
}

// attach seizes and stops threads until it finds no more. One pass is not enough, because
// a thread that is not yet traced can start another.
func (t *Tracee) attach() error {
	tids := []int{t.pid}
	for len(tids) > 0 {
		for _, tid := range tids {
			if err := t.seize(tid); err != nil {
				return err
			}
		}
		err := t.stopAll()
		if err != nil && !errors.Is(err, ErrExec) {
			return err
		}
		tids, err = t.untracedThreads()
		if err != nil {
			return err
		}
	}
	return nil
}

// seize starts to trace a thread, without stopping it. It is not an error if a thread other
// than the leader has exited in the meantime.
func (t *Tracee) seize(tid int) error {
	th := &thread{id: tid, tracee: t}
	if err := th.request(unix.PTRACE_SEIZE, 0, traceOptions); err != nil {
		if tid != t.pid && hasExited(tid) {
			return nil
		}
		return err
	}
	t.threads[tid] = th
	return nil
}

// untracedThreads returns the ids of the threads that have yet to be seized. It leaves out
// the leader, which is seized first, and which stays listed in /proc even after it exits.
func (t *Tracee) untracedThreads() ([]int, error) {
	tasks, err := procfs.AllThreads(t.pid)
	if err != nil {
		return nil, err
	}
	var tids []int
	for _, task := range tasks {
		if t.threads[task.PID] == nil && task.PID != t.pid {
			tids = append(tids, task.PID)
		}
	}
	return tids, nil
}
