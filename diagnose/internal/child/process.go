// Package child supervises the programs that the diagnose commands run.
//
// [Start] starts a program and returns a [Process]. [Process.Watch] waits until the program
// ends or exceeds one of its [Limits], and [Process.Kill] ends it with all that it has started.
// On Linux, the program also ends if rtsearch is killed.
//
// The tree of a program is the program itself, the members of the process group that it leads,
// and the descendants of all those. tree.go finds it in the system's table of processes.
// output.go has the files that take a program's output.
package child

import (
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/rtsearch/rtsearch/internal/ctty"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// Options say how to start a program. By default, the program leads
// a new process group, and the rest of that group is killed when the program ends.
type Options struct {
	// Start, if set, is called in the place of [exec.Cmd.Start]. A sandbox uses it to confine the program.
	Start func(*exec.Cmd) error

	// KeepOrphans lets the processes that the program starts go on when it ends by itself, as they would
	// under a shell. Without a Terminal, the program then stays in rtsearch's process group. [Process.Kill]
	// still ends its whole tree.
	KeepOrphans bool

	// Terminal, if set, becomes the program's controlling terminal until [Process.Close].
	// It excludes Start. It works only on Linux, in an executable that calls [ctty.Intercept].
	Terminal *os.File

	// Recording is the record that the program joins. If it is nil, the
	// program joins none, even if rtsearch itself runs under a recorded program.
	Recording *recordstore.Recording
}

// A Process is a program that has been started. The caller must close it.
type Process struct {
	cmd             *exec.Cmd
	keepOrphans     bool
	releaseTerminal func()        // nil if the program was given no terminal
	done            chan struct{} // closed when the program has ended
	killed          atomic.Bool   // Kill has been called while the program ran
	peakMemory      uint64
}

// An Exit says how a program ended.
type Exit struct {
	Code     int  // the exit code, or 128 plus the number of the signal, as in a shell
	Signaled bool // a signal ended the program
	Killed   bool // that signal followed a call of [Process.Kill]
}

// signalBase is what a shell adds to the number of a signal to make an exit code.
const signalBase = 128

// String returns a text such as "exit code 3" or "signal 9".
func (e Exit) String() string {
	if e.Signaled {
		return fmt.Sprint("signal ", e.Code-signalBase)
	}
	return fmt.Sprint("exit code ", e.Code)
}

// Start starts a command. It replaces cmd.Env and cmd.SysProcAttr, and the caller must not call cmd.Wait.
func Start(cmd *exec.Cmd, options Options) (*Process, error) {
	p := &Process{cmd: cmd, keepOrphans: options.KeepOrphans, done: make(chan struct{})}
	cmd.Env = options.Recording.Environ(cmd.Environ())
	cmd.SysProcAttr = endWithParent()
	if !p.keepOrphans {
		leadGroup(cmd.SysProcAttr)
	}
	var err error
	switch {
	case options.Terminal != nil:
		p.releaseTerminal, err = ctty.Start(cmd, options.Terminal)
	case options.Start != nil:
		err = options.Start(cmd)
	default:
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	go p.reap()
	return p, nil
}

// reap waits for the program to end, and then kills what is left of its process group.
func (p *Process) reap() {
	_ = p.cmd.Wait() // cmd.ProcessState says how the program ended
	if !p.keepOrphans {
		killGroup(p.cmd.Process)
	}
	close(p.done)
}

// Wait waits for the program to end. It may be called any number of times, from any goroutine.
func (p *Process) Wait() Exit {
	<-p.done
	status := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return Exit{Code: signalBase + int(status.Signal()), Signaled: true, Killed: p.killed.Load()}
	}
	return Exit{Code: status.ExitStatus()}
}

// signal sends a signal to the program alone. It does nothing if the program has ended.
func (p *Process) signal(signal os.Signal) {
	_ = p.cmd.Process.Signal(signal)
}

// Kill ends the program's whole tree, and waits for the program.
// It does nothing if the program has ended, since another process may then have its id.
func (p *Process) Kill() {
	select {
	case <-p.done:
		return
	default:
	}
	tree := p.openTree()
	p.killed.Store(true)
	p.signal(os.Kill)
	killAll(tree)
	<-p.done
}

// Interrupt sends a signal to the program, gives it a grace period to end by itself, and then does what Kill does.
func (p *Process) Interrupt(signal os.Signal, grace time.Duration) {
	// When the program ends, its children get another parent, and can then not be found.
	tree := p.openTree()
	p.signal(signal)
	select {
	case <-p.done:
	case <-time.After(grace):
	}
	p.Kill()
	killAll(tree)
}

// Close kills the program if it is still running, and takes its terminal back.
func (p *Process) Close() {
	p.Kill()
	if p.releaseTerminal != nil {
		p.releaseTerminal()
	}
}

// openTree returns handles of the processes in the program's tree. The caller passes them to killAll.
func (p *Process) openTree() []*os.Process {
	var handles []*os.Process
	for _, member := range treeOf(p.cmd.Process.Pid) {
		if handle, err := os.FindProcess(member.id); err == nil {
			handles = append(handles, handle)
		}
	}
	return handles
}

// killAll kills processes, and releases their handles.
func killAll(handles []*os.Process) {
	for _, handle := range handles {
		_ = handle.Kill() // the process may have ended
		_ = handle.Release()
	}
}
