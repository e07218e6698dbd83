// Package child supervises the programs that the diagnose commands run.
//
// [Start] starts a program and returns a [Process]. [Process.Watch] waits until the program
// ends or exceeds one of its [Limits], and [Process.Kill] ends it with all that it has started.
// On Linux and Windows, the program also ends if rtsearch is killed.
//
// On Unix, the tree of a program is the program itself, the members of the process group that it leads,
// and the descendants of all those (tree_unix.go). table.go finds it in the system's table of processes.
// On Windows, the tree is a job object (tree_windows.go). output.go has the files that take a program's output.
package child

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"sync/atomic"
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
	tree            tree
	releaseTerminal func()        // nil if the program was given no terminal
	done            chan struct{} // closed when the program has ended
	killed          atomic.Bool   // Kill has been called while the program ran
	peakMemory      uint64
}

// An Exit says how a program ended. Windows has no signals, but a program that is killed there ends as if by SIGKILL.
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
	if e.Code > math.MaxUint16 { // on Windows, this is the code of an exception, which is known by its hexadecimal form
		return fmt.Sprintf("exit code %#x", e.Code)
	}
	return fmt.Sprint("exit code ", e.Code)
}

// Start starts a command. It replaces cmd.Env and cmd.SysProcAttr, and the caller must not call cmd.Wait.
func Start(cmd *exec.Cmd, options Options) (*Process, error) {
	p := &Process{cmd: cmd, done: make(chan struct{})}
	cmd.Env = options.Recording.Environ(cmd.Environ())
	start := (*exec.Cmd).Start
	switch {
	case options.Terminal != nil:
		start = func(cmd *exec.Cmd) (err error) {
			p.releaseTerminal, err = ctty.Start(cmd, options.Terminal)
			return err
		}
	case options.Start != nil:
		start = options.Start
	}
	var err error
	p.tree, err = startTree(cmd, start, options.KeepOrphans)
	if err != nil {
		return nil, err
	}
	go p.reap()
	return p, nil
}

// reap waits for the program to end, and then kills what is left of its process group.
func (p *Process) reap() {
	_ = p.cmd.Wait() // cmd.ProcessState says how the program ended
	p.tree.end()
	close(p.done)
}

// Wait waits for the program to end. It may be called any number of times, from any goroutine.
func (p *Process) Wait() Exit {
	<-p.done
	return exitOf(p.cmd.ProcessState, p.killed.Load())
}

// Kill ends the program's whole tree, and waits for the program.
// It does nothing if the program has ended, since another process may then have its id.
func (p *Process) Kill() {
	select {
	case <-p.done:
		return
	default:
	}
	p.killed.Store(true)
	killTree := p.tree.prepareKill()
	killTree()
	<-p.done
}

// Interrupt sends a signal to the program, gives it a grace period to end by itself, and then does what Kill does.
func (p *Process) Interrupt(signal os.Signal, grace time.Duration) {
	// When the program ends, its children get another parent, and can then not be found.
	killTree := p.tree.prepareKill()
	p.tree.signal(signal)
	select {
	case <-p.done:
	case <-time.After(grace):
	}
	p.Kill()
	killTree()
}

// Close kills the program if it is still running, and takes its terminal back.
func (p *Process) Close() {
	p.Kill()
	if p.releaseTerminal != nil {
		p.releaseTerminal()
	}
}
