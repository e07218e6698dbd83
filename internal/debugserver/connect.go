//go:build unix

package debugserver

import (
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// firstPlaceholderFD is the lowest descriptor for the placeholder's end of its connection.
// macOS allows a process only 256 descriptors by default.
const firstPlaceholderFD = 200

// Connect calls startDelve, which must make Delve launch or attach with its backend "lldb". Delve then controls
// the server's program, and starts none. The main function of the calling executable must call [Intercept].
func (s *Server) Connect(startDelve func() error) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	conn, inheritedFD, err := inheritedConn()
	if err != nil {
		return err
	}
	defer unix.Close(inheritedFD)
	s.placeholder = conn
	go func() {
		defer conn.Close() // Then the placeholder exits, and Delve no longer waits for a connection.
		var address string
		if _, err := fmt.Fscanln(conn, &address); err != nil {
			return
		}
		if delve, err := net.Dial("tcp", address); err == nil {
			s.relay.run(delve, s.conn)
		}
	}()

	environment.Lock()
	defer environment.Unlock()
	defer setVariable(pathVariable, self)()
	defer setVariable(placeholderVariable, strconv.Itoa(inheritedFD))()
	return startDelve()
}

// setVariable sets a variable in the environment of this process, and returns a function that undoes the change.
func setVariable(name, value string) (undo func()) {
	old, wasSet := os.LookupEnv(name)
	_ = os.Setenv(name, value) // Only an invalid name or value could fail.
	if wasSet {
		return func() { _ = os.Setenv(name, old) }
	}
	return func() { _ = os.Unsetenv(name) }
}

// inheritedConn returns a connection whose other end stays open in child processes. Closing the connection ends a read of it.
func inheritedConn() (conn *os.File, otherFD int, _ error) {
	syscall.ForkLock.RLock() // No child may inherit the first end, or the placeholder would miss its closing.
	defer syscall.ForkLock.RUnlock()
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return nil, 0, err
	}
	defer unix.Close(fds[1])
	unix.CloseOnExec(fds[0])
	err = unix.SetNonblock(fds[0], true)
	if err == nil {
		otherFD, err = unix.FcntlInt(uintptr(fds[1]), unix.F_DUPFD, firstPlaceholderFD)
	}
	if err != nil {
		_ = unix.Close(fds[0])
		return nil, 0, err
	}
	return os.NewFile(uintptr(fds[0]), "placeholder"), otherFD, nil
}
