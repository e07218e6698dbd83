package sandbox

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A processGroup is a handle of a process group that a run has made.
// A new session starts with a group of its own, so sessions need no other record.
//
// Once a group is empty, the kernel can give its id to an unrelated process, which must not be killed. So the
// group is made the owner of a file descriptor (see F_SETOWN in fcntl(2)). The kernel then remembers the
// group itself and not its id, and from Linux 5.12 it reports no owner when the group has no member left.
type processGroup struct {
	id int
	fd int // an eventfd that serves only to be owned by the group
}

// fileOwner is the kernel's struct f_owner_ex.
type fileOwner struct{ kind, id int32 }

const ownerIsGroup = 2 // F_OWNER_PGRP

// newProcessGroup returns a handle of the group that the process with the given id is about to lead.
func newProcessGroup(id int) (processGroup, error) {
	fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return processGroup{}, err
	}
	g := processGroup{id: id, fd: fd}
	if err := g.fcntl(unix.F_SETOWN_EX, &fileOwner{kind: ownerIsGroup, id: int32(id)}); err != nil {
		g.close()
		return processGroup{}, err
	}
	return g, nil
}

// fcntl sets or gets the owner of the group's descriptor.
func (g processGroup) fcntl(command uintptr, owner *fileOwner) error {
	_, _, errno := unix.Syscall(unix.SYS_FCNTL, uintptr(g.fd), command, uintptr(unsafe.Pointer(owner)))
	if errno != 0 {
		return errno
	}
	return nil
}

// hasMembers reports whether some process is in the group.
func (g processGroup) hasMembers() bool {
	var owner fileOwner
	err := g.fcntl(unix.F_GETOWN_EX, &owner)
	return err == nil && owner.id != 0 && canSignal(-g.id)
}

// kill kills all members of the group.
func (g processGroup) kill() {
	if g.hasMembers() {
		_ = unix.Kill(-g.id, unix.SIGKILL) // the last member may just have ended
	}
}

// close releases the handle, and leaves the group's members alone.
func (g processGroup) close() { _ = unix.Close(g.fd) }

// ownSetpgidMark marks the call of setpgid(2) that rtsearch itself makes, between fork and exec, for a command
// that it starts. The mark is in the upper half of the group's id, which the kernel ignores, and the seccomp
// filter lets a marked call pass. If the call were stopped, the thread that has forked would block the garbage
// collector, and with it the supervisor that has to answer.
const ownSetpgidMark = 0x72747367

// markOwnSetpgid puts [ownSetpgidMark] on a command, if the command is to lead a process group.
func markOwnSetpgid(cmd *exec.Cmd) {
	if attributes := cmd.SysProcAttr; attributes != nil && attributes.Setpgid {
		mark := int64(ownSetpgidMark) << 32 // a variable, since the constant would overflow a 32-bit int
		attributes.Pgid |= int(mark)
	}
}
