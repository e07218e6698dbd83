package sandbox

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A group is a process group that a run has made. A new session starts with a group of its own, so it needs no other record.
//
// Once a group is empty, its id can go to a stranger. So the group is made the owner of a descriptor (see F_SETOWN
// in fcntl(2)), for which the kernel remembers the group itself, and from Linux 5.12 says when that has no member left.
type group struct{ id, fd int }

// fileOwner is struct f_owner_ex.
type fileOwner struct{ kind, id int32 }

const ownerIsGroup = 2 // F_OWNER_PGRP

// newGroup takes the id of a process that is about to lead a group.
func newGroup(id int) (group, error) {
	fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
	if err != nil {
		return group{}, err
	}
	g := group{id, fd}
	if err := g.control(unix.F_SETOWN_EX, &fileOwner{ownerIsGroup, int32(id)}); err != nil {
		g.close()
		return group{}, err
	}
	return g, nil
}

func (g group) control(command uintptr, owner *fileOwner) error {
	if _, _, errno := unix.Syscall(unix.SYS_FCNTL, uintptr(g.fd), command, uintptr(unsafe.Pointer(owner))); errno != 0 {
		return errno
	}
	return nil
}

func (g group) hasMembers() bool {
	var owner fileOwner
	return g.control(unix.F_GETOWN_EX, &owner) == nil && owner.id != 0 && canSignal(-g.id)
}

func (g group) kill() {
	if g.hasMembers() {
		_ = unix.Kill(-g.id, unix.SIGKILL) // the last member may just have ended
	}
}

func (g group) close() { _ = unix.Close(g.fd) }

// ownGroupMark is in the upper half of the group's id when this process calls setpgid(2) for a command that it starts.
// The kernel ignores that half, and the filter lets such a call pass. If it were stopped, the thread that
// has forked would block the garbage collector, and so the supervisor that has to answer.
const ownGroupMark = 0x72747367

// markOwnGroup puts [ownGroupMark] on a command that is to lead a group.
func markOwnGroup(cmd *exec.Cmd) {
	if attributes := cmd.SysProcAttr; attributes != nil && attributes.Setpgid {
		mark := int64(ownGroupMark) << 32
		attributes.Pgid |= int(mark)
	}
}
