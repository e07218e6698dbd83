//go:build unix

package sandbox

// This file serves the Unix socket at which the hooks ask.

import (
	"io"
	"net"
	"path/filepath"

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
	if err == nil {
		_, _ = conn.Write(b.answerHook(request))
	}
}

// encodeDecision returns the start of an answer.
func encodeDecision(_ protocol.Question, result decision) []byte { return []byte{byte(result)} }

// replyAboutFile decides on a hook's question about a file. The reply has no text. The caller holds b.mu.
func (b *Box) replyAboutFile(pid int, w writeCall) (_ decision, text string) {
	if w.question == mayStartIn {
		return b.checkStart(pid, w.path), ""
	}
	_, result := b.checkWrite(pid, w)
	return result, ""
}
