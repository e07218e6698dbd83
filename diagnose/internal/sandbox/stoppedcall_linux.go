//go:build amd64 || arm64

package sandbox

// This file reads the arguments of a stopped system call from its process, and puts the call to the box.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
)

// A stoppedCall is a system call that waits for the box's decision. The box's lock is held while it is decided.
// A call whose arguments cannot be read proceeds: the kernel then finds them bad too, or Landlock checks the call.
type stoppedCall struct {
	box       *Box
	tid       int // the thread that has made the call
	number    int
	args      [6]uint64
	opensFile bool        // see [systemCall]
	inputs    []bufferArg // see [systemCall]
	isWaiting func() bool // reports whether the thread is still stopped in the call

	memoryFile *os.File // the process's memory; nil until it is needed

	// These are the results of a call that the supervisor has made on the program's behalf.
	returnValue  int
	openedFile   *os.File // the file to hand over to the process
	openedFlags  uint32   // the flags for that file's descriptor in the process
	listedDir    *os.File // shares its offset with the process's descriptor of a folder that has been listed
	listedOffset int64    // that offset, before the listing
}

// close closes the files that were opened for the call. Closing a nil file does no harm.
func (c *stoppedCall) close() {
	_ = c.memoryFile.Close()
	_ = c.openedFile.Close()
	_ = c.listedDir.Close()
}

// memory returns the memory of the process as a file. If that cannot be opened, it
// returns nil, whose methods fail.
func (c *stoppedCall) memory() *os.File {
	if c.memoryFile == nil {
		c.memoryFile, _ = os.OpenFile(fmt.Sprintf("/proc/%d/mem", c.tid), os.O_RDWR, 0)
	}
	return c.memoryFile
}

// intArg returns the value of an argument whose type is C's int.
func (c *stoppedCall) intArg(index int) int { return int(int32(c.args[index])) }

// readMemory returns size bytes of the process's memory, or fewer if not all of them are mapped.
func (c *stoppedCall) readMemory(address uint64, size int) []byte {
	data := make([]byte, size)
	n, _ := c.memory().ReadAt(data, int64(address))
	return data[:n]
}

// descriptorLink returns the link in /proc that stands for a descriptor of the process.
// The descriptor AT_FDCWD stands for the working folder.
func (c *stoppedCall) descriptorLink(fd int) string {
	if fd == unix.AT_FDCWD {
		return fmt.Sprintf("/proc/%d/cwd", c.tid)
	}
	return fmt.Sprintf("/proc/%d/fd/%d", c.tid, fd)
}

// hasPath reports whether the call has a path at an index. Without a path, the call acts on a descriptor.
func (c *stoppedCall) hasPath(index int) bool { return index != noArg && c.args[index] != 0 }

// absolutePath returns the path that the call names, given the indexes of the folder and the path, and the value
// of the AT_ flags. It reports false if there is no such path, as for a pipe, a socket or a file with no name.
func (c *stoppedCall) absolutePath(dirIndex, pathIndex, atFlags int) (string, bool) {
	name := ""
	if c.hasPath(pathIndex) {
		text, _, terminated := bytes.Cut(c.readMemory(c.args[pathIndex], unix.PathMax), []byte{0})
		if !terminated || len(text) == 0 && atFlags&unix.AT_EMPTY_PATH == 0 {
			return "", false
		}
		name = string(text)
	}
	if strings.HasPrefix(name, "/") {
		return name, true
	}
	fd := unix.AT_FDCWD
	if dirIndex != noArg {
		fd = c.intArg(dirIndex)
	}
	base, err := os.Readlink(c.descriptorLink(fd))
	switch {
	case err != nil || !strings.HasPrefix(base, "/"):
		return "", false
	case name == "":
		return base, !strings.HasSuffix(base, " (deleted)")
	}
	return base + "/" + name, true
}

// describeWrite returns what the call does to one of its files. It reports false if that file has no path.
func (c *stoppedCall) describeWrite(file pathArg, openFlags int) (writeCall, bool) {
	atFlags := 0
	if file.flags != noArg {
		atFlags = c.intArg(file.flags)
	}
	path, ok := c.absolutePath(file.dir, file.path, atFlags)
	w := writeCall{question: file.question, path: path, openFlags: openFlags, unlinks: file.unlinks}
	switch {
	case w.question == protocol.MayChange && atFlags&unix.AT_SYMLINK_NOFOLLOW != 0:
		w.question = protocol.MayChangeLink
	case w.question == protocol.MayLink && atFlags&unix.AT_SYMLINK_FOLLOW != 0:
		w.question = protocol.MayChange
	}
	return w, ok
}

// checkRenameat2 decides on renameat2(2), which keeps the file at its second path if it is asked to swap the two.
func (c *stoppedCall) checkRenameat2() decision {
	from := pathAt(protocol.MayRemove, 0, 1)
	to := pathAt(protocol.MayReplace, 2, 3)
	to.unlinks = c.intArg(4)&unix.RENAME_EXCHANGE == 0
	return c.checkWrite([]pathArg{from, to}, 0, 0)
}

// checkOpenat2 decides on openat2(2), whose flags and mode are the first two words of a struct open_how.
func (c *stoppedCall) checkOpenat2() decision {
	how := c.readMemory(c.args[2], 16)
	if len(how) < 16 {
		return proceed
	}
	flags := binary.NativeEndian.Uint64(how)
	mode := binary.NativeEndian.Uint64(how[8:])
	return c.checkOpen(0, 1, int(flags), uint32(mode))
}

// checkOpen decides on a call like open(2), given the indexes of its folder and path, and its flags and mode.
func (c *stoppedCall) checkOpen(dirIndex, pathIndex, flags int, mode uint32) decision {
	if flags&writingFlags != 0 {
		return c.checkWrite([]pathArg{pathAt(protocol.MayOpen, dirIndex, pathIndex)}, flags, mode)
	}
	return c.emulateOpenToRead(dirIndex, pathIndex, flags)
}

// checkSocket decides on a call whose first argument is a socket, given the address and
// size of its struct sockaddr.
func (c *stoppedCall) checkSocket(question protocol.Question, sockaddr, size uint64) decision {
	if sockaddr == 0 {
		return proceed
	}
	socket := c.descriptorLink(c.intArg(0))
	if name, err := os.Readlink(socket); err == nil {
		c.box.run.network.ownSockets[name] = true
	}
	network := networkOf(socket)
	raw := c.readMemory(sockaddr, int(min(uint32(size), unix.SizeofSockaddrAny)))
	return c.box.checkSocket(c.tid, question, network, parseSockaddr(raw, c.descriptorLink(unix.AT_FDCWD)))
}

// networkOf returns "udp" for a socket of datagrams, given its link in /proc, and otherwise "tcp".
// That is the safer guess for an unknown protocol, because a TCP port with no listener is not even tried.
func networkOf(socketLink string) string {
	protocol := make([]byte, 32)
	_, _ = unix.Getxattr(socketLink, "system.sockprotoname", protocol)
	for _, prefix := range []string{"UDP", "PING", "RAW"} {
		if bytes.HasPrefix(protocol, []byte(prefix)) {
			return "udp"
		}
	}
	return "tcp"
}

// checkMessages decides on sendmsg(2) or sendmmsg(2), whose second argument points to count messages.
// Each message starts with a struct msghdr, which starts with the address and the size of a struct sockaddr.
func (c *stoppedCall) checkMessages(count uint32) decision {
	const (
		messageSize = unix.SizeofMsghdr + 8 // the size of a struct mmsghdr
		maxMessages = 1024                  // the kernel sends no more in one call
	)
	for i := range uint64(min(count, maxMessages)) {
		header := c.readMemory(c.args[1]+i*messageSize, 12)
		if len(header) < 12 {
			break
		}
		sockaddr := binary.NativeEndian.Uint64(header)
		size := binary.NativeEndian.Uint32(header[8:])
		if result := c.checkSocket(protocol.MayConnect, sockaddr, uint64(size)); result != proceed {
			return result
		}
	}
	return proceed
}

// checkKill decides on kill(2).
func (c *stoppedCall) checkKill() decision {
	return c.box.checkSignal(processOf(c.tid), c.intArg(0))
}

// checkPidfdSignal decides on pidfd_send_signal(2).
func (c *stoppedCall) checkPidfdSignal() decision {
	target := pidfdTarget(c.tid, c.intArg(0))
	if target <= 0 { // the target has ended
		return proceed
	}
	return c.box.checkSignal(processOf(c.tid), target)
}

// recordNewGroup takes the arguments of setpgid(2), and records the process group if the call makes a new one.
// It lets every call proceed.
func (c *stoppedCall) recordNewGroup(pid, groupID int) decision {
	caller := processOf(c.tid)
	pid = cmp.Or(pid, caller)
	canSucceed := caller != 0 && (pid == caller || parentOf(pid) == caller)
	joinsAnotherGroup := groupID != 0 && groupID != pid
	if !canSucceed || joinsAnotherGroup {
		return proceed
	}
	if g, err := newProcessGroup(pid); err == nil { // otherwise the process has gone
		c.box.recordGroup(g)
	}
	return proceed
}
