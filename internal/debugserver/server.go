//go:build unix

package debugserver

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/rtsearch/rtsearch/internal/ctty"
)

// A Server is a debugserver that has stopped a program. The caller must close it.
type Server struct {
	process *os.Process
	done    <-chan struct{} // closed when the process has ended
	job     *ctty.Job       // nil unless the program has a terminal of its own
	conn    net.Conn
	relay   relay

	placeholder *os.File // the placeholder exits when this is closed; nil before Connect
	closeOnce   sync.Once
}

// exitTimeout is how long debugserver gets to release its program and exit.
const exitTimeout = 10 * time.Second

// errRefused reports an exit of debugserver before it has connected. It writes the reason only to the system's log.
var errRefused = errors.New("debugserver has given up; if macOS has refused it permission, " + permissionAdvice)

// Launch starts a program in a process group of its own, and stops it before its first instruction. The program's streams
// must be files or nil. If terminal is not nil, it becomes the controlling terminal; see [Server.SetForeground].
func Launch(program *exec.Cmd, terminal *os.File) (*Server, error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	return start(launchCommand(program, null), terminal, slices.Concat([]string{"--", program.Path}, program.Args[1:]))
}

// Attach stops a running process.
func Attach(pid int) (*Server, error) {
	return start(&exec.Cmd{Args: []string{"--attach=" + strconv.Itoa(pid)}}, nil, nil)
}

// start runs debugserver as cmd describes, and waits until it has connected. cmd has no path, and only options as its arguments.
func start(cmd *exec.Cmd, terminal *os.File, operands []string) (*Server, error) {
	executable, err := find()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	// With its signals masked, a nil dereference would stop the program for good, and not become a panic.
	options := []string{"--unmask-signals", "--reverse-connect", listener.Addr().String()}
	cmd.Path, cmd.Args = executable[0], slices.Concat(executable, cmd.Args, options, operands)

	s := new(Server)
	if err := s.startProcess(cmd, terminal); err != nil {
		return nil, fmt.Errorf("cannot run debugserver: %w", err)
	}
	go func() {
		<-s.done
		listener.Close()
	}()
	s.conn, err = listener.Accept()
	if err != nil {
		_ = s.process.Kill() // It has usually ended already.
		return nil, errRefused
	}
	return s, nil
}

// startProcess starts debugserver in a process group of its own, where no key of a terminal sends it a signal.
func (s *Server) startProcess(cmd *exec.Cmd, terminal *os.File) (err error) {
	if terminal != nil {
		s.job, err = ctty.StartJob(cmd, terminal)
		if err == nil {
			s.process, s.done = cmd.Process, s.job.Done()
		}
		return err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = cmd.Wait()
	}()
	s.process, s.done = cmd.Process, done
	return nil
}

// SetForeground puts the program in the foreground of the terminal that was given to [Launch].
func (s *Server) SetForeground(pid int) error { return s.job.SetForeground(pid) }

// ExitCode returns the program's exit code, or 128 plus the number of the signal that has ended it.
// It reports false if the program is not known to have ended. It also knows of an end while the program was stopped.
func (s *Server) ExitCode() (code int, ended bool) { return s.relay.exitCode() }

// Resumes returns a number that changes whenever the program is resumed.
func (s *Server) Resumes() int64 { return s.relay.resumes.Load() }

// Close ends debugserver. If the program is still alive, debugserver first removes the breakpoints and lets it run on.
// Close may be called more than once, and while Delve is using the connection.
func (s *Server) Close() {
	s.closeOnce.Do(func() {
		s.conn.Close()
		s.awaitExit()
		_ = s.placeholder.Close() // The file may be nil.
	})
}

// awaitExit waits until debugserver has exited, and kills it if that takes too long.
func (s *Server) awaitExit() {
	select {
	case <-s.done:
	case <-time.After(exitTimeout):
		_ = s.process.Kill()
		<-s.done
	}
}
