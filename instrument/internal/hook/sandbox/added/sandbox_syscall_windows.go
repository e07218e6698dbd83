//go:build ignore

// This file is added to package syscall on Windows, in a build for the sandbox.
// It asks rtsearch over a named pipe, and has the checks of sockets and processes.

package syscall

import (
	"runtime"
	"unsafe"

	rtsearch_sandbox "runtime.rtsearch/agent/sandbox"
)

var (
	rtsearch_CallNamedPipeW = modkernel32.NewProc("CallNamedPipeW")
	rtsearch_GetProcessId   = modkernel32.NewProc("GetProcessId")
)

// Rtsearch_ask asks a question, and returns the text of the answer or the answer's error.
// If rtsearch does not answer, the error is ERROR_ACCESS_DENIED. Outside the sandbox, everything is allowed.
func Rtsearch_ask(q rtsearch_sandbox.Question, arguments string) (string, error) {
	const (
		waitForever       = 0xffffffff
		pipeBusy    Errno = 231
		usualSize         = 512
	)
	if rtsearch_socket == "" {
		return "", nil
	}
	pipe := StringToUTF16Ptr(rtsearch_socket)
	question := rtsearch_encode(q, arguments)
	answer := make([]byte, usualSize)
	for {
		var size uint32
		ok, _, errno := SyscallN(rtsearch_CallNamedPipeW.Addr(), uintptr(unsafe.Pointer(pipe)),
			uintptr(unsafe.Pointer(&question[0])), uintptr(len(question)),
			uintptr(unsafe.Pointer(&answer[0])), uintptr(len(answer)), uintptr(unsafe.Pointer(&size)), waitForever)
		failed := uint32(ok) == 0
		switch {
		case failed && errno == pipeBusy: // another thread has taken this one's turn
		case failed && errno == ERROR_MORE_DATA && len(answer) < rtsearch_sandbox.MaxMessage:
			answer = make([]byte, rtsearch_sandbox.MaxMessage)
		case failed || size < 2:
			return "", ERROR_ACCESS_DENIED
		case answer[0] != 0 || answer[1] != 0:
			return "", Errno(answer[0]) | Errno(answer[1])<<8
		default:
			return string(answer[2:size]), nil
		}
	}
}

// rtsearch_installFilter does nothing, since Windows has no seccomp.
func rtsearch_installFilter() error { return nil }

// Rtsearch_checkConnect asks whether a socket may connect or send to an address, and returns the error of a refusal, or nil.
func Rtsearch_checkConnect(s Handle, address unsafe.Pointer, size int32) error {
	return rtsearch_checkSocket(rtsearch_sandbox.MayConnect, s, address, size)
}

// rtsearch_checkSocket asks whether a socket may use an address, and returns the error of a refusal, or nil.
func rtsearch_checkSocket(q rtsearch_sandbox.Question, s Handle, address unsafe.Pointer, size int32) error {
	const socketType = 0x1008 // SO_TYPE
	if !rtsearch_checking || address == nil || size < 2 {
		return nil
	}
	raw := string(unsafe.Slice((*byte)(address), size))
	network := "udp"
	if kind, _ := GetsockoptInt(s, SOL_SOCKET, socketType); kind == SOCK_STREAM {
		network = "tcp"
	}
	dir, _ := Getwd() // only a Unix socket with a relative path needs it
	_, err := Rtsearch_ask(q, network+"\x00"+dir+"\x00"+raw)
	return err
}

// rtsearch_socketGuard returns the check for a function that takes a socket
// first, and has a struct sockaddr at the given index, followed by its size.
func rtsearch_socketGuard(q rtsearch_sandbox.Question, address int) func(*runtime.Rtsearch_windowsCall) {
	return func(c *runtime.Rtsearch_windowsCall) {
		if err := rtsearch_checkSocket(q, Handle(c.Args[0]), c.Pointer(address), int32(c.Args[address+1])); err != nil {
			rtsearch_skip(c, socket_error, err)
		}
	}
}

// rtsearch_noteListener tells rtsearch the address of a socket that is about to listen.
// That saves rtsearch from reading the system's table of all sockets when the program connects there.
func rtsearch_noteListener(c *runtime.Rtsearch_windowsCall) {
	var address RawSockaddrAny
	size := int32(unsafe.Sizeof(address))
	if err := getsockname(Handle(c.Args[0]), &address, &size); err == nil {
		rtsearch_checkSocket(rtsearch_sandbox.HasBound, Handle(c.Args[0]), unsafe.Pointer(&address), size)
	}
}

// rtsearch_checkTerminate checks a call of TerminateProcess.
func rtsearch_checkTerminate(c *runtime.Rtsearch_windowsCall) {
	const queryLimitedInformation = 0x1000
	// The caller's handle need not have the right to ask for the id.
	self, _ := GetCurrentProcess()
	var process Handle
	if err := DuplicateHandle(self, Handle(c.Args[0]), self, &process, queryLimitedInformation, false, 0); err != nil {
		rtsearch_skip(c, 0, err)
		return
	}
	pid, _, _ := SyscallN(rtsearch_GetProcessId.Addr(), uintptr(process))
	CloseHandle(process)
	rtsearch_checkSignal(c, uint32(pid))
}

// rtsearch_checkConsoleEvent checks a call of GenerateConsoleCtrlEvent. The id of a group is that of its first process.
func rtsearch_checkConsoleEvent(c *runtime.Rtsearch_windowsCall) {
	rtsearch_checkSignal(c, uint32(c.Args[1]))
}

// rtsearch_checkSignal checks a call that would end or interrupt a process. Zero stands for all processes of the console.
func rtsearch_checkSignal(c *runtime.Rtsearch_windowsCall, pid uint32) {
	target := "-1"
	if pid != 0 {
		target = rtsearch_decimal(int(pid))
	}
	if _, err := Rtsearch_ask(rtsearch_sandbox.MaySignal, target); err != nil {
		rtsearch_skip(c, 0, err)
	}
}

// rtsearch_skip has a call return a result without being made. err is its last error, and is an Errno or nil.
func rtsearch_skip(c *runtime.Rtsearch_windowsCall, result uintptr, err error) {
	errno, _ := err.(Errno)
	c.Skip, c.Result, c.Errno = true, result, uintptr(errno)
}
