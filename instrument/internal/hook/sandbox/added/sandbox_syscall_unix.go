//go:build ignore

// This file is added to package syscall on Linux and macOS, in a build for the sandbox.
// It asks rtsearch over a Unix socket, for the hooks on the wrappers of system calls.

package syscall

import (
	"internal/bytealg"
	"unsafe"

	rtsearch_sandbox "runtime.rtsearch/agent/sandbox"
)

// rtsearch_startChecks does nothing, since each hook calls its own check.
func rtsearch_startChecks() {}

// Rtsearch_ask asks a question, and returns the text of the answer or the answer's errno.
// If rtsearch does not answer, the error is EACCES. Outside the sandbox, everything is allowed.
func Rtsearch_ask(q rtsearch_sandbox.Question, arguments string) (string, error) {
	if rtsearch_socket == "" {
		return "", nil
	}
	connection, err := rtsearch_dial()
	if err != nil {
		return "", EACCES
	}
	defer Close(connection)
	return rtsearch_askOn(connection, q, arguments)
}

// rtsearch_askOn is like Rtsearch_ask, on a connection that is already open.
func rtsearch_askOn(connection int, q rtsearch_sandbox.Question, arguments string) (string, error) {
	answer := rtsearch_exchange(connection, rtsearch_encode(q, arguments))
	switch {
	case len(answer) == 0:
		return "", EACCES
	case answer[0] != 0:
		return "", Errno(answer[0])
	}
	return string(answer[1:]), nil
}

// rtsearch_dial connects to rtsearch, and returns the descriptor of the connection.
func rtsearch_dial() (int, error) {
	fd, err := Socket(AF_UNIX, SOCK_STREAM, 0)
	if err != nil {
		return -1, err
	}
	CloseOnExec(fd)
	for err = EINTR; err == EINTR; {
		err = Connect(fd, &SockaddrUnix{Name: rtsearch_socket})
	}
	if err != nil && err != EISCONN {
		Close(fd)
		return -1, err
	}
	return fd, nil
}

// rtsearch_exchange sends a question and reads the whole answer. It avoids
// Read and Write, because the race detector takes those for synchronisation.
func rtsearch_exchange(fd int, question []byte) (answer []byte) {
	for len(question) > 0 {
		n, err := write(fd, question)
		if err == nil {
			question = question[n:]
		} else if err != EINTR {
			return nil
		}
	}
	Shutdown(fd, SHUT_WR)
	var buffer [256]byte
	for {
		n, err := read(fd, buffer[:])
		if n > 0 {
			answer = append(answer, buffer[:n]...)
		} else if err != EINTR {
			return answer
		}
	}
}

// Rtsearch_changeQuestion returns the question for a call that changes a file, given the call's AT_ flags.
func Rtsearch_changeQuestion(flags int) rtsearch_sandbox.Question {
	if flags&rtsearch_noFollow != 0 {
		return rtsearch_sandbox.MayChangeLink
	}
	return rtsearch_sandbox.MayChange
}

// Rtsearch_checkFile asks about a file that a system call changes. dir and path are as for openat(2). It reports
// whether the call is to be skipped, and the error to return then. That error is nil if the call is to pretend success.
func Rtsearch_checkFile(q rtsearch_sandbox.Question, dir int, path string) (skip bool, _ error) {
	return rtsearch_checkPath(q, "", dir, path)
}

// Rtsearch_checkOpen is like Rtsearch_checkFile for a call that opens a file. It asks
// only if the flags allow a change. A call that is to pretend success gets /dev/null.
func Rtsearch_checkOpen(dir int, path string, flags int) (skip bool, fd int, err error) {
	if !rtsearch_checking || flags&(O_WRONLY|O_RDWR|O_CREAT|O_TRUNC) == 0 {
		return false, 0, nil
	}
	skip, err = rtsearch_checkPath(rtsearch_sandbox.MayOpen, rtsearch_decimal(flags)+"\x00", dir, path)
	if skip && err == nil {
		fd, err = Open("/dev/null", O_RDWR|O_CLOEXEC, 0)
		return true, fd, err
	}
	return skip, -1, err
}

// rtsearch_checkPath is like Rtsearch_checkFile. before holds the question's arguments that come before the path.
func rtsearch_checkPath(q rtsearch_sandbox.Question, before string, dir int, path string) (skip bool, err error) {
	if !rtsearch_checking || path == "" && dir < 0 || bytealg.IndexByteString(path, 0) >= 0 {
		return false, nil // a call with such a path fails by itself
	}
	if !rtsearch_hasPrefix(path, "/") {
		var base string
		if dir < 0 {
			base, err = Getwd()
		} else {
			base, err = rtsearch_pathOf(dir)
		}
		switch {
		case err != nil:
			return true, err
		case !rtsearch_hasPrefix(base, "/"): // a pipe or a socket
			return false, nil
		case path == "":
			path = base
		default:
			path = base + "/" + path
		}
	}
	_, err = Rtsearch_ask(q, before+path)
	if err == Errno(rtsearch_sandbox.Pretend) {
		return true, nil
	}
	return err != nil, err
}

// rtsearch_checkSocket asks whether the socket fd may use an address, and returns the error of a refusal, or nil.
func rtsearch_checkSocket(q rtsearch_sandbox.Question, fd int, address unsafe.Pointer, size _Socklen) error {
	if !rtsearch_checking || address == nil || size < 2 {
		return nil
	}
	raw := string(unsafe.Slice((*byte)(address), size))
	if path, _ := rtsearch_cut(raw[2:], 0); path == rtsearch_socket {
		return nil // this is rtsearch_dial, on its way to ask a question
	}
	network := "udp"
	if kind, _ := GetsockoptInt(fd, SOL_SOCKET, SO_TYPE); kind == SOCK_STREAM {
		network = "tcp"
	}
	dir, _ := Getwd() // only a Unix socket with a relative path needs it
	_, err := Rtsearch_ask(q, network+"\x00"+dir+"\x00"+raw)
	return err
}

// rtsearch_noteBound tells rtsearch the address of a socket after a call of bind. If that call has failed, the port is zero.
func rtsearch_noteBound(fd int) {
	var address RawSockaddrAny
	size := _Socklen(SizeofSockaddrAny)
	if rtsearch_checking && getsockname(fd, &address, &size) == nil {
		rtsearch_checkSocket(rtsearch_sandbox.HasBound, fd, unsafe.Pointer(&address), min(size, SizeofSockaddrAny))
	}
}

// Rtsearch_checkSignal returns the error for a signal that is refused, or nil.
func Rtsearch_checkSignal(pid int, signal Signal) error {
	if !rtsearch_checking || signal == 0 || pid == Getpid() {
		return nil
	}
	_, err := Rtsearch_ask(rtsearch_sandbox.MaySignal, rtsearch_decimal(pid))
	return err
}
