//go:build linux

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A server is an lldb-server that is attached to the program.
type server struct {
	cmd     *exec.Cmd
	conn    *os.File
	replies <-chan string

	running     bool
	breakpoints map[string]bool // the arguments of the requests that have set them
}

// oldestLLDB is the first release that knows the register fs_base. Without that, Delve
// has each thread run an instruction, which spoils a system call that the thread is in.
const oldestLLDB = 17

// findServer returns the path of the newest lldb-server that Debian's packages have installed.
// It does not search the PATH, which is the program's and may be anything.
func findServer() (path string, _ error) {
	const prefix = "/usr/bin/lldb-server-"
	installed, _ := filepath.Glob(prefix + "*")
	newest := oldestLLDB
	for _, candidate := range installed {
		if release, _ := strconv.Atoi(strings.TrimPrefix(candidate, prefix)); release >= newest {
			path, newest = candidate, release
		}
	}
	if path == "" {
		return "", fmt.Errorf("the stand-in for debugserver needs lldb-server %d or later; install the package lldb-19", oldestLLDB)
	}
	return path, nil
}

// attachServer starts the lldb-server at path, and waits until it has stopped a process.
func attachServer(path string, pid int) (*server, error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	conn, serversEnd := os.NewFile(uintptr(fds[0]), "lldb-server"), os.NewFile(uintptr(fds[1]), "stand-in")
	cmd := exec.Command(path, "gdbserver", "--fd=3", "--attach", strconv.Itoa(pid))
	cmd.ExtraFiles = []*os.File{serversEnd}
	cmd.Env = []string{}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: unix.SIGKILL}
	err = cmd.Start()
	serversEnd.Close()
	if err != nil {
		return nil, err
	}
	s := &server{cmd: cmd, conn: conn, replies: packets(conn), breakpoints: make(map[string]bool)}
	_, _ = conn.WriteString("+")
	// Delve would swallow SIGCHLD, whose number is that of SIGSTOP on macOS.
	if !s.call(fmt.Sprintf("QPassSignals:%02x;%02x", int(unix.SIGCHLD), int(unix.SIGCONT))) {
		return nil, errors.New("lldb-server has ended")
	}
	_, _ = conn.WriteString("+")
	if *attach == 0 {
		_ = unix.Kill(pid, unix.SIGCONT) // From now on, only lldb-server holds the program.
	}
	return s, nil
}

// serve passes packets on until the program or the connection has ended.
func (s *server) serve(debugger net.Conn) {
	defer debugger.Close()
	requests := packets(debugger)
	for {
		select {
		case request, ok := <-requests:
			if !ok {
				s.detach()
				return
			}
			s.note(request)
			_, _ = s.conn.WriteString(request)
		case reply, ok := <-s.replies:
			if !ok {
				return
			}
			// If the first thread that lldb-server resumes gets a fatal signal, it fails to resume the others. The exit follows.
			if s.running && strings.HasPrefix(reply, "$E") {
				continue
			}
			s.running = s.running && !strings.HasPrefix(reply, "$T")
			_, _ = io.WriteString(debugger, reply)
		}
	}
}

// note keeps track of what a request does to the program.
func (s *server) note(request string) {
	body, _, _ := strings.Cut(request, "#")
	switch {
	case strings.HasPrefix(body, "$vCont;"):
		s.running = true
	case strings.HasPrefix(body, "$Z"):
		s.breakpoints[body[2:]] = true
	case strings.HasPrefix(body, "$z"):
		delete(s.breakpoints, body[2:])
	}
}

// detach removes the breakpoints, and lets the program run on. It does no harm if the program is gone.
func (s *server) detach() {
	if s.running {
		_, _ = s.conn.WriteString("\x03")
		s.awaitReply()
	}
	for breakpoint := range s.breakpoints {
		s.call("z" + breakpoint)
	}
	s.call("D")
}

// call sends a request, and reports whether a reply has come.
func (s *server) call(body string) bool {
	var checksum byte
	for _, b := range []byte(body) {
		checksum += b
	}
	fmt.Fprintf(s.conn, "$%s#%02x", body, checksum)
	return s.awaitReply()
}

// awaitReply waits for a packet that is not an acknowledgement, and reports whether one has come.
func (s *server) awaitReply() bool {
	for reply := range s.replies {
		if reply[0] == '$' {
			return true
		}
	}
	return false
}

// close ends lldb-server.
func (s *server) close() {
	_ = s.cmd.Process.Kill()
	_ = s.cmd.Wait()
}

// packets returns the packets that come over a connection, and the single bytes between them.
func packets(conn io.Reader) <-chan string {
	received := make(chan string)
	go func() {
		defer close(received)
		from := bufio.NewReader(conn)
		for {
			first, err := from.ReadByte()
			packet := string([]byte{first})
			if err == nil && first == '$' {
				body, _ := from.ReadString('#') // The next read repeats any error.
				checksum := make([]byte, 2)
				_, err = io.ReadFull(from, checksum)
				packet += body + string(checksum)
			}
			if err != nil {
				return
			}
			received <- packet
		}
	}()
	return received
}
