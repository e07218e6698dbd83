//go:build darwin || debugserver

package process

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/go-delve/delve/pkg/proc"
	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
	"github.com/rtsearch/rtsearch/internal/debugserver"
)

// A debugserverBackend stands for Delve's backend "lldb", with a debugserver that this process has started.
type debugserverBackend struct {
	server   *debugserver.Server
	pid      int
	launched bool
	member   *groupMember // nil before the first call of interruptPending
}

// launch starts a program under Delve, with the folder and the streams of config, and stops it before
// its first instruction. It closes the files in config. See [connectStreams] for the meaning of config.TTY.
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

	d, b, err := launchWithServer(cmd, terminal)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot start the program: %w", err)
	}
	if takesForeground(cmd, config) {
		allowBackground()
		setForeground(unix.Stdin, b.pid)
	}
	return d, b, nil
}

// launchWithServer has debugserver start a command, in the foreground of the terminal unless that is nil.
func launchWithServer(cmd *exec.Cmd, terminal *os.File) (*debugger.Debugger, *debugserverBackend, error) {
	server, err := debugserver.Launch(cmd, terminal)
	if err != nil {
		return nil, nil, err
	}
	d, b, err := connect(server, 0, cmd.Path)
	if err == nil && terminal != nil {
		err = server.SetForeground(b.pid)
		if err != nil {
			b.Abandon()
		}
	}
	return d, b, err
}

// attach puts a running process under Delve, and stops it.
func attach(pid int, _ *debugInfoCache) (*debugger.Debugger, backend, error) {
	path, err := Executable(pid)
	if err != nil {
		return nil, nil, err
	}
	server, err := debugserver.Attach(pid)
	if err != nil {
		return nil, nil, err
	}
	return connect(server, pid, path)
}

// connect puts Delve on top of a server, whose program runs the binary at path. attachedPid
// is zero if the server has launched the program. If connect fails, it closes the server.
func connect(server *debugserver.Server, attachedPid int, path string) (*debugger.Debugger, *debugserverBackend, error) {
	var d *debugger.Debugger
	err := server.Connect(func() (err error) {
		d, err = debugger.New(&debugger.Config{Backend: "lldb", AttachPid: attachedPid}, []string{path})
		return err
	})
	if err != nil {
		server.Close()
		return nil, nil, err
	}
	return d, &debugserverBackend{server: server, pid: d.ProcessPid(), launched: attachedPid == 0}, nil
}

// Poll returns a [proc.ErrProcessExited] if debugserver has reported the program's end.
func (b *debugserverBackend) Poll() error {
	if code, ended := b.server.ExitCode(); ended {
		return proc.ErrProcessExited{Pid: b.pid, Status: code}
	}
	return nil
}

// Abandon kills a launched program, or has debugserver release an attached one.
func (b *debugserverBackend) Abandon() {
	if b.launched && b.Poll() == nil {
		_ = syscall.Kill(b.pid, syscall.SIGKILL) // The program may be ending by itself.
	}
	b.server.Close()
}

// Close ends debugserver.
func (b *debugserverBackend) Close() error {
	b.member.end()
	b.server.Close()
	return nil
}

func (*debugserverBackend) CatchBreakpointCalls(bool)             {}
func (*debugserverBackend) SetReadDeadline(time.Time)             {}
func (*debugserverBackend) Debugger() (*debugger.Debugger, error) { return nil, errors.ErrUnsupported }
