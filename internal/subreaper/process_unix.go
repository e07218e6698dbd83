//go:build unix

package subreaper

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// A Process is a command that runs below a reaper. It is safe for concurrent use.
type Process struct {
	pid    int
	reaper *exec.Cmd
	conn   *os.File // leads to the reaper
	done   chan struct{}
	code   int       // valid once done is closed
	once   sync.Once // guards the end of the reaper
}

const (
	// firstConnFD is the lowest file descriptor for the reaper's end of the connection.
	// [exec.Cmd.ExtraFiles] would put it at 3, where it could displace a file that the user has opened for the command.
	firstConnFD = 200
	// extraFD is where the reaper finds a terminal that is not one of the standard streams.
	extraFD = 3
)

// Start starts a command in a process group of its own. The command's streams must be files or nil, and its
// SysProcAttr is ignored. The main function of the calling executable must call [Intercept].
//
// If terminal is not nil, it becomes the command's controlling terminal. Otherwise, if foreground is set, the command
// takes the foreground of the terminal that is its standard input. The caller must call [Process.Close] or [Process.Release].
func Start(cmd *exec.Cmd, terminal *os.File, foreground bool) (*Process, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	conn, connFD, err := inheritedConn()
	if err != nil {
		return nil, err
	}
	reaper := &exec.Cmd{
		Path: self, Dir: cmd.Dir, Env: cmd.Environ(), Stdin: cmd.Stdin, Stdout: cmd.Stdout, Stderr: cmd.Stderr,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	terminalFD := noTerminal
	if terminal != nil {
		terminalFD = slices.Index([]any{cmd.Stdin, cmd.Stdout, cmd.Stderr}, any(terminal))
		if terminalFD < 0 {
			terminalFD, reaper.ExtraFiles = extraFD, []*os.File{terminal}
		}
		reaper.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: terminalFD}
	} else if foreground {
		terminalFD = unix.Stdin
	}
	reaper.Args = append([]string{os.Args[0], reaperArgument, fmt.Sprint(connFD, terminalFD), cmd.Path}, cmd.Args...)
	err = reaper.Start()
	_ = unix.Close(connFD)
	if err != nil {
		conn.Close()
		return nil, err
	}

	p := &Process{reaper: reaper, conn: conn, done: make(chan struct{})}
	reports := bufio.NewReader(conn)
	var errno syscall.Errno
	_, err = fmt.Fscanln(reports, &p.pid, &errno)
	if err == nil && errno != 0 {
		err = errno
	}
	if err != nil {
		p.Release()
		return nil, fmt.Errorf("cannot run %s: %w", cmd.Path, err)
	}
	go p.awaitExit(reports)
	return p, nil
}

// inheritedConn returns a connection whose other end stays open in child processes.
func inheritedConn() (conn *os.File, otherFD int, _ error) {
	syscall.ForkLock.RLock() // No other child may inherit the first end, or the reaper would miss its closing.
	defer syscall.ForkLock.RUnlock()
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, 0, err
	}
	defer unix.Close(fds[1])
	unix.CloseOnExec(fds[0])
	conn = os.NewFile(uintptr(fds[0]), "reaper")
	otherFD, err = unix.FcntlInt(uintptr(fds[1]), unix.F_DUPFD, firstConnFD)
	if err != nil {
		conn.Close()
		return nil, 0, err
	}
	return conn, otherFD, nil
}

// awaitExit reads the command's exit code. If the reaper has been killed instead, it kills what it can still reach.
func (p *Process) awaitExit(reports *bufio.Reader) {
	defer close(p.done)
	if _, err := fmt.Fscanln(reports, &p.code); err != nil {
		_ = unix.Kill(-p.pid, unix.SIGKILL)
		p.code = signalExitBase + int(unix.SIGKILL)
	}
}

// Pid returns the id of the command's process, which is also that of its process group.
func (p *Process) Pid() int { return p.pid }

// Root returns the id of a process that is an ancestor of all that the command has started.
func (p *Process) Root() int { return p.reaper.Process.Pid }

// Done returns a channel that is closed when the command's own process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// ExitCode waits for the command, and returns its exit code, or 128 plus the number of the signal that has ended it.
func (p *Process) ExitCode() int {
	<-p.done
	return p.code
}

// Terminate asks the command and its descendants to end. Like [Process.Close], it spares a daemon that has no probes.
func (p *Process) Terminate() {
	for _, pid := range dependants(p.Root(), p.pid) { // Each may have ended meanwhile.
		_ = unix.Kill(pid, terminationSignal(pid))
		_ = unix.Kill(pid, unix.SIGCONT) // A process that is suspended would not act on the signal.
	}
}

// Close gives the command and its descendants some time to end, kills the rest, and waits until they are gone.
func (p *Process) Close() { p.end(orderKill) }

// Release ends the reaper, and lets the descendants of a command that has ended run on.
func (p *Process) Release() { p.end(orderRelease) }

// end gives the reaper an order, and waits until it has exited. Only the first call counts.
func (p *Process) end(order byte) {
	p.once.Do(func() {
		_, _ = p.conn.Write([]byte{order})        // The reaper may have been killed.
		_ = p.reaper.Process.Signal(unix.SIGCONT) // A reaper that was stopped would never end.
		_ = p.reaper.Wait()
		p.conn.Close()
	})
}

// executable returns a path that runs this executable, even if the file has been replaced where the system allows that.
func executable() (string, error) {
	const own = "/proc/self/exe"
	if _, err := os.Stat(own); err == nil {
		return own, nil
	}
	path, err := os.Executable()
	if err != nil { // A container may have no /proc.
		path, err = exec.LookPath(os.Args[0])
	}
	return path, err
}
