package process

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/environ"
)

// A Tree stands for a program's first process and all of its descendants. It learns of a descendant only if
// that is probed, and so announces itself as it starts. Other descendants never come under the debugger.
//
// The processes of a Tree may run at once, each in a call of [Process.Run] on a goroutine of its own. Each of
// those goroutines must hold the Tree's lock, which Run releases while it waits for the process.
type Tree struct {
	sync.Locker
	cache debugInfoCache

	key           string       // the end of the name of the socket or pipe that the environment leads to
	root          atomic.Int64 // the id of the first process, or zero before SetRoot
	announcements chan Announcement
	listening     context.Context // done when the Tree takes no more announcements
	stopListening context.CancelFunc
}

// ErrNotFollowed says what follows for a [Command] on a system where [FollowsCommands] is false.
var ErrNotFollowed = errors.New("the processes of a command cannot be paused on " + runtime.GOOS + "/" + runtime.GOARCH +
	"; 'rtsearch run' starts one program that can")

// An Announcement comes from a probed process that has run none of its initialisers.
// The process waits until the Announcement is closed, or this process ends.
type Announcement struct {
	Pid int
	io.Closer
}

// NewTree returns a Tree that has no process yet. The caller must close it.
func NewTree() *Tree {
	t := &Tree{key: rand.Text(), announcements: make(chan Announcement)}
	t.Locker = &t.cache
	t.listening, t.stopListening = context.WithCancel(context.Background())
	t.listen(t.key)
	return t
}

// Environ returns the environment for the first process. It leads a descendant
// to the Tree even if the processes between the two have ended.
func (t *Tree) Environ(env []string) []string {
	if !FollowsChildren {
		return env
	}
	return environ.With(env, agent.AnnounceVariable+"="+t.key)
}

// SetRoot names the first process, by which a descendant finds the Tree if it has another environment.
func (t *Tree) SetRoot(p *Process) {
	p.share(&t.cache)
	t.root.Store(int64(p.pid))
	t.listen(strconv.Itoa(p.pid))
}

// SetCommand is like [Tree.SetRoot], for a first process that is not under the debugger. That process counts as a
// descendant. One with another environment cannot find the Tree, since it looks only for an ancestor that is being traced.
func (t *Tree) SetCommand(c *Command) { t.root.Store(int64(c.process.Root())) }

// Announcements returns the channel on which announcements arrive. The receiver must close each one.
func (t *Tree) Announcements() <-chan Announcement { return t.announcements }

// Attach puts a descendant under the debugger, and stops it. announced says that it waits in its announcement.
func (t *Tree) Attach(pid int, announced bool) (*Process, error) {
	d, backend, err := attach(pid, &t.cache)
	if errors.Is(err, fs.ErrPermission) && tracerPid(pid) != 0 {
		return nil, errors.New("under another debugger")
	}
	if err != nil {
		return nil, err
	}
	p, err := newAttached(pid, d, backend)
	if err != nil {
		return nil, err
	}
	p.started = !announced
	return p, nil
}

// StopListening lets all descendants that wait, and all later ones, run
// without the debugger. It may be called while another method runs.
func (t *Tree) StopListening() { t.stopListening() }

// Close stops listening, and frees the debug information. All processes of the Tree must have been closed.
func (t *Tree) Close() {
	t.StopListening()
	t.cache.Close()
}
