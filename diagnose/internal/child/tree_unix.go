//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

// A tree is a program with all that it has started.
type tree struct {
	leader      *os.Process // the program
	keepOrphans bool        // see [Options.KeepOrphans]
}

// startTree calls start, so that the command leads a new tree.
func startTree(cmd *exec.Cmd, start func(*exec.Cmd) error, keepOrphans bool) (tree, error) {
	cmd.SysProcAttr = endWithParent()
	cmd.SysProcAttr.Setpgid = !keepOrphans
	err := start(cmd)
	return tree{cmd.Process, keepOrphans}, err
}

// end is called when the program has ended. It kills the rest of the program's process group, unless that is to be kept.
func (t tree) end() {
	if !t.keepOrphans {
		_ = syscall.Kill(-t.leader.Pid, syscall.SIGKILL) // this fails only if no member is left
	}
}

// signal sends a signal to the program alone. It does nothing if the program has ended.
func (t tree) signal(signal os.Signal) {
	_ = t.leader.Signal(signal)
}

// prepareKill returns a function that kills the processes which are in the tree now. It must be called once.
func (t tree) prepareKill() (kill func()) {
	var handles []*os.Process
	for _, member := range treeOf(t.leader.Pid) {
		if handle, err := os.FindProcess(member.id); err == nil {
			handles = append(handles, handle)
		}
	}
	return func() {
		t.signal(os.Kill)
		for _, handle := range handles {
			_ = handle.Kill() // the process may have ended
			_ = handle.Release()
		}
	}
}

// memory returns the bytes of resident memory of all processes in the tree.
func (t tree) memory() uint64 {
	var total uint64
	for _, member := range treeOf(t.leader.Pid) {
		total += member.resident
	}
	return total
}

// cpuTime returns the processor time that the processes in the tree have used.
func (t tree) cpuTime() time.Duration {
	var total time.Duration
	for _, member := range treeOf(t.leader.Pid) {
		total += member.cpu
	}
	return total
}

// exitOf says how a program has ended. killed says that [Process.Kill] was called while it ran.
func exitOf(state *os.ProcessState, killed bool) Exit {
	status := state.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return Exit{Code: signalBase + int(status.Signal()), Signaled: true, Killed: killed}
	}
	return Exit{Code: status.ExitStatus()}
}
