//go:build (amd64 || arm64) && !debugserver

package process

import (
	"context"
	"errors"
	"net"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/subreaper"
)

const (
	// FollowsChildren says whether probed processes announce themselves on this system.
	FollowsChildren = true
	// FollowsCommands says whether the probed processes of a [Command] do so too.
	FollowsCommands = true
)

// acceptRetryDelay is how long a Tree waits after it has failed to accept a connection, as for lack of descriptors.
const acceptRetryDelay = 50 * time.Millisecond

// listen takes announcements on the socket whose name ends in key. If the system refuses the
// socket, descendants run without the debugger, and the session names them for that.
func (t *Tree) listen(key string) {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: "@" + agent.AnnouncePrefix + key})
	if err != nil {
		return
	}
	context.AfterFunc(t.listening, func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.AcceptUnix()
			switch {
			case errors.Is(err, net.ErrClosed):
				return
			case err != nil:
				time.Sleep(acceptRetryDelay)
			default:
				go t.receive(conn, key == t.key)
			}
		}
	}()
}

// receive passes on the announcement that comes over a connection. Any process can connect to an abstract
// socket, so receive accepts only a descendant, or a process of this user that has the key from its environment.
func (t *Tree) receive(conn *net.UnixConn, hasKey bool) {
	peer, err := peerOf(conn)
	if err != nil || (!hasKey || int(peer.Uid) != os.Geteuid()) && !t.isDescendant(int(peer.Pid)) {
		conn.Close()
		return
	}
	// The end of listening frees the process, even if the receiver of its announcement is stuck.
	announced := &announcedConn{conn: conn, forget: context.AfterFunc(t.listening, func() { conn.Close() })}
	// The process sends one byte once it may be attached to.
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		announced.Close()
		return
	}
	select {
	case t.announcements <- Announcement{Pid: int(peer.Pid), Closer: announced}:
	case <-t.listening.Done():
	}
}

// An announcedConn is the connection on which a process waits.
type announcedConn struct {
	conn   net.Conn
	forget func() bool // cancels the closing of conn at the end of listening
}

func (a *announcedConn) Close() error {
	a.forget()
	return a.conn.Close()
}

// peerOf returns the credentials of the process at the other end of a connection.
func peerOf(conn *net.UnixConn) (peer *unix.Ucred, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	controlErr := raw.Control(func(fd uintptr) { peer, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
	return peer, errors.Join(controlErr, err)
}

// isDescendant reports whether the first process is an ancestor of a process.
func (t *Tree) isDescendant(pid int) bool {
	for pid != 0 {
		pid, _ = strconv.Atoi(statusField(pid, "PPid"))
		if pid != 0 && int64(pid) == t.root.Load() {
			return true
		}
	}
	return false
}

// Descendants returns the ids of the processes that descend from the first process now, parents before their children.
func (t *Tree) Descendants() []int { return subreaper.Descendants(int(t.root.Load())) }
