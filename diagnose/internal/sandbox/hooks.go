package sandbox

import (
	"io"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// listen starts to answer the questions of the hooks, which agent/sandbox.go describes.
func (b *Box) listen() error {
	const longestPath = 100 // of a socket
	b.socket = filepath.Join(b.SharedDir(), "ask")
	if len(b.socket) > longestPath {
		dir, err := scratch.NewIn("/tmp", "rts")
		if err != nil {
			return err
		}
		b.socketDir, b.socket = dir, filepath.Join(realPath(dir.Path), "ask")
	}
	listener, err := net.Listen("unix", b.socket)
	if err != nil {
		return err
	}
	b.hooks = listener
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				_ = listener.Close() // so that the hooks refuse, and do not wait
				return
			}
			go b.serve(conn)
		}
	}()
	return nil
}

// serve answers one question. If that fails, the hook refuses the call.
func (b *Box) serve(conn net.Conn) {
	defer conn.Close()
	request, err := io.ReadAll(io.LimitReader(conn, 64<<10))
	fields := strings.SplitN(string(request), "\x00", 3)
	if err != nil || len(fields) != 3 {
		return
	}
	pid, _ := strconv.Atoi(fields[1])
	result, text := b.answerHook(agent.Question(fields[0]), pid, fields[2])
	_, _ = conn.Write(append([]byte{byte(result)}, text...))
}

func (b *Box) answerHook(question agent.Question, pid int, arguments string) (_ answer, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch question {
	case agent.MayOpen:
		number, path, _ := strings.Cut(arguments, "\x00")
		flags, _ := strconv.Atoi(number)
		return b.checkWrite(pid, write{question: question, path: path, flags: flags}), ""
	case agent.MayCreate, agent.MayRemove, agent.MayReplace, agent.MayChange, agent.MayChangeLink, agent.MayLink:
		return b.checkWrite(pid, write{question: question, path: arguments}), ""
	case agent.MayConnect, agent.MayBind, agent.HasBound:
		network, rest, _ := strings.Cut(arguments, "\x00")
		dir, raw, _ := strings.Cut(rest, "\x00")
		return b.checkSocket(pid, question, network, parseAddress([]byte(raw), dir)), ""
	case agent.MaySignal:
		target, _ := strconv.Atoi(arguments)
		return b.checkSignal(pid, target), ""
	case agent.MayLookUp:
		return b.checkLookup(arguments)
	case agent.Entrance:
		b.noteLeader(pid)
		return proceed, strings.Join(b.run.entrance, "\x00")
	case agent.Filter:
		return proceed, b.kernel.filterFor(pid)
	case agent.Supervise:
		listener, _ := strconv.Atoi(arguments)
		if err := b.kernel.adopt(b, pid, listener); err != nil {
			return errnoOf(err), ""
		}
		return proceed, ""
	}
	return syscall.EINVAL, ""
}
