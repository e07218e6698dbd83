//go:build linux && (amd64 || arm64) && !debugserver

package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/go-delve/delve/service/debugger"

	"github.com/rtsearch/rtsearch/daemon/internal/ptrace"
)

// launch starts a program under Delve, with the folder and the streams of config, and stops it before
// its first instruction. Like Delve's own backend, it closes the files in config. Unlike that backend,
// it lets config.TTY be the controlling terminal even if some streams go elsewhere: the terminal
// takes the place of each stream for which config names nothing else.
func launch(config *debugger.Config, command, env []string, stdin *os.File) (*debugger.Debugger, backend, error) {
	cmd, err := newCommand(command, config.WorkingDir, env)
	if err != nil {
		return nil, nil, err
	}
	terminal, closeFiles, err := connectStreams(cmd, config, stdin)
	if err != nil {
		return nil, nil, err
	}
	defer closeFiles()
	switch {
	case terminal != nil:
		cmd.SysProcAttr = new(syscall.SysProcAttr)
	case takesForeground(cmd, config):
		cmd.SysProcAttr = &syscall.SysProcAttr{Foreground: true}
		allowBackground()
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

// checkAttach returns an error if this process may not trace a descendant. It stops that descendant for a moment.
func checkAttach(pid int) error {
	tracee, err := ptrace.Attach(pid)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOSYS) {
		return errPtraceForbidden
	}
	if err != nil {
		return fmt.Errorf("the program cannot be paused: %w", err)
	}
	return tracee.Detach(pid, false)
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
