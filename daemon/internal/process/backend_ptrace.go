//go:build linux && (amd64 || arm64)

package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/debugger"

	"github.com/rtsearch/rtsearch/daemon/internal/ptrace"
)

// launch starts a program under Delve, with the folder and the streams of config, and stops it before
// its first instruction. Like Delve's own backend, it closes the files in config. Unlike that backend,
// it lets config.TTY be the controlling terminal even if some streams go elsewhere: the terminal
// takes the place of each stream for which config names nothing else.
func launch(config *debugger.Config, command, env []string, stdin *os.File) (*debugger.Debugger, backend, error) {
	path, err := filepath.Abs(command[0])
	if err != nil {
		return nil, nil, err
	}
	cmd := exec.Command(path, command[1:]...)
	cmd.Dir = config.WorkingDir
	cmd.Env = env

	var terminal *os.File
	streams := []*os.File{nil, os.Stdout, os.Stderr} // indexed by file descriptor
	if config.TTY != "" {
		terminal, err = os.OpenFile(config.TTY, os.O_RDWR|syscall.O_NOCTTY, 0)
		if err != nil {
			return nil, nil, err
		}
		defer terminal.Close()
		streams = []*os.File{terminal, terminal, terminal}
	}
	if config.Foreground {
		streams[0] = stdin
	}
	for i, redirect := range []proc.OutputRedirect{{Path: config.Stdin}, config.Stdout, config.Stderr} {
		file := redirect.File
		if redirect.Path != "" {
			file, err = os.OpenFile(redirect.Path, os.O_RDWR|syscall.O_NOCTTY, 0)
			if err != nil {
				return nil, nil, err
			}
		}
		if file != nil {
			defer file.Close()
			streams[i] = file
		}
	}
	cmd.Stdout, cmd.Stderr = streams[1], streams[2]
	if streams[0] != nil { // A nil *os.File is not a nil io.Reader.
		cmd.Stdin = streams[0]
	}

	switch {
	case terminal != nil:
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	case config.Foreground && isTerminal(streams[0]):
		cmd.SysProcAttr = &syscall.SysProcAttr{Foreground: true}
		signal.Ignore(syscall.SIGTTOU, syscall.SIGTTIN) // They would stop this process, which is then in the background.
	default:
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	}
	tracee, err := ptrace.Launch(cmd, terminal)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot start the program: %w", err)
	}
	return newDebugger(tracee)
}

// attach puts a running process under Delve, and stops it. The cache may be nil.
func attach(pid int, cache *debugInfoCache) (*debugger.Debugger, backend, error) {
	tracee, err := ptrace.Attach(pid)
	if err != nil {
		return nil, nil, err
	}
	tracee.Share(cache)
	return newDebugger(tracee)
}

// A debugInfoCache lets the processes of a [Tree] share the debug information of their binaries.
type debugInfoCache = ptrace.DebugInfoCache

// share makes the process use a cache from now on.
func (p *Process) share(cache *debugInfoCache) { p.backend.(*ptrace.Tracee).Share(cache) }

// newDebugger puts Delve on top of a tracee. If that fails, it kills or releases the program.
func newDebugger(tracee *ptrace.Tracee) (*debugger.Debugger, backend, error) {
	d, err := tracee.Debugger()
	if err != nil {
		tracee.Abandon()
		return nil, nil, err
	}
	return d, tracee, nil
}

// isExec reports whether an error of Delve's says that the process has called exec.
func isExec(err error) bool { return errors.Is(err, ptrace.ErrExec) }
