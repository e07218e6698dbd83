//go:build amd64 || arm64

package sandbox

// This file has the table of the system calls that the seccomp filter stops. The numbers in the table are the
// indexes of a call's arguments, counted from 0. For example, in unlinkat(dirfd, path, flags), the folder's
// descriptor has the index 0, and the path has the index 1.

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
)

// A systemCall says when the filter stops one kind of call, and how the box decides on the call.
type systemCall struct {
	// If stopMask is not zero, the call is stopped only if the argument with the index
	// maskedArg has one of its bits.
	stopMask  uint32
	maskedArg int

	// mayRead marks a call that can read a pretended write, and so may have to be sent to the overlay.
	// In a run that pretends writes, such a call is stopped whatever its arguments.
	mayRead bool
	// onlyForOverlay says that the call is stopped in no other run.
	onlyForOverlay bool

	decide    func(*stoppedCall) decision
	opensFile bool        // the call returns a file descriptor
	inputs    []bufferArg // what a write takes through pointers, besides its paths
}

// noArg is the index of an argument that a call does not have.
const noArg = -1

// A pathArg says how a call names a file, and what the call does to that file.
type pathArg struct {
	question protocol.Question
	unlinks  bool // see [writeCall]

	dir   int // the index of a folder's descriptor; or of the file's own descriptor, if there is no path
	path  int // the index of the path
	flags int // the index of the AT_ flags
}

// A bufferArg describes an argument that points to memory. The zero value stands for no such argument.
type bufferArg struct {
	index int
	size  int // in bytes, or sizeInNextArg
}

// sizeInNextArg is the size of a bufferArg whose real size is the value of the next argument.
const sizeInNextArg = -1

const (
	statSize  = int(unsafe.Sizeof(unix.Stat_t{}))
	statxSize = int(unsafe.Sizeof(unix.Statx_t{}))
)

// systemCalls has the calls that the filter stops, by number. An architecture's file may add to them.
var systemCalls = map[int]systemCall{
	unix.SYS_OPENAT:       opens(0, 1, 2),
	unix.SYS_OPENAT2:      {decide: (*stoppedCall).checkOpenat2, opensFile: true},
	unix.SYS_MKDIRAT:      writes(pathAt(protocol.MayCreate, 0, 1)),
	unix.SYS_MKNODAT:      writes(pathAt(protocol.MayCreate, 0, 1)),
	unix.SYS_SYMLINKAT:    writes(pathAt(protocol.MayCreate, 1, 2)).withInputs(stringAt(0)),
	unix.SYS_LINKAT:       writes(pathWithFlagsAt(protocol.MayLink, 0, 1, 4), pathAt(protocol.MayCreate, 2, 3)),
	unix.SYS_UNLINKAT:     writes(unlinkedPathAt(protocol.MayRemove, 0, 1)),
	unix.SYS_RENAMEAT:     writes(pathAt(protocol.MayRemove, 0, 1), unlinkedPathAt(protocol.MayReplace, 2, 3)),
	unix.SYS_RENAMEAT2:    {decide: (*stoppedCall).checkRenameat2},
	unix.SYS_TRUNCATE:     writes(pathAt(protocol.MayChange, noArg, 0)),
	unix.SYS_FCHMOD:       writes(pathAt(protocol.MayChange, 0, noArg)),
	unix.SYS_FCHMODAT:     writes(pathAt(protocol.MayChange, 0, 1)),
	unix.SYS_FCHMODAT2:    writes(pathWithFlagsAt(protocol.MayChange, 0, 1, 3)),
	unix.SYS_FCHOWN:       writes(pathAt(protocol.MayChange, 0, noArg)),
	unix.SYS_FCHOWNAT:     writes(pathWithFlagsAt(protocol.MayChange, 0, 1, 4)),
	unix.SYS_UTIMENSAT:    writes(pathWithFlagsAt(protocol.MayChange, 0, 1, 3)).withInputs(timesAt(2)),
	unix.SYS_SETXATTR:     writes(pathAt(protocol.MayChange, noArg, 0)).withInputs(stringAt(1), bytesAt(2)),
	unix.SYS_LSETXATTR:    writes(pathAt(protocol.MayChangeLink, noArg, 0)).withInputs(stringAt(1), bytesAt(2)),
	unix.SYS_FSETXATTR:    writes(pathAt(protocol.MayChange, 0, noArg)),
	unix.SYS_REMOVEXATTR:  writes(pathAt(protocol.MayChange, noArg, 0)).withInputs(stringAt(1)),
	unix.SYS_LREMOVEXATTR: writes(pathAt(protocol.MayChangeLink, noArg, 0)).withInputs(stringAt(1)),
	unix.SYS_FREMOVEXATTR: writes(pathAt(protocol.MayChange, 0, noArg)),

	// These calls change nothing, but would show the program a placeholder.
	unix.SYS_GETDENTS64: {decide: (*stoppedCall).emulateGetdents},
	sysFstatat:          inspectsLink(0, 1, 3, bufferArg{2, statSize}),
	unix.SYS_READLINKAT: inspectsLink(0, 1, noArg, bytesAt(2)),
	unix.SYS_STATX:      inspectsLink(0, 1, 2, bufferArg{4, statxSize}),

	// These calls would miss a pretended write.
	unix.SYS_FACCESSAT:  inspectsTarget(0, 1, noArg, bufferArg{}),
	unix.SYS_FACCESSAT2: inspectsTarget(0, 1, 3, bufferArg{}),

	// A sendto with no address is on a socket that has been connected, and so has been checked.
	unix.SYS_BIND:     {decide: takesAddress(protocol.MayBind, 1)},
	unix.SYS_CONNECT:  {decide: takesAddress(protocol.MayConnect, 1)},
	unix.SYS_SENDTO:   {decide: takesAddress(protocol.MayConnect, 4), maskedArg: 5, stopMask: math.MaxUint32},
	unix.SYS_SENDMSG:  {decide: func(c *stoppedCall) decision { return c.checkMessages(1) }},
	unix.SYS_SENDMMSG: {decide: func(c *stoppedCall) decision { return c.checkMessages(uint32(c.args[2])) }},

	// The signal 0 is not stopped, because it only asks whether a process exists.
	unix.SYS_KILL:              {decide: (*stoppedCall).checkKill, maskedArg: 1, stopMask: math.MaxUint32},
	unix.SYS_PIDFD_SEND_SIGNAL: {decide: (*stoppedCall).checkPidfdSignal, maskedArg: 1, stopMask: math.MaxUint32},

	// These calls always proceed, but the box has to know the process groups of a run.
	unix.SYS_SETPGID: {decide: func(c *stoppedCall) decision { return c.recordNewGroup(c.intArg(0), c.intArg(1)) }},
	unix.SYS_SETSID:  {decide: func(c *stoppedCall) decision { return c.recordNewGroup(0, 0) }},
}

// writingFlags are the flags with which open(2) can change a file.
const writingFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// opens describes a call like open(2), whose mode follows its flags.
// The call is stopped if it can write, or if it would fail at a placeholder.
func opens(dir, path, flags int) systemCall {
	return systemCall{
		maskedArg: flags,
		stopMask:  writingFlags | unix.O_NOFOLLOW,
		mayRead:   true,
		opensFile: true,
		decide: func(c *stoppedCall) decision {
			return c.checkOpen(dir, path, c.intArg(flags), uint32(c.args[flags+1]))
		},
	}
}

// inspectsLink describes a call like lstat(2), which can inspect a symbolic link itself, and stores its result in
// output. If the call has flags, they say whether it follows links, and it need not be stopped when it does.
func inspectsLink(dir, path, flags int, output bufferArg) systemCall {
	call := systemCall{mayRead: true, decide: func(c *stoppedCall) decision {
		follows := flags != noArg && c.intArg(flags)&unix.AT_SYMLINK_NOFOLLOW == 0
		return c.emulateInspection(dir, path, follows, output)
	}}
	if flags != noArg {
		call.maskedArg = flags
		call.stopMask = unix.AT_SYMLINK_NOFOLLOW
	}
	return call
}

// inspectsTarget describes a call like stat(2), which follows symbolic links unless it has flags that say
// otherwise. It is stopped only in a run that pretends writes.
func inspectsTarget(dir, path, flags int, output bufferArg) systemCall {
	return systemCall{mayRead: true, onlyForOverlay: true, decide: func(c *stoppedCall) decision {
		follows := flags == noArg || c.intArg(flags)&unix.AT_SYMLINK_NOFOLLOW == 0
		return c.emulateInspection(dir, path, follows, output)
	}}
}

// writes describes a call that changes the given files, and does not open them.
func writes(files ...pathArg) systemCall {
	return systemCall{decide: func(c *stoppedCall) decision { return c.checkWrite(files, 0, 0) }}
}

// withInputs adds the other pointers among the arguments of a write that has a path.
// All of them must be listed, because the supervisor may make the call in its own memory.
func (call systemCall) withInputs(inputs ...bufferArg) systemCall {
	call.inputs = inputs
	return call
}

// takesAddress returns the decide function for a call on a socket that takes a struct sockaddr and then its size.
func takesAddress(question protocol.Question, sockaddr int) func(*stoppedCall) decision {
	return func(c *stoppedCall) decision { return c.checkSocket(question, c.args[sockaddr], c.args[sockaddr+1]) }
}

// pathAt describes a file that a call names with no AT_ flags.
func pathAt(question protocol.Question, dir, path int) pathArg {
	return pathWithFlagsAt(question, dir, path, noArg)
}

func pathWithFlagsAt(question protocol.Question, dir, path, flags int) pathArg {
	return pathArg{question: question, dir: dir, path: path, flags: flags}
}

// unlinkedPathAt is like pathAt, for a file that the call discards.
func unlinkedPathAt(question protocol.Question, dir, path int) pathArg {
	return pathArg{question: question, dir: dir, path: path, flags: noArg, unlinks: true}
}

// stringAt describes a pointer to a C string.
func stringAt(index int) bufferArg { return bufferArg{index, unix.PathMax} }

// bytesAt describes a pointer to as many bytes as the next argument says.
func bytesAt(index int) bufferArg { return bufferArg{index, sizeInNextArg} }

// timesAt describes a pointer to a file's times of access and modification.
func timesAt(index int) bufferArg { return bufferArg{index, int(unsafe.Sizeof([2]unix.Timespec{}))} }
