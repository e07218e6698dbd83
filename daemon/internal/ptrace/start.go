//go:build linux && (amd64 || arm64)

package ptrace

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/internal/ctty"
)

const options = unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEEXEC

// Launch starts a command, and holds it before its first instruction. The program does not outlive this
// process. If terminal is not nil, it is one of the command's streams, and becomes its controlling terminal.
// The command must have a SysProcAttr, which with no terminal must give it a process group of its own.
func Launch(cmd *exec.Cmd, terminal *os.File) (*Tracee, error) {
	t := newTracee()
	t.launched = true
	if err := t.do(func() error { return t.launch(cmd, terminal) }); err != nil {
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
	_ = cmd.Process.Release() // its status is collected here

	// The child has used PTRACE_TRACEME, but only a thread that was seized can be
	// interrupted. SIGSTOP holds it while it passes from one to the other.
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
	if err := leader.request(unix.PTRACE_SEIZE, 0, options|unix.PTRACE_O_EXITKILL); err != nil {
		return err
	}
	t.threads[t.pid] = leader
	if err := t.halt(); err != nil {
		return err
	}
	return unix.Kill(t.pid, unix.SIGCONT)
}

// Attach takes over a running process, and stops it.
func Attach(pid int) (*Tracee, error) {
	t := newTracee()
	t.pid = pid
	if err := t.do(t.attach); err != nil {
		t.Abandon()
		return nil, err
	}
	return t, nil
}

// attach seizes threads until all are stopped, since any that runs can start another.
func (t *Tracee) attach() error {
	for tids := []int{t.pid}; len(tids) > 0; {
		for _, tid := range tids {
			if err := t.seize(tid); err != nil {
				return err
			}
		}
		if err := t.halt(); err != nil && !errors.Is(err, ErrExec) {
			return err
		}
		var err error
		if tids, err = t.untracedThreads(); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tracee) seize(tid int) error {
	th := &thread{id: tid, tracee: t}
	err := th.request(unix.PTRACE_SEIZE, 0, options)
	if err == nil {
		t.threads[tid] = th
	} else if tid != t.pid && isZombie(tid) {
		return nil
	}
	return err
}

func (t *Tracee) untracedThreads() (tids []int, _ error) {
	entries, err := os.ReadDir(fmt.Sprintf("/proc/%d/task", t.pid))
	for _, entry := range entries {
		tid, _ := strconv.Atoi(entry.Name())
		if t.threads[tid] == nil && tid != t.pid {
			tids = append(tids, tid)
		}
	}
	return tids, err
}
