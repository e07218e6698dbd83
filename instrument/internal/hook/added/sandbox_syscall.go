//go:build ignore

// This file is added to package syscall, in a build for the sandbox. It puts the questions of agent/sandbox.

package syscall

import (
	"internal/bytealg"
	"unsafe"

	rtsearch_sandbox "runtime.rtsearch/agent/sandbox"
)

// These are read once, since a program may clear its environment.
var (
	rtsearch_socket   string
	rtsearch_checking bool // the hooks ask about files, sockets and signals
)

func init() {
	rtsearch_socket, _ = Getenv(rtsearch_sandbox.SocketVariable)
	supervised, _ := Getenv(rtsearch_sandbox.SupervisedVariable)
	rtsearch_checking = rtsearch_socket != "" && supervised == ""
	if enter, _ := Getenv(rtsearch_sandbox.EnterVariable); enter != "" {
		rtsearch_enter()
	}
}

// rtsearch_enter takes the working folder and the environment that rtsearch gives the programs that it starts itself.
func rtsearch_enter() {
	Unsetenv(rtsearch_sandbox.EnterVariable)
	text, err := Rtsearch_ask(rtsearch_sandbox.Enter, "")
	dir, variables := rtsearch_cut(text, 0)
	if err == nil {
		err = Chdir(dir)
	}
	if err == nil {
		err = rtsearch_installFilter()
	}
	if err != nil {
		println("rtsearch: the program cannot enter its sandbox:", err.Error())
		Exit(2)
	}
	for variables != "" {
		var variable string
		variable, variables = rtsearch_cut(variables, 0)
		name, value := rtsearch_cut(variable, '=')
		Setenv(name, value)
	}
}

// Rtsearch_withSandbox returns an environment that keeps the hooks of a child at work.
func Rtsearch_withSandbox(env []string) []string {
	if rtsearch_socket == "" {
		return env
	}
	const socket, supervised = rtsearch_sandbox.SocketVariable + "=", rtsearch_sandbox.SupervisedVariable + "=1"
	for _, variable := range env {
		if rtsearch_hasPrefix(variable, socket) {
			return env
		}
	}
	env = append(env[:len(env):len(env)], socket+rtsearch_socket)
	if !rtsearch_checking {
		env = append(env, supervised)
	}
	return env
}

// Rtsearch_ask returns the text of the answer, or its errno. If there is no answer, that is a refusal.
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

func rtsearch_askOn(connection int, q rtsearch_sandbox.Question, arguments string) (string, error) {
	answer := rtsearch_exchange(connection, []byte(string(q)+"\x00"+rtsearch_decimal(Getpid())+"\x00"+arguments))
	switch {
	case len(answer) == 0:
		return "", EACCES
	case answer[0] != 0:
		return "", Errno(answer[0])
	}
	return string(answer[1:]), nil
}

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

// rtsearch_exchange avoids Read and Write, which the race detector takes for synchronisation.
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

func rtsearch_decimal(n int) string {
	switch {
	case n < 0:
		return "-" + rtsearch_decimal(-n)
	case n < 10:
		return "0123456789"[n : n+1]
	}
	return rtsearch_decimal(n/10) + rtsearch_decimal(n%10)
}

// Rtsearch_change returns the question for a call that changes a file, given its AT_ flags.
func Rtsearch_change(flags int) rtsearch_sandbox.Question {
	if flags&rtsearch_noFollow != 0 {
		return rtsearch_sandbox.MayChangeLink
	}
	return rtsearch_sandbox.MayChange
}

// Rtsearch_checkFile reports whether a call is to be skipped, and the error that it returns then.
func Rtsearch_checkFile(q rtsearch_sandbox.Question, dir int, path string) (skip bool, _ error) {
	return rtsearch_checkPath(q, "", dir, path)
}

// Rtsearch_checkOpen reports whether a call is to be skipped, and its results then.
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

func rtsearch_checkSocket(q rtsearch_sandbox.Question, fd int, address unsafe.Pointer, size _Socklen) error {
	if !rtsearch_checking || address == nil || size < 2 {
		return nil
	}
	raw := string(unsafe.Slice((*byte)(address), size))
	if path, _ := rtsearch_cut(raw[2:], 0); path == rtsearch_socket {
		return nil // it is the connection for a question
	}
	network := "udp"
	if kind, _ := GetsockoptInt(fd, SOL_SOCKET, SO_TYPE); kind == SOCK_STREAM {
		network = "tcp"
	}
	dir, _ := Getwd() // only a relative path needs it
	_, err := Rtsearch_ask(q, network+"\x00"+dir+"\x00"+raw)
	return err
}

// rtsearch_bound tells the address of a socket after a call of bind. If that has failed, the port is zero.
func rtsearch_bound(fd int) {
	var address RawSockaddrAny
	size := _Socklen(SizeofSockaddrAny)
	if rtsearch_checking && getsockname(fd, &address, &size) == nil {
		rtsearch_checkSocket(rtsearch_sandbox.HasBound, fd, unsafe.Pointer(&address), min(size, SizeofSockaddrAny))
	}
}

// Rtsearch_checkSignal returns the error of a signal that is refused.
func Rtsearch_checkSignal(pid int, signal Signal) error {
	if !rtsearch_checking || signal == 0 || pid == Getpid() {
		return nil
	}
	_, err := Rtsearch_ask(rtsearch_sandbox.MaySignal, rtsearch_decimal(pid))
	return err
}

// An added file can import only what its package does, which leaves out package strings.

func rtsearch_hasPrefix(text, prefix string) bool {
	return len(text) >= len(prefix) && text[:len(prefix)] == prefix
}

func rtsearch_cut(text string, separator byte) (before, after string) {
	if i := bytealg.IndexByteString(text, separator); i >= 0 {
		return text[:i], text[i+1:]
	}
	return text, ""
}
