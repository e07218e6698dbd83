package process

import (
	"errors"
	"fmt"
	"os"

	"github.com/rtsearch/rtsearch/daemon/internal/debuggee"
	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
)

// launch starts a program under Delve, with the folder and the streams of config, and stops it before
// its first instruction. It closes the files in config. The program gets Ctrl-C only with config.Foreground.
func launch(config *debugger.Config, command, env []string, stdin *os.File) (*debugger.Debugger, backend, error) {
	cmd, err := newCommand(command, config.WorkingDir, env)
	if err != nil {
		return nil, nil, err
	}
	_, closeFiles, err := connectStreams(cmd, config, stdin)
	if err != nil {
		return nil, nil, err
	}
	defer closeFiles()
	program, err := debuggee.Launch(cmd, config.Foreground)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot start the program: %w", err)
	}
	d, backend, err := newDebugger(program)
	if err == nil && !config.Foreground {
		shareKeyboard(d)
	}
	return d, backend, err
}

// shareKeyboard turns on the hook that keeps a program's reads of the console from disturbing the prompt.
func shareKeyboard(d *debugger.Debugger) {
	group, unlock := d.LockTargetGroup()
	defer unlock()
	// A program that reads no file has no such variable.
	if flag, err := variableAddress(group.Selected, "internal/poll", "rtsearch_sharesKeyboard"); err == nil {
		_ = writeFlag(group.Selected.Memory(), flag, true) // A program that cannot be written to is gone.
	}
}

// attach puts a running process under Delve, and stops it. The cache may be nil.
func attach(pid int, cache *debugInfoCache) (*debugger.Debugger, backend, error) {
	path, err := Executable(pid)
	if err != nil {
		return nil, nil, err
	}
	program, err := debuggee.Attach(pid, path)
	if err != nil {
		return nil, nil, err
	}
	if cache != nil {
		program.Share(cache)
	}
	return newDebugger(program)
}

// newDebugger puts Delve on top of a program. If that fails, it kills or releases the program.
func newDebugger(program *debuggee.Debuggee) (*debugger.Debugger, backend, error) {
	d, err := program.Debugger()
	if err != nil {
		program.Abandon()
		_ = program.Close()
		return nil, nil, err
	}
	return d, windowsBackend{program}, nil
}

// A windowsBackend is a backend whose program cannot call exec.
type windowsBackend struct{ *debuggee.Debuggee }

func (windowsBackend) Debugger() (*debugger.Debugger, error) { return nil, errors.ErrUnsupported }
