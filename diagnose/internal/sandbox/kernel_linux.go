package sandbox

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strconv"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// A kernel is the part of a box that Linux enforces. Landlock and seccomp apply to one thread and to all that
// it starts, so each box has a thread of its own that starts its programs. That thread lasts as long as
// the box, because its end would send the programs the signal that is meant for the death of their parent.
type kernel struct {
	ruleset    int           // of Landlock, or -1
	supervisor *supervisor   // nil if seccomp cannot be used
	adopted    []*supervisor // for the programs that have entered by themselves
	tasks      chan func()   // for the thread
}

func newKernel(b *Box, stopReads bool) (*kernel, error) {
	k := &kernel{ruleset: -1, tasks: make(chan func())}
	go k.serve(make(chan struct{}))
	if b.sandbox.config.hooksOnly {
		return k, nil
	}
	var err error
	k.ruleset, err = newRuleset(append([]string{b.dir}, b.sandbox.writable...))
	if err == nil {
		err = k.do(func() error { return k.restrictThread(b, stopReads) })
	}
	if err != nil {
		k.close()
		return nil, err
	}
	return k, nil
}

// newRuleset returns a Landlock ruleset that allows writes only in some folders, or -1 if the kernel has no Landlock.
// Before its second version, Landlock forbade all moves between folders, so that version counts as none.
func newRuleset(writable []string) (int, error) {
	const (
		toFiles = ll.AccessFSWriteFile | ll.AccessFSTruncate
		writes  = toFiles | ll.AccessFSRemoveDir | ll.AccessFSRemoveFile | ll.AccessFSRefer | ll.AccessFSMakeDir | ll.AccessFSMakeReg |
			ll.AccessFSMakeSym | ll.AccessFSMakeSock | ll.AccessFSMakeFifo | ll.AccessFSMakeChar | ll.AccessFSMakeBlock
	)
	config := landlock.Config{HandledAccessFS: writes, Scoped: ll.ScopeSignal}.BestEffort()
	ruleset, _, err := config.NewRulesetFD(landlock.PathAccess(writes, writable...), landlock.PathAccess(toFiles, devices...).IgnoreIfMissing())
	if err != nil {
		return -1, fmt.Errorf("cannot make the rules for Landlock: %w", err)
	}
	return ruleset, nil
}

// serve runs the tasks on a thread that nothing else uses, and that ends with them. It closes locked once it has that thread.
func (k *kernel) serve(locked chan struct{}) {
	runtime.LockOSThread()
	if unix.Gettid() == unix.Getpid() {
		// The main thread never ends, and stands for the whole process. While this goroutine holds it, another cannot.
		defer runtime.UnlockOSThread()
		go k.serve(locked)
		<-locked
		return
	}
	close(locked)
	for task := range k.tasks {
		task()
	}
}

// do runs a function on the thread.
func (k *kernel) do(task func() error) error {
	result := make(chan error)
	k.tasks <- func() { result <- task() }
	return <-result
}

func (k *kernel) restrictThread(b *Box, stopReads bool) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("cannot give up privileges: %w", err)
	}
	if k.ruleset >= 0 {
		if err := ll.LandlockRestrictSelf(k.ruleset, 0); err != nil {
			return fmt.Errorf("cannot turn Landlock on: %w", err)
		}
	}
	k.supervisor = superviseThread(b, stopReads)
	return nil
}

// supervises reports whether the box sees the system calls of all its processes.
func (k *kernel) supervises() bool { return k.supervisor != nil }

// start starts a command, which must not ask for a new session. See [ownGroupMark].
func (k *kernel) start(cmd *exec.Cmd) error {
	if cmd.SysProcAttr != nil && cmd.SysProcAttr.Setsid {
		return errors.New("cannot start a program in a new session in the sandbox")
	}
	markOwnGroup(cmd)
	return k.do(cmd.Start)
}

// inheritableRuleset lets all children of this process inherit the Landlock ruleset, and returns its number, or "".
func (k *kernel) inheritableRuleset() (string, error) {
	if k.ruleset < 0 {
		return "", nil
	}
	_, err := unix.FcntlInt(uintptr(k.ruleset), unix.F_SETFD, 0)
	return strconv.Itoa(k.ruleset), err
}

// filterFor answers [agent.Filter]. It has no filter for a process whose listener could not be taken.
func (k *kernel) filterFor(pid int) string {
	if !k.supervises() {
		return ""
	}
	fd, err := takeDescriptor(pid, unix.Stderr)
	if err != nil {
		return ""
	}
	_ = unix.Close(fd)
	return encodedFilter()
}

// adopt supervises a process that has installed the filter by itself. The box's lock is held.
func (k *kernel) adopt(b *Box, pid, listener int) error {
	fd, err := takeDescriptor(pid, listener)
	if err != nil {
		return err
	}
	s, err := newSupervisor(b, func() (int, error) { return fd, nil })
	if err != nil {
		_ = unix.Close(fd)
		return err
	}
	k.adopted = append(k.adopted, s)
	return nil
}

// takeDescriptor duplicates an open file of another process.
func takeDescriptor(pid, fd int) (int, error) {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return -1, err
	}
	defer unix.Close(process)
	return unix.PidfdGetfd(process, fd, 0)
}

func (k *kernel) close() {
	close(k.tasks)
	for _, s := range k.adopted {
		s.close()
	}
	if k.supervisor != nil {
		k.supervisor.close()
	}
	if k.ruleset >= 0 {
		_ = unix.Close(k.ruleset)
	}
}

// isTempFile reports whether the flags of open(2) ask for a file with no name, in the folder that the path names.
func isTempFile(flags int) bool { return flags&unix.O_TMPFILE == unix.O_TMPFILE }

// exchange swaps two files, which may be folders.
func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}
