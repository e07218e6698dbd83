package sandbox

// This file serves the named pipe at which the hooks ask.

import (
	"crypto/rand"
	"encoding/binary"
	"errors"
	"math"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/windows"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
)

// A hookPipe is a named pipe that takes one question at a time. The box decides on only one at a time anyway.
type hookPipe struct {
	name    *uint16
	handle  windows.Handle
	closing atomic.Bool
	done    chan struct{} // closed when serve has returned
}

// listenForHooks creates the box's pipe, and serves it until the box is closed.
// With the default security, only this user and the administrators can write to the pipe.
func (b *Box) listenForHooks() (err error) {
	const (
		access = windows.PIPE_ACCESS_DUPLEX | windows.FILE_FLAG_FIRST_PIPE_INSTANCE
		mode   = windows.PIPE_TYPE_MESSAGE | windows.PIPE_READMODE_MESSAGE | windows.PIPE_REJECT_REMOTE_CLIENTS
	)
	b.hookSocket = pipePrefix + "rtsearch-" + rand.Text()
	p := &hookPipe{name: windows.StringToUTF16Ptr(b.hookSocket), done: make(chan struct{})}
	p.handle, err = windows.CreateNamedPipe(p.name, access, mode, 1, protocol.MaxMessage, protocol.MaxMessage, 0, nil)
	if err != nil {
		return err
	}
	b.hookListener = p
	go p.serve(b.answerHook)
	return nil
}

// serve answers questions until the pipe is closed or broken. A hook that gets no answer refuses its call.
func (p *hookPipe) serve(answer func(request []byte) []byte) {
	defer close(p.done)
	defer windows.CloseHandle(p.handle)
	request := make([]byte, protocol.MaxMessage)
	for !p.closing.Load() {
		// These two errors say that a client has come first, and that it has also left.
		err := windows.ConnectNamedPipe(p.handle, nil)
		if err != nil && !errors.Is(err, windows.ERROR_PIPE_CONNECTED) && !errors.Is(err, windows.ERROR_NO_DATA) {
			return
		}
		var size uint32
		if err := windows.ReadFile(p.handle, request, &size, nil); err == nil {
			// These calls fail only if the program has ended meanwhile.
			_ = windows.WriteFile(p.handle, answer(request[:size]), &size, nil)
			_ = windows.FlushFileBuffers(p.handle) // or the next call would discard the answer
		}
		_ = windows.DisconnectNamedPipe(p.handle)
	}
}

// Close ends the service. It connects to the pipe, since serve may be waiting for a client.
func (p *hookPipe) Close() error {
	p.closing.Store(true)
	for {
		client, err := windows.CreateFile(p.name, windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, 0, 0)
		if err == nil {
			_ = windows.CloseHandle(client)
		}
		select {
		case <-p.done:
			return nil
		case <-time.After(time.Millisecond): // the pipe was between two clients
		}
	}
}

// The decisions use the errno values of Unix, most of which package syscall has only made up on Windows.
// These tables have the errors that Windows itself would give.
var (
	fileErrors = map[decision]windows.Errno{
		syscall.EEXIST: windows.ERROR_ALREADY_EXISTS,
		syscall.ELOOP:  windows.ERROR_CANT_RESOLVE_FILENAME,
		syscall.EXDEV:  windows.ERROR_NOT_SAME_DEVICE,
		syscall.EIO:    windows.ERROR_IO_DEVICE,
	}
	socketErrors = map[decision]windows.Errno{
		syscall.EACCES:       windows.WSAEACCES,
		syscall.EADDRINUSE:   windows.WSAEADDRINUSE,
		syscall.ECONNREFUSED: windows.WSAECONNREFUSED,
		syscall.ENOENT:       windows.WSAECONNREFUSED,
	}
)

// encodeDecision returns the start of an answer.
func encodeDecision(question protocol.Question, result decision) []byte {
	table := fileErrors
	if question == protocol.MayConnect || question == protocol.MayBind {
		table = socketErrors
	}
	if errno, ok := table[result]; ok {
		result = errno
	} else if result > math.MaxUint16 {
		result = windows.ERROR_ACCESS_DENIED
	}
	return binary.LittleEndian.AppendUint16(nil, uint16(result))
}
