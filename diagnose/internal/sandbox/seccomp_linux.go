//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A supervisor has the kernel stop each system call that changes a file, connects or signals, and
// asks the box about it. See seccomp_unotify(2). Landlock alone would not tell what it has refused.
type supervisor struct {
	box      *Box
	listener int
	wake     int // an eventfd that ends the loop
	ended    chan struct{}
}

// These are struct seccomp_notif, seccomp_notif_resp and seccomp_notif_addfd.
type (
	notification struct {
		id         uint64
		pid, flags uint32
		number     int32
		arch       uint32
		pc         uint64
		args       [6]uint64
	}
	response struct {
		id    uint64
		value int64
		errno int32
		flags uint32
	}
	newDescriptor struct {
		id                                 uint64
		flags, source, target, targetFlags uint32
	}
)

// superviseThread installs the filter on the calling thread. It returns nil if that cannot be done: before Linux 5.7,
// under another supervisor, or where a process may not read the memory of its children.
func superviseThread(b *Box, stopReads bool) *supervisor {
	level := ptraceScope()
	if level == 3 || level == 2 && os.Geteuid() != 0 || unix.Access("/proc/self/mem", unix.R_OK) != nil {
		return nil
	}
	s, _ := newSupervisor(b, func() (int, error) {
		// TSYNC_ESRCH has no effect here, but a kernel that knows it can also let a call go on.
		const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW | unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
		listener, err := installFilter(flags|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, stopReads)
		if errors.Is(err, unix.EINVAL) {
			return installFilter(flags, stopReads)
		}
		return listener, err
	})
	return s
}

// newSupervisor answers the calls that come to a filter's listener. It gets that last, since a filter cannot be taken back.
func newSupervisor(b *Box, getListener func() (int, error)) (*supervisor, error) {
	wake, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	listener, err := getListener()
	if err != nil {
		_ = unix.Close(wake)
		return nil, err
	}
	s := &supervisor{box: b, listener: listener, wake: wake, ended: make(chan struct{})}
	go s.serve()
	return s, nil
}

// encodedFilter returns the answer to [agent.Filter].
func encodedFilter() string {
	instructions, err := bpf.Assemble(filter(false))
	if err != nil {
		return ""
	}
	text, _ := binary.Append(binary.LittleEndian.AppendUint16(nil, unix.SYS_SECCOMP), binary.NativeEndian, instructions) // their size is fixed
	return string(text)
}

func installFilter(flags uintptr, stopReads bool) (listener int, _ error) {
	instructions, err := bpf.Assemble(filter(stopReads))
	if err != nil {
		return -1, err
	}
	program := unix.SockFprog{Len: uint16(len(instructions)), Filter: (*unix.SockFilter)(unsafe.Pointer(&instructions[0]))}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return -1, errno
	}
	return int(fd), nil
}

// filter returns the program that chooses which calls are stopped.
func filter(stopReads bool) []bpf.Instruction {
	const number, arch, args = 0, 4, 16 // offsets in struct seccomp_data
	allow, notify := bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}, bpf.RetConstant{Val: unix.SECCOMP_RET_USER_NOTIF}
	program := []bpf.Instruction{
		bpf.LoadAbsolute{Off: arch, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: nativeArch, SkipTrue: 1},
		allow,
		bpf.LoadAbsolute{Off: number, Size: 4},
	}
	for _, n := range slices.Sorted(maps.Keys(systemCalls)) {
		body := []bpf.Instruction{notify}
		switch call := systemCalls[n]; {
		case call.reads && stopReads:
		case call.onlyWithReads:
			continue
		case n == unix.SYS_SETPGID:
			body = []bpf.Instruction{
				bpf.LoadAbsolute{Off: args + 8 + 4, Size: 4}, // the upper half of the second argument
				bpf.JumpIf{Cond: bpf.JumpEqual, Val: ownGroupMark, SkipFalse: 1},
				allow,
				notify,
			}
		case call.mask != 0:
			body = []bpf.Instruction{
				bpf.LoadAbsolute{Off: uint32(args + 8*call.argument), Size: 4},
				bpf.JumpIf{Cond: bpf.JumpBitsSet, Val: call.mask, SkipTrue: 1},
				allow,
				notify,
			}
		}
		program = append(program, bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(n), SkipFalse: uint8(len(body))})
		program = append(program, body...)
	}
	return append(program, allow)
}

func (s *supervisor) serve() {
	defer close(s.ended)
	defer unix.Close(s.listener) // from then on, the calls of a process that is left fail
	for {
		ready := []unix.PollFd{{Fd: int32(s.listener), Events: unix.POLLIN}, {Fd: int32(s.wake), Events: unix.POLLIN}}
		_, err := unix.Poll(ready, -1)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if err != nil || ready[1].Revents != 0 || ready[0].Revents&unix.POLLIN == 0 {
			return
		}
		var n notification
		if _, err := s.ioctl(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&n)); err == nil { // it fails if the process has been killed
			s.handle(&n)
		}
	}
}

func (s *supervisor) handle(n *notification) {
	call := systemCalls[int(n.number)]
	c := &stoppedCall{box: s.box, pid: int(n.pid), number: int(n.number), args: n.args, opens: call.opens, inputs: call.inputs}
	defer c.close()
	c.isWaiting = func() bool {
		_, err := s.ioctl(unix.SECCOMP_IOCTL_NOTIF_ID_VALID, unsafe.Pointer(&n.id))
		return !errors.Is(err, unix.ENOENT)
	}
	s.box.mu.Lock()
	s.box.run.seen[c.pid] = true
	result := call.check(c)
	s.box.mu.Unlock()

	r := response{id: n.id}
	switch {
	case result == proceed:
		r.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	case result != pretend:
		r.errno = -int32(result)
	case call.opens:
		fd, err := s.giveFile(n, c)
		if err != nil {
			r.errno = -int32(errnoOf(err))
		} else {
			r.value = int64(fd)
		}
	default:
		r.value = int64(c.value)
	}
	_, err := s.ioctl(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&r))
	if err != nil && c.listed != nil {
		// The process has gone, or a signal has interrupted the call. Then it starts again, and must get the same entries.
		_, _ = unix.Seek(int(c.listed.Fd()), c.listedFrom, io.SeekStart)
	}
}

// giveFile hands a stopped process the file that was opened for it, or else an empty one, and returns its descriptor there.
func (s *supervisor) giveFile(n *notification, c *stoppedCall) (int, error) {
	if c.opened == nil {
		fd, err := unix.MemfdCreate("rtsearch", unix.MFD_CLOEXEC)
		if err != nil {
			return -1, err
		}
		c.opened = os.NewFile(uintptr(fd), "")
	}
	return s.ioctl(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&newDescriptor{id: n.id, source: uint32(c.opened.Fd()), targetFlags: c.openedFlags}))
}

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

func (s *supervisor) close() {
	_, _ = unix.Write(s.wake, []byte{1, 0, 0, 0, 0, 0, 0, 0}) // a counter that is zero always takes it
	<-s.ended
	_ = unix.Close(s.wake)
}
