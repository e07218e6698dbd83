package sandbox

// This file serves the Unix socket at which the hooks in a program's standard library ask what the program
// may do. The protocol is described where [protocol.Question] is declared.

import (
	"io"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// listenForHooks creates the box's socket, and serves it until the box is closed.
func (b *Box) listenForHooks() error {
	const maxSocketPath = 100 // bytes; a little less than any system allows
	b.hookSocket = filepath.Join(b.SharedDir(), "ask")
	if len(b.hookSocket) > maxSocketPath {
		dir, err := scratch.NewIn("/tmp", "rts")
		if err != nil {
			return err
		}
		b.hookSocketDir = dir
		b.hookSocket = filepath.Join(realPath(dir.Path), "ask")
	}
	listener, err := net.Listen("unix", b.hookSocket)
	if err != nil {
		return err
	}
	b.hookListener = listener
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				_ = listener.Close() // so that the hooks refuse their calls, and do not wait for ever
				return
			}
			go b.serveHook(conn)
		}
	}()
	return nil
}

// serveHook replies to the one question that a connection carries. A hook that gets no reply refuses its call.
func (b *Box) serveHook(conn net.Conn) {
	defer conn.Close()
	const maxRequest = 64 << 10
	request, err := io.ReadAll(io.LimitReader(conn, maxRequest))
	fields := strings.SplitN(string(request), "\x00", 3) // the question, the process's id, and the arguments
	if err != nil || len(fields) != 3 {
		return
	}
	pid, _ := strconv.Atoi(fields[1])
	result, text := b.replyToHook(protocol.Question(fields[0]), pid, fields[2])
	_, _ = conn.Write(append([]byte{byte(result)}, text...))
}

// replyToHook decides on a question from the process pid. The replies to some questions also have a text.
func (b *Box) replyToHook(question protocol.Question, pid int, arguments string) (_ decision, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch question {
	case protocol.MayOpen:
		flagsText, path, _ := strings.Cut(arguments, "\x00")
		flags, _ := strconv.Atoi(flagsText)
		_, result := b.checkWrite(pid, writeCall{question: question, path: path, openFlags: flags})
		return result, ""
	case protocol.MayCreate, protocol.MayRemove, protocol.MayReplace,
		protocol.MayChange, protocol.MayChangeLink, protocol.MayLink:
		_, result := b.checkWrite(pid, writeCall{question: question, path: arguments})
		return result, ""
	case protocol.MayConnect, protocol.MayBind, protocol.HasBound:
		network, rest, _ := strings.Cut(arguments, "\x00")
		dir, sockaddr, _ := strings.Cut(rest, "\x00")
		return b.checkSocket(pid, question, network, parseSockaddr([]byte(sockaddr), dir)), ""
	case protocol.MaySignal:
		target, _ := strconv.Atoi(arguments)
		return b.checkSignal(pid, target), ""
	case protocol.MayLookUp:
		return b.checkLookup(arguments)

	// A program that a debugger has started asks the last three questions. See [Box.PrepareForDebugger].
	case protocol.Enter:
		b.recordLeader(pid)
		return proceed, strings.Join(b.run.entrance, "\x00")
	case protocol.Filter:
		return proceed, b.confiner.filterFor(pid)
	case protocol.Supervise:
		listener, _ := strconv.Atoi(arguments)
		if err := b.confiner.adopt(b, pid, listener); err != nil {
			return errnoOf(err), ""
		}
		return proceed, ""
	}
	return syscall.EINVAL, ""
}
