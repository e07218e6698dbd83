package subreaper

import (
	"os"
	"os/exec"
)

// A Process is a command that is a child of this process. Its descendants are out of reach.
// The methods are described in process_unix.go.
type Process struct {
	cmd  *exec.Cmd
	done chan struct{}
}

// Intercept does nothing on this system.
func Intercept() {}

// Start starts a command, which shares the console of this process.
func Start(cmd *exec.Cmd, _ *os.File, _ bool) (*Process, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		_ = cmd.Wait() // ExitCode reports a failure.
	}()
	return p, nil
}

func (p *Process) Pid() int              { return p.cmd.Process.Pid }
func (p *Process) Root() int             { return p.Pid() }
func (p *Process) Done() <-chan struct{} { return p.done }
func (p *Process) Terminate()            { _ = p.cmd.Process.Kill() }
func (p *Process) Close()                { <-p.done }
func (p *Process) Release()              {}

func (p *Process) ExitCode() int {
	<-p.done
	return p.cmd.ProcessState.ExitCode()
}
