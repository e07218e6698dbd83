package subreaper

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/job"
)

// A Process is a command that is a child of this process. A job holds it and its descendants.
// The methods are described in process_unix.go.
type Process struct {
	cmd  *exec.Cmd
	job  *job.Job
	done chan struct{}
}

// Intercept does nothing on this system.
func Intercept() {}

// Start starts a command, which shares the console of this process.
func Start(cmd *exec.Cmd, _ *os.File, _ bool) (*Process, error) {
	// For a batch file, cmd.exe looks at the first word again. It would take the slash of "./build" for an option.
	if extension := strings.ToLower(filepath.Ext(cmd.Path)); extension == ".bat" || extension == ".cmd" {
		cmd.Args = slices.Concat([]string{cmd.Path}, cmd.Args[1:])
	}
	j, err := job.Start(cmd, (*exec.Cmd).Start)
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, job: j, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		_ = cmd.Wait() // ExitCode reports a failure.
	}()
	return p, nil
}

func (p *Process) Pid() int              { return p.cmd.Process.Pid }
func (p *Process) Root() int             { return p.Pid() }
func (p *Process) Done() <-chan struct{} { return p.done }
func (p *Process) Release()              { p.job.Release() }

// Terminate kills the processes at once, because Windows has no way to ask them to end.
func (p *Process) Terminate() { p.job.Kill() }

func (p *Process) Close() {
	p.job.Close()
	<-p.done
}

func (p *Process) ExitCode() int {
	<-p.done
	return p.cmd.ProcessState.ExitCode()
}
