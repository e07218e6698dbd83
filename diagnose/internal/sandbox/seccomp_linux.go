//go:build amd64 || arm64

package sandbox

import (
	"errors"
	"io"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A supervisor receives the system calls that a seccomp filter has stopped, has the box decide on each, and
// tells the kernel the decision. See seccomp_unotify(2). Landlock alone would not tell what it has refused.
type supervisor struct {
	box      *Box
	listener int           // the descriptor from which the stopped calls are received
	quit     int           // an eventfd; a write to it makes serve return
	done     chan struct{} // closed when serve has returned
}

// A notification is the kernel's struct seccomp_notif. It describes a stopped call.
type notification struct {
	id         uint64
	pid, flags uint32
	number     int32
	arch       uint32
	pc         uint64
	args       [6]uint64
}

// A response is the kernel's struct seccomp_notif_resp. It ends a stopped call, or lets the call go on.
type response struct {
	id    uint64
	value int64
	errno int32
	flags uint32
}

// An addDescriptorRequest is the kernel's struct seccomp_notif_addfd. It gives a stopped process an open file.
type addDescriptorRequest struct {
	id                                 uint64
	flags, source, target, targetFlags uint32
}

// superviseThread installs the filter on the calling thread, and returns its supervisor. It returns
// nil if that cannot be done: before Linux 5.7, under another supervisor, or where a process may not
// read its children's memory.
func superviseThread(b *Box, stopReads bool) *supervisor {
	const adminOnly, nobody = 2, 3 // the levels of Yama that say who may read another process's memory
	level := ptraceScope()
	if level == nobody || level == adminOnly && os.Geteuid() != 0 || unix.Access("/proc/self/mem", unix.R_OK) != nil {
		return nil
	}
	s, _ := newSupervisor(b, func() (int, error) { return installFilter(stopReads) })
	return s
}

// newSupervisor starts to serve the listener of a filter. It calls getListener only when
// nothing else can fail, because getListener may install a filter, which cannot be undone.
func newSupervisor(b *Box, getListener func() (int, error)) (*supervisor, error) {
	quit, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	listener, err := getListener()
	if err != nil {
		_ = unix.Close(quit)
		return nil, err
	}
	s := &supervisor{box: b, listener: listener, quit: quit, done: make(chan struct{})}
	go s.serve()
	return s, nil
}

// serve handles stopped calls, one at a time, until the supervisor is closed or no thread has the filter.
func (s *supervisor) serve() {
	defer close(s.done)
	defer unix.Close(s.listener) // if a process is left, its stopped calls fail from then on
	for {
		polled := []unix.PollFd{{Fd: int32(s.listener), Events: unix.POLLIN}, {Fd: int32(s.quit), Events: unix.POLLIN}}
		_, err := unix.Poll(polled, -1)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		hasCall := polled[0].Revents&unix.POLLIN != 0
		quitting := polled[1].Revents != 0
		if err != nil || quitting || !hasCall {
			return
		}
		var n notification
		_, err = s.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n))
		if err == nil { // otherwise the process has been killed meanwhile
			s.handle(&n)
		}
	}
}

// handle decides on one stopped call, and responds to the kernel.
func (s *supervisor) handle(n *notification) {
	call := systemCalls[int(n.number)]
	c := &stoppedCall{
		box:       s.box,
		tid:       int(n.pid),
		number:    int(n.number),
		args:      n.args,
		opensFile: call.opensFile,
		inputs:    call.inputs,
		isWaiting: func() bool {
			_, err := s.ioctl(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&n.id))
			return !errors.Is(err, unix.ENOENT)
		},
	}
	defer c.close()
	s.box.mu.Lock()
	s.box.run.callers[c.tid] = true
	result := call.decide(c)
	s.box.mu.Unlock()

	r := response{id: n.id}
	switch {
	case result == proceed:
		r.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	case result != reportSuccess:
		r.errno = -int32(result)
	case call.opensFile:
		fd, err := s.giveOpenedFile(n, c)
		if err != nil {
			r.errno = -int32(errnoOf(err))
		} else {
			r.value = int64(fd)
		}
	default:
		r.value = int64(c.returnValue)
	}
	_, err := s.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&r))
	if err != nil && c.listedDir != nil {
		// The process has gone, or a signal has interrupted its call. An interrupted
		// listing starts again, and must then get the entries that were just read for it.
		_, _ = unix.Seek(int(c.listedDir.Fd()), c.listedOffset, io.SeekStart)
	}
}

// giveOpenedFile hands a stopped process the file that was opened for it, and returns the file's descriptor in
// that process. If no file was opened, the process gets an empty file in memory.
func (s *supervisor) giveOpenedFile(n *notification, c *stoppedCall) (int, error) {
	if c.openedFile == nil {
		fd, err := unix.MemfdCreate("rtsearch", unix.MFD_CLOEXEC)
		if err != nil {
			return -1, err
		}
		c.openedFile = os.NewFile(uintptr(fd), "")
	}
	request := addDescriptorRequest{id: n.id, source: uint32(c.openedFile.Fd()), targetFlags: c.openedFlags}
	return s.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&request))
}

// ioctl makes a request of the listener, and repeats the request if a signal interrupts it.
func (s *supervisor) ioctl(request uintptr, argument unsafe.Pointer) (int, error) {
	for {
		result, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(s.listener), request, uintptr(argument))
		if errno == 0 {
			return int(result), nil
		}
		if errno != unix.EINTR {
			return -1, errno
		}
	}
}

// close stops the supervisor, and waits until it has finished the call that it is handling.
func (s *supervisor) close() {
	_, _ = unix.Write(s.quit, []byte{1, 0, 0, 0, 0, 0, 0, 0}) // adding 1 to a counter that is zero cannot fail
	<-s.done
	_ = unix.Close(s.quit)
}
