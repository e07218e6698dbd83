package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/subreaper"
)

// A Command is a program's first process that is not under the debugger, such as make. Its probed
// descendants announce themselves to a [Tree], and so does the process itself if it has probes.
type Command struct {
	process         *subreaper.Process
	reclaimTerminal func()
}

// LookCommand returns the absolute path of the executable that a shell would run for a name, in a folder and an
// environment as for [Launch]. If there is no such executable, the error wraps [fs.ErrNotExist].
func LookCommand(name, dir string, env []string) (string, error) {
	var candidates []string
	switch {
	case name == "":
	case filepath.Base(name) != name:
		candidates = []string{name}
	default:
		for _, folder := range filepath.SplitList(environ.Get(env, "PATH")) { // Unlike package exec, a shell allows relative folders.
			candidates = append(candidates, filepath.Join(folder, name))
		}
	}
	var failure error = notFoundError(name)
	for _, candidate := range candidates {
		absolute, _ := filepath.Abs(environ.PathIn(dir, candidate))
		path, err := exec.LookPath(absolute)
		if err == nil {
			return path, nil
		}
		if _, statErr := os.Stat(absolute); statErr == nil {
			failure = fmt.Errorf("cannot run %s: %w", name, errors.Unwrap(err)) // The outer error only names the file.
		}
	}
	return "", failure
}

// A notFoundError is the name of a command that does not exist.
type notFoundError string

func (e notFoundError) Error() string {
	return fmt.Sprintf("cannot run %q: there is no such command", string(e))
}
func (notFoundError) Unwrap() error { return fs.ErrNotExist }

// StartCommand starts the executable at path, which runs at once. The other parameters mean the same as for [Launch].
func StartCommand(path string, command []string, dir string, env []string, stdin *os.File, streams Streams) (*Command, error) {
	config := new(debugger.Config)
	reclaimTerminal, err := configureStreams(config, streams)
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: path, Args: command, Dir: dir, Env: withFolder(env, dir)}
	started, err := startBelowReaper(cmd, config, stdin)
	if err != nil {
		reclaimTerminal()
		return nil, err
	}
	if streams.Foreground && streams.Terminal == "" {
		reclaimTerminal = moveToForeground(started.Pid(), reclaimTerminal)
	}
	return &Command{process: started, reclaimTerminal: sync.OnceFunc(reclaimTerminal)}, nil
}

func startBelowReaper(cmd *exec.Cmd, config *debugger.Config, stdin *os.File) (*subreaper.Process, error) {
	terminal, closeFiles, err := connectStreams(cmd, config, stdin)
	if err != nil {
		return nil, err
	}
	defer closeFiles()
	foreground := takesForeground(cmd, config)
	if foreground {
		defer allowBackground() // If it came first, the command would inherit the ignoring of those signals.
	}
	return subreaper.Start(cmd, terminal, foreground)
}

// Pid returns the id of the process.
func (c *Command) Pid() int { return c.process.Pid() }

// Done returns a channel that is closed when the process has ended.
func (c *Command) Done() <-chan struct{} { return c.process.Done() }

// Ended reports whether the process has ended.
func (c *Command) Ended() bool { return isClosed(c.Done()) }

// Wait waits until the process has ended, and returns its exit code.
func (c *Command) Wait() ExitError { return ExitError(c.process.ExitCode()) }

// CheckDebugger returns an error that says why the command's descendants cannot be put under the debugger, if they cannot.
func (c *Command) CheckDebugger() error { return checkAttach(c.process.Root()) }

// Close ends the process and its descendants, and says how the process ended. But if it has ended by itself, its
// descendants run on, as in a plain run. Close calls release to free those that are under the debugger, and tells it
// whether they are to end. It may be called while another goroutine is stuck in that function.
func (c *Command) Close(release func(ending bool)) api.Exit {
	defer c.reclaimTerminal()
	exit := api.Exit{Code: signalExitBase + int(syscall.SIGKILL), Stopped: true}
	if c.Ended() {
		exit = api.Exit{Code: c.process.ExitCode()}
	}
	// These signals usually reach only the process itself, which has had no chance to end what it has started.
	killers := []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL, syscall.SIGTERM}
	if !slices.Contains(killers, syscall.Signal(exit.Code-signalExitBase)) {
		release(false)
		c.process.Release()
		return exit
	}
	c.process.Terminate()
	release(true)
	c.process.Close()
	return exit
}
