// Package host runs a program for the MCP server. A process can have only one daemon, and the server may be killed at
// any time, so each program gets processes of its own:
//
//	rtsearch mcp                      the server, which holds a pipe to the daemon's standard input
//	  rtsearch mcp --role supervisor  on Linux, inherits the orphans, and kills all that is left when the daemon has ended
//	    rtsearch mcp --role daemon    reads a [Spec] from that pipe, and ends when the pipe does
//	      go build, the program       write to an [Output]
//
// host.go has the server's side, daemon.go the daemon's, and tree_linux.go the supervisor's. output.go collects the output.
package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// A Spec says what to run. The fields that [daemon.Config] has too mean the same as there.
type Spec struct {
	Name     string
	Dir      string // the absolute folder to build in
	Packages []string
	Scope    []string
	Tags     string
	Test     bool
	Command  []string

	Args     []string
	WorkDir  string            // the absolute folder to run in
	Env      map[string]string // is added to the server's environment
	Input    string            // comes through a pipe on standard input, unless it is empty
	Terminal bool              // all three standard streams are a pseudo-terminal
}

// A request is what the server writes to the daemon's standard input.
type request struct {
	Spec
	TerminalPath string
}

// A response is what the daemon writes to its standard output.
type response struct {
	Endpoint api.Endpoint
	Error    string
}

// A Host is a running daemon, which starts its program when a client asks. The daemon outlives the program.
type Host struct {
	Spec     Spec
	Endpoint api.Endpoint
	Output   *Output

	cmd    *exec.Cmd
	input  io.WriteCloser
	exited chan struct{} // closed when cmd has been waited for
}

// Start starts a daemon. The caller must call [Host.Stop].
func Start(spec Spec) (*Host, error) {
	output, err := newOutput(spec.Terminal)
	if err != nil {
		return nil, err
	}
	h := &Host{Spec: spec, Output: output, exited: make(chan struct{})}
	answer, err := h.startProcess()
	if err != nil {
		output.close()
		return nil, fmt.Errorf("cannot start a daemon: %w", err)
	}
	defer answer.Close()
	var r response
	err = errors.Join(json.NewEncoder(h.input).Encode(request{spec, output.writer.Name()}), json.NewDecoder(answer).Decode(&r))
	if err != nil {
		r.Error = fmt.Sprintf("the daemon has failed to start: %v", err)
	}
	if r.Error != "" {
		h.Stop()
		return nil, errors.New(r.Error)
	}
	h.Endpoint = r.Endpoint
	return h, nil
}

// startProcess starts the first process of the host, and returns its standard output.
func (h *Host) startProcess() (answer *os.File, err error) {
	h.cmd, err = commandFor(supervisorRole)
	if err != nil {
		return nil, err
	}
	h.cmd.Dir = h.Spec.Dir
	h.cmd.Stderr = h.Output.writer
	// Apart from the client's terminal, the program cannot draw on it. Apart from the
	// client's process group, the daemon lives through a SIGKILL to that group, and cleans up.
	h.cmd.SysProcAttr = detached()
	h.input, err = h.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answer, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdout.Close()
	h.cmd.Stdout = stdout
	if err := h.cmd.Start(); err != nil {
		answer.Close()
		return nil, err
	}
	go func() {
		defer close(h.exited)
		_ = h.cmd.Wait() // The daemon's state says how the program has ended.
	}()
	return answer, nil
}

// commandFor returns the command that runs this executable in a role.
func commandFor(role string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return exec.Command(self, "mcp", "--role", role), nil
}

// PID returns the id of the process from which all others of the host descend.
func (h *Host) PID() int { return h.cmd.Process.Pid }

// stopTimeout limits the wait for a host's end. A daemon that is stuck takes three seconds.
const stopTimeout = 10 * time.Second

// Stop ends the daemon, its build, its program and what that has started, and waits for their end.
func (h *Host) Stop() {
	h.input.Close()
	select {
	case <-h.exited:
	case <-time.After(stopTimeout):
	}
	h.Output.close()
}
