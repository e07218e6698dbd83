//go:build amd64 || arm64

package sandbox

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/agent"
)

// A systemCall says when the filter stops a call, and how its arguments are judged.
type systemCall struct {
	// If mask is set, the call is stopped only if an argument has one of its bits.
	argument int
	mask     uint32

	// In a run that pretends, a call that reads is stopped whatever its arguments. Some are stopped in no other run.
	reads, onlyWithReads bool

	check  func(*stoppedCall) answer
	opens  bool     // it returns a file descriptor
	inputs []buffer // what a write takes through pointers, besides its paths
}

// none stands for an argument that a call does not have.
const none = -1

// A pathArgument has the indexes of the arguments that name a file: a folder's descriptor, a path, and AT_ flags.
type pathArgument struct {
	question         agent.Question
	dir, path, flags int
	unlinks          bool // see [write]
}

func at(q agent.Question, dir, path int) pathArgument { return atWithFlags(q, dir, path, none) }

func atWithFlags(q agent.Question, dir, path, flags int) pathArgument {
	return pathArgument{question: q, dir: dir, path: path, flags: flags}
}

// unlinked is like at, for a call that drops the file which is there.
func unlinked(q agent.Question, dir, path int) pathArgument {
	return pathArgument{question: q, dir: dir, path: path, flags: none, unlinks: true}
}

// systemCalls has the calls that the filter stops, by number. An architecture may add to them.
var systemCalls = map[int]systemCall{
	unix.SYS_OPENAT:       opens(0, 1, 2),
	unix.SYS_OPENAT2:      {check: (*stoppedCall).checkOpenat2, opens: true},
	unix.SYS_MKDIRAT:      writes(at(agent.MayCreate, 0, 1)),
	unix.SYS_MKNODAT:      writes(at(agent.MayCreate, 0, 1)),
	unix.SYS_SYMLINKAT:    writes(at(agent.MayCreate, 1, 2)).taking(stringAt(0)),
	unix.SYS_LINKAT:       writes(atWithFlags(agent.MayLink, 0, 1, 4), at(agent.MayCreate, 2, 3)),
	unix.SYS_UNLINKAT:     writes(unlinked(agent.MayRemove, 0, 1)),
	unix.SYS_RENAMEAT:     writes(at(agent.MayRemove, 0, 1), unlinked(agent.MayReplace, 2, 3)),
	unix.SYS_RENAMEAT2:    {check: (*stoppedCall).checkRenameat2},
	unix.SYS_TRUNCATE:     writes(at(agent.MayChange, none, 0)),
	unix.SYS_FCHMOD:       writes(at(agent.MayChange, 0, none)),
	unix.SYS_FCHMODAT:     writes(at(agent.MayChange, 0, 1)),
	unix.SYS_FCHMODAT2:    writes(atWithFlags(agent.MayChange, 0, 1, 3)),
	unix.SYS_FCHOWN:       writes(at(agent.MayChange, 0, none)),
	unix.SYS_FCHOWNAT:     writes(atWithFlags(agent.MayChange, 0, 1, 4)),
	unix.SYS_UTIMENSAT:    writes(atWithFlags(agent.MayChange, 0, 1, 3)).taking(timesAt(2)),
	unix.SYS_SETXATTR:     writes(at(agent.MayChange, none, 0)).taking(stringAt(1), buffer{2, sizeFollows}),
	unix.SYS_LSETXATTR:    writes(at(agent.MayChangeLink, none, 0)).taking(stringAt(1), buffer{2, sizeFollows}),
	unix.SYS_FSETXATTR:    writes(at(agent.MayChange, 0, none)),
	unix.SYS_REMOVEXATTR:  writes(at(agent.MayChange, none, 0)).taking(stringAt(1)),
	unix.SYS_LREMOVEXATTR: writes(at(agent.MayChangeLink, none, 0)).taking(stringAt(1)),
	unix.SYS_FREMOVEXATTR: writes(at(agent.MayChange, 0, none)),

	// These change nothing, but would show a placeholder.
	unix.SYS_GETDENTS64: {check: (*stoppedCall).list},
	sysFstatat:          looks(0, 1, 3, buffer{2, statSize}),
	unix.SYS_READLINKAT: looks(0, 1, none, buffer{2, sizeFollows}),
	unix.SYS_STATX:      looks(0, 1, 2, buffer{4, statxSize}),

	// These would miss a pretended write.
	unix.SYS_FACCESSAT:  checksFile(0, 1, none, buffer{}),
	unix.SYS_FACCESSAT2: checksFile(0, 1, 3, buffer{}),

	unix.SYS_BIND:     {check: func(c *stoppedCall) answer { return c.checkSocket(agent.MayBind, c.args[1], c.args[2]) }},
	unix.SYS_CONNECT:  {check: func(c *stoppedCall) answer { return c.checkSocket(agent.MayConnect, c.args[1], c.args[2]) }},
	unix.SYS_SENDTO:   {argument: 5, mask: math.MaxUint32, check: func(c *stoppedCall) answer { return c.checkSocket(agent.MayConnect, c.args[4], c.args[5]) }},
	unix.SYS_SENDMSG:  {check: func(c *stoppedCall) answer { return c.checkMessages(1) }},
	unix.SYS_SENDMMSG: {check: func(c *stoppedCall) answer { return c.checkMessages(uint32(c.args[2])) }},

	// Signal zero only asks whether a process exists.
	unix.SYS_KILL:              {argument: 1, mask: math.MaxUint32, check: (*stoppedCall).checkKill},
	unix.SYS_PIDFD_SEND_SIGNAL: {argument: 1, mask: math.MaxUint32, check: (*stoppedCall).checkPidfdSignal},

	// These always proceed, but the box has to know the groups of a run.
	unix.SYS_SETPGID: {check: func(c *stoppedCall) answer { return c.noteGroup(c.int(0), c.int(1)) }},
	unix.SYS_SETSID:  {check: func(c *stoppedCall) answer { return c.noteGroup(0, 0) }},
}

const statSize, statxSize = int(unsafe.Sizeof(unix.Stat_t{})), int(unsafe.Sizeof(unix.Statx_t{}))

const writingFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// opens takes the indexes of a call's arguments.
func opens(dir, path, flags int) systemCall {
	check := func(c *stoppedCall) answer { return c.checkOpen(dir, path, c.int(flags), uint32(c.args[flags+1])) }
	return systemCall{argument: flags, mask: writingFlags | unix.O_NOFOLLOW, reads: true, check: check, opens: true}
}

// looks takes the indexes of the arguments of a call that examines a file. One with flags may follow links, and is not stopped then.
func looks(dir, path, flags int, out buffer) systemCall {
	call := systemCall{reads: true, check: func(c *stoppedCall) answer {
		return c.look(dir, path, flags != none && c.int(flags)&unix.AT_SYMLINK_NOFOLLOW == 0, out)
	}}
	if flags != none {
		call.argument, call.mask = flags, unix.AT_SYMLINK_NOFOLLOW
	}
	return call
}

// checksFile is like looks, for a call that follows links unless it has flags which say otherwise.
func checksFile(dir, path, flags int, out buffer) systemCall {
	return systemCall{reads: true, onlyWithReads: true, check: func(c *stoppedCall) answer {
		return c.look(dir, path, flags == none || c.int(flags)&unix.AT_SYMLINK_NOFOLLOW == 0, out)
	}}
}

func writes(paths ...pathArgument) systemCall {
	return systemCall{check: func(c *stoppedCall) answer { return c.write(paths, 0, 0) }}
}

// taking names the other pointers that a write with a path has. All must be named, since the supervisor may repeat the call.
func (call systemCall) taking(inputs ...buffer) systemCall {
	call.inputs = inputs
	return call
}

func stringAt(argument int) buffer { return buffer{argument, unix.PathMax} }

func timesAt(argument int) buffer { return buffer{argument, int(unsafe.Sizeof([2]unix.Timespec{}))} }

// A stoppedCall is a system call that waits for its answer. If its arguments cannot be read,
// it proceeds: then the kernel finds them bad too, or else Landlock judges the call.
type stoppedCall struct {
	box        *Box
	pid        int // of the thread
	number     int
	args       [6]uint64
	opens      bool // it returns a file descriptor
	inputs     []buffer
	isWaiting  func() bool // reports whether the thread is still stopped in the call
	memoryFile *os.File    // nil until it is needed

	// These are set if the box has made the call for the process, and answers [pretend].
	value       int
	opened      *os.File // the file to hand over
	openedFlags uint32
	listed      *os.File // the process's folder, whose offset has moved
	listedFrom  int64
}

func (c *stoppedCall) close() {
	_, _, _ = c.memoryFile.Close(), c.opened.Close(), c.listed.Close() // each may be nil
}

// memory returns the memory of the process. If that cannot be opened, it returns nil, whose methods fail.
func (c *stoppedCall) memory() *os.File {
	if c.memoryFile == nil {
		c.memoryFile, _ = os.OpenFile(fmt.Sprintf("/proc/%d/mem", c.pid), os.O_RDWR, 0)
	}
	return c.memoryFile
}

func (c *stoppedCall) int(argument int) int { return int(int32(c.args[argument])) }

// read returns up to size bytes of the process's memory.
func (c *stoppedCall) read(address uint64, size int) []byte {
	data := make([]byte, size)
	n, _ := c.memory().ReadAt(data, int64(address)) // the end may not be mapped
	return data[:n]
}

// descriptor returns the link in /proc to an open file, or to the working folder.
func (c *stoppedCall) descriptor(fd int) string {
	if fd == unix.AT_FDCWD {
		return fmt.Sprintf("/proc/%d/cwd", c.pid)
	}
	return fmt.Sprintf("/proc/%d/fd/%d", c.pid, fd)
}

// path returns the absolute path that a call names, given the indexes of its arguments and the value of its AT_ flags.
// It reports false if there is no such path, as for a pipe, a socket or a file with no name.
func (c *stoppedCall) path(dir, path, atFlags int) (string, bool) {
	name := ""
	if path != none && c.args[path] != 0 {
		text, _, complete := bytes.Cut(c.read(c.args[path], unix.PathMax), []byte{0})
		if !complete || len(text) == 0 && atFlags&unix.AT_EMPTY_PATH == 0 {
			return "", false
		}
		name = string(text)
	}
	if strings.HasPrefix(name, "/") {
		return name, true
	}
	fd := unix.AT_FDCWD
	if dir != none {
		fd = c.int(dir)
	}
	base, err := os.Readlink(c.descriptor(fd))
	switch {
	case err != nil || !strings.HasPrefix(base, "/"):
		return "", false
	case name == "":
		return base, !strings.HasSuffix(base, " (deleted)")
	}
	return base + "/" + name, true
}

// describeWrite returns what a call does to one of its paths. It reports false if there is no such path.
func (c *stoppedCall) describeWrite(p pathArgument, openFlags int) (write, bool) {
	atFlags := 0
	if p.flags != none {
		atFlags = c.int(p.flags)
	}
	path, ok := c.path(p.dir, p.path, atFlags)
	w := write{question: p.question, path: path, flags: openFlags, unlinks: p.unlinks}
	switch {
	case w.question == agent.MayChange && atFlags&unix.AT_SYMLINK_NOFOLLOW != 0:
		w.question = agent.MayChangeLink
	case w.question == agent.MayLink && atFlags&unix.AT_SYMLINK_FOLLOW != 0:
		w.question = agent.MayChange
	}
	return w, ok
}

func (c *stoppedCall) checkRenameat2() answer {
	to := at(agent.MayReplace, 2, 3)
	to.unlinks = c.int(4)&unix.RENAME_EXCHANGE == 0
	return writes(at(agent.MayRemove, 0, 1), to).check(c)
}

func (c *stoppedCall) checkOpenat2() answer {
	how := c.read(c.args[2], 16) // struct open_how starts with the flags and the mode
	if len(how) < 16 {
		return proceed
	}
	return c.checkOpen(0, 1, int(binary.NativeEndian.Uint64(how)), uint32(binary.NativeEndian.Uint64(how[8:])))
}

// checkOpen takes the indexes of the folder and the path, and the values of the flags and the mode.
func (c *stoppedCall) checkOpen(dir, path, flags int, mode uint32) answer {
	if flags&writingFlags != 0 {
		return c.write([]pathArgument{at(agent.MayOpen, dir, path)}, flags, mode)
	}
	return c.openToRead(dir, path, flags)
}

// checkSocket judges a call whose first argument is a socket, given the address and the size of its struct sockaddr.
func (c *stoppedCall) checkSocket(question agent.Question, sockaddr, size uint64) answer {
	if sockaddr == 0 {
		return proceed
	}
	socket := c.descriptor(c.int(0))
	if inode, err := os.Readlink(socket); err == nil {
		c.box.run.network.ownSockets[inode] = true
	}
	protocol := make([]byte, 32)
	_, _ = unix.Getxattr(socket, "system.sockprotoname", protocol)
	network := "tcp" // also if it is unknown, since then a port with no listener is not tried
	if bytes.HasPrefix(protocol, []byte("UDP")) || bytes.HasPrefix(protocol, []byte("PING")) || bytes.HasPrefix(protocol, []byte("RAW")) {
		network = "udp"
	}
	raw := c.read(sockaddr, int(min(uint32(size), unix.SizeofSockaddrAny)))
	return c.box.checkSocket(c.pid, question, network, parseAddress(raw, c.descriptor(unix.AT_FDCWD)))
}

// checkMessages judges the addresses in an array of struct mmsghdr, each of which starts with a struct msghdr.
func (c *stoppedCall) checkMessages(count uint32) answer {
	const stride, most = unix.SizeofMsghdr + 8, 1024
	for i := range uint64(min(count, most)) {
		header := c.read(c.args[1]+i*stride, 12)
		if len(header) < 12 {
			break
		}
		name, size := binary.NativeEndian.Uint64(header), binary.NativeEndian.Uint32(header[8:])
		if result := c.checkSocket(agent.MayConnect, name, uint64(size)); result != proceed {
			return result
		}
	}
	return proceed
}

func (c *stoppedCall) checkKill() answer {
	return c.box.checkSignal(processOf(c.pid), c.int(0))
}

func (c *stoppedCall) checkPidfdSignal() answer {
	target := pidfdTarget(c.pid, c.int(0))
	if target <= 0 { // it has ended
		return proceed
	}
	return c.box.checkSignal(processOf(c.pid), target)
}

// noteGroup takes the arguments of setpgid(2), and records the group if the call makes a new one.
func (c *stoppedCall) noteGroup(pid, id int) answer {
	caller := processOf(c.pid)
	pid = cmp.Or(pid, caller)
	isOwn := caller != 0 && (pid == caller || parentOf(pid) == caller) // otherwise the call fails
	if !isOwn || id != 0 && id != pid {
		return proceed
	}
	if g, err := newGroup(pid); err == nil { // otherwise the process has gone
		c.box.noteGroup(g)
	}
	return proceed
}
