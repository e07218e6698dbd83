package process

import (
	"context"
	"errors"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/rtsearch/rtsearch/agent"
)

const (
	// FollowsChildren says whether probed processes announce themselves on this system.
	FollowsChildren = true
	// FollowsCommands says whether the probed processes of a [Command] do so too. Here they do
	// not, because each rebuild would begin a part of the record, and a mapped file cannot be replaced.
	FollowsCommands = false
)

// listen takes announcements on the named pipe whose name ends in key. If the system refuses the
// pipe, descendants run without the debugger, and the session names them for that.
func (t *Tree) listen(key string) {
	if key != t.key {
		return // Only the environment leads a process to a pipe.
	}
	name := `\\.\pipe\` + agent.AnnouncePrefix + key
	pipe, err := createPipe(name, windows.FILE_FLAG_FIRST_PIPE_INSTANCE)
	go func() {
		for err == nil {
			connected := pipe
			pid, acceptErr := accept(t.listening, connected)
			// The name exists only while it has an instance, so the next one comes before this one is closed.
			if err = t.listening.Err(); err == nil {
				pipe, err = createPipe(name, 0)
			}
			if acceptErr != nil {
				_ = windows.CloseHandle(connected)
				continue
			}
			go t.announce(pid, sync.OnceFunc(func() { _ = windows.CloseHandle(connected) }))
		}
	}()
}

// createPipe makes an instance of a named pipe to which only this user can connect.
func createPipe(name string, flags uint32) (windows.Handle, error) {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return 0, err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;;GA;;;" + user.User.Sid.String() + ")")
	if err != nil {
		return 0, err
	}
	security := &windows.SecurityAttributes{SecurityDescriptor: descriptor}
	security.Length = uint32(unsafe.Sizeof(*security))
	flags |= windows.PIPE_ACCESS_OUTBOUND | windows.FILE_FLAG_OVERLAPPED
	return windows.CreateNamedPipe(windows.StringToUTF16Ptr(name), flags,
		windows.PIPE_REJECT_REMOTE_CLIENTS, windows.PIPE_UNLIMITED_INSTANCES, 0, 0, 0, security)
}

// accept waits until a process has connected to an instance of a pipe, or ctx is done. It returns the id of that process.
func accept(ctx context.Context, pipe windows.Handle) (int, error) {
	// The system writes to this struct after the call has returned, so it must not lie on a stack, which can move.
	overlapped := new(windows.Overlapped)
	cancelled := make(chan struct{})
	err := windows.ConnectNamedPipe(pipe, overlapped)
	if errors.Is(err, windows.ERROR_IO_PENDING) {
		forget := context.AfterFunc(ctx, func() {
			_ = windows.CancelIoEx(pipe, overlapped) // A process may have just connected.
			close(cancelled)
		})
		err = windows.GetOverlappedResult(pipe, overlapped, new(uint32), true)
		if !forget() {
			<-cancelled // The caller may close the handle only after its last use.
		}
	}
	if err != nil && !errors.Is(err, windows.ERROR_PIPE_CONNECTED) {
		return 0, err
	}
	var pid uint32
	err = windows.GetNamedPipeClientProcessId(pipe, &pid)
	return int(pid), err
}

// announce passes on the announcement of a process, which waits until release is called.
func (t *Tree) announce(pid int, release func()) {
	// The end of listening frees the process, even if the receiver of its announcement is stuck.
	forget := context.AfterFunc(t.listening, release)
	select {
	case t.announcements <- Announcement{Pid: pid, Closer: announcedPipe{forget, release}}:
	case <-t.listening.Done():
	}
}

// An announcedPipe is the instance of a pipe on which a process waits.
type announcedPipe struct {
	forget  func() bool // cancels the call of release at the end of listening
	release func()
}

func (a announcedPipe) Close() error {
	a.forget()
	a.release()
	return nil
}

// Descendants returns nothing, because only a process that announces itself is followed here.
func (*Tree) Descendants() []int { return nil }
