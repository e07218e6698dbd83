package cli

// An editor starts rtsearch as "rtsearch @FILE", because its terminals would substitute variables
// of their own in a command line. The file holds the arguments, a folder and environment variables.

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"github.com/rtsearch/rtsearch/internal/environ"
)

// An invocation is a command line, with the folder and the environment that it is meant for.
//
// This process never changes its own folder or environment. The commands that run a program under
// the debugger pass dir and env on as values. For any other command, see [invocation.runInChild].
type invocation struct {
	args []string
	dir  string   // absolute, or empty for the current folder
	env  []string // nil for the environment of this process
}

// readInvocation returns the invocation that the arguments of this process stand for.
func readInvocation(args []string) (invocation, error) {
	if len(args) != 1 || !strings.HasPrefix(args[0], "@") {
		return invocation{args: args}, nil
	}
	file := args[0][1:]
	data, err := os.ReadFile(file)
	if err != nil {
		return invocation{}, err
	}
	var line struct {
		Args []string
		Cwd  string
		Env  map[string]string
	}
	if err := json.Unmarshal(data, &line); err != nil {
		return invocation{}, fmt.Errorf("%s holds no command line: %w", file, err)
	}

	inv := invocation{args: append([]string{}, line.Args...)} // for nil, cobra would use os.Args
	inv.env, err = environ.WithMap(nil, line.Env)
	if err != nil || line.Cwd == "" {
		return inv, err
	}
	inv.dir, err = environ.WorkingFolder(line.Cwd)
	inv.env = environ.With(inv.env, "PWD="+inv.dir)
	return inv, err
}

// isOwn reports whether the invocation is meant for the folder and the environment of this process.
func (inv invocation) isOwn() bool { return inv.dir == "" && inv.env == nil }

// runInChild has a copy of rtsearch run the command line in its folder and environment, and returns
// the copy's exit code as an error. It serves the commands that depend on their process's folder and
// environment throughout, such as mutate. It passes on the signals that would have ended this process.
func (inv invocation) runInChild(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.CommandContext(ctx, self, inv.args...)
	child.Args[0] = os.Args[0]
	child.Dir = inv.dir
	child.Env = inv.env
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	child.Cancel = func() error { return child.Process.Signal(syscall.SIGTERM) }

	interrupts := make(chan os.Signal, 2)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	if err := child.Start(); err != nil {
		return err
	}
	ended := make(chan error)
	go func() { ended <- child.Wait() }()
	for {
		select {
		case <-interrupts:
			if !inForeground() { // otherwise the terminal has sent Ctrl-C to both processes
				_ = child.Process.Signal(os.Interrupt) // the child may have just ended
			}
		case err := <-ended:
			if state := child.ProcessState; state != nil && state.Exited() {
				return &exitError{code: state.ExitCode()}
			}
			return err
		}
	}
}
