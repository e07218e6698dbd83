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

// A confiner starts programs under the restrictions that Linux enforces: Landlock and a seccomp filter.
//
// Both apply to one thread and to all that the thread starts, so a confiner restricts a thread of its own,
// and starts each program from there. The thread lasts until the confiner is closed, because its end would
// send the programs the signal that is meant for the death of their parent.
type confiner struct {
	ruleset    int           // the descriptor of the Landlock ruleset, or -1 if there is no Landlock
	supervisor *supervisor   // nil if seccomp cannot be used
	adopted    []*supervisor // one for each program that has installed the filter by itself
	tasks      chan func()   // functions for the confiner's thread to run
}

// newConfiner returns a confiner for the programs of a box, with as many restrictions as the kernel offers.
// If stopReads is set, its filter also stops the calls that only read, so that they can be sent to the overlay.
func newConfiner(b *Box, stopReads bool) (*confiner, error) {
	c := &confiner{ruleset: -1, tasks: make(chan func())}
	go c.runTasks(make(chan struct{}))
	if b.sandbox.config.hooksOnly {
		return c, nil
	}
	var err error
	c.ruleset, err = newRuleset(append([]string{b.dir}, b.sandbox.writableDirs...))
	if err == nil {
		err = c.onThread(func() error { return c.restrictThread(b, stopReads) })
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// newRuleset returns the descriptor of a Landlock ruleset that allows writes only in the given folders and to
// [harmlessDevices]. It returns -1 if the kernel has no Landlock. The first version of Landlock forbids
// all moves between folders, so a kernel with that version counts as having no Landlock.
func newRuleset(writableDirs []string) (int, error) {
	const (
		fileWrites = ll.AccessFSWriteFile | ll.AccessFSTruncate
		allWrites  = fileWrites | ll.AccessFSRemoveDir | ll.AccessFSRemoveFile | ll.AccessFSRefer |
			ll.AccessFSMakeDir | ll.AccessFSMakeReg | ll.AccessFSMakeSym | ll.AccessFSMakeSock |
			ll.AccessFSMakeFifo | ll.AccessFSMakeChar | ll.AccessFSMakeBlock
	)
	config := landlock.Config{HandledAccessFS: allWrites, Scoped: ll.ScopeSignal}.BestEffort()
	ruleset, _, err := config.NewRulesetFD(
		landlock.PathAccess(allWrites, writableDirs...),
		landlock.PathAccess(fileWrites, harmlessDevices...).IgnoreIfMissing(),
	)
	if err != nil {
		return -1, fmt.Errorf("cannot make the rules for Landlock: %w", err)
	}
	return ruleset, nil
}

// runTasks runs the confiner's tasks on a thread that nothing else uses, and that ends after the last task.
// It closes the channel locked once it has that thread.
func (c *confiner) runTasks(locked chan struct{}) {
	runtime.LockOSThread()
	if unix.Gettid() == unix.Getpid() {
		// The main thread must not be restricted: it never ends, and stands for the whole process.
		// While this goroutine holds the main thread, a second goroutine is sure to get another.
		defer runtime.UnlockOSThread()
		go c.runTasks(locked)
		<-locked
		return
	}
	close(locked)
	for task := range c.tasks {
		task()
	}
}

// onThread runs a function on the confiner's thread, and waits for its result.
func (c *confiner) onThread(task func() error) error {
	result := make(chan error)
	c.tasks <- func() { result <- task() }
	return <-result
}

// restrictThread applies Landlock and the seccomp filter to the calling thread, which cannot be undone.
func (c *confiner) restrictThread(b *Box, stopReads bool) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("cannot give up privileges: %w", err)
	}
	if c.ruleset >= 0 {
		if err := ll.LandlockRestrictSelf(c.ruleset, 0); err != nil {
			return fmt.Errorf("cannot turn Landlock on: %w", err)
		}
	}
	c.supervisor = superviseThread(b, stopReads)
	return nil
}

// supervises reports whether the box sees the system calls of all processes that the confiner starts.
func (c *confiner) supervises() bool { return c.supervisor != nil }

// start starts a command under the restrictions. The command must not ask for a new session, because
// setsid(2) has no argument that could carry [ownSetpgidMark], and so would be stopped and never answered.
func (c *confiner) start(cmd *exec.Cmd) error {
	if cmd.SysProcAttr != nil && cmd.SysProcAttr.Setsid {
		return errors.New("cannot start a program in a new session in the sandbox")
	}
	markOwnSetpgid(cmd)
	return c.onThread(cmd.Start)
}

// inheritableRuleset lets all children of this process inherit the Landlock ruleset.
// It returns the ruleset's descriptor in decimal, or "" if there is no ruleset.
func (c *confiner) inheritableRuleset() (string, error) {
	if c.ruleset < 0 {
		return "", nil
	}
	_, err := unix.FcntlInt(uintptr(c.ruleset), unix.F_SETFD, 0)
	return strconv.Itoa(c.ruleset), err
}

// filterFor returns the reply to [protocol.Filter]: the seccomp filter that the process pid is to install.
// It returns "" if [confiner.adopt] could not take a descriptor from that process afterwards,
// because nothing would then answer the calls that the filter stops.
func (c *confiner) filterFor(pid int) string {
	if !c.supervises() {
		return ""
	}
	fd, err := dupDescriptorOf(pid, unix.Stderr)
	if err != nil {
		return ""
	}
	_ = unix.Close(fd)
	return encodedFilter()
}

// adopt starts to supervise a process that has installed the filter by itself.
// The argument listener is the descriptor of the filter's listener in that process. The caller holds b.mu.
func (c *confiner) adopt(b *Box, pid, listener int) error {
	fd, err := dupDescriptorOf(pid, listener)
	if err != nil {
		return err
	}
	s, err := newSupervisor(b, func() (int, error) { return fd, nil })
	if err != nil {
		_ = unix.Close(fd)
		return err
	}
	c.adopted = append(c.adopted, s)
	return nil
}

// dupDescriptorOf duplicates a file descriptor of another process into this process.
func dupDescriptorOf(pid, fd int) (int, error) {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return -1, err
	}
	defer unix.Close(process)
	return unix.PidfdGetfd(process, fd, 0)
}

// close ends the confiner's thread and its supervisors.
func (c *confiner) close() {
	close(c.tasks)
	for _, s := range c.adopted {
		s.close()
	}
	if c.supervisor != nil {
		c.supervisor.close()
	}
	if c.ruleset >= 0 {
		_ = unix.Close(c.ruleset)
	}
}
