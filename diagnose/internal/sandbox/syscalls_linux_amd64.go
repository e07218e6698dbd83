package sandbox

import (
	"maps"

	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/agent"
)

const (
	nativeArch = unix.AUDIT_ARCH_X86_64
	sysFstatat = unix.SYS_NEWFSTATAT
)

// This architecture also has the older calls, which take no folder.
func init() {
	creat := func(c *stoppedCall) answer {
		return c.checkOpen(none, 0, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC, uint32(c.args[1]))
	}
	maps.Copy(systemCalls, map[int]systemCall{
		unix.SYS_OPEN:      opens(none, 0, 1),
		unix.SYS_CREAT:     {check: creat, opens: true},
		unix.SYS_MKDIR:     writes(at(agent.MayCreate, none, 0)),
		unix.SYS_MKNOD:     writes(at(agent.MayCreate, none, 0)),
		unix.SYS_SYMLINK:   writes(at(agent.MayCreate, none, 1)).taking(stringAt(0)),
		unix.SYS_LINK:      writes(at(agent.MayLink, none, 0), at(agent.MayCreate, none, 1)),
		unix.SYS_UNLINK:    writes(unlinked(agent.MayRemove, none, 0)),
		unix.SYS_RMDIR:     writes(unlinked(agent.MayRemove, none, 0)),
		unix.SYS_RENAME:    writes(at(agent.MayRemove, none, 0), unlinked(agent.MayReplace, none, 1)),
		unix.SYS_CHMOD:     writes(at(agent.MayChange, none, 0)),
		unix.SYS_CHOWN:     writes(at(agent.MayChange, none, 0)),
		unix.SYS_LCHOWN:    writes(at(agent.MayChangeLink, none, 0)),
		unix.SYS_LSTAT:     looks(none, 0, none, buffer{1, statSize}),
		unix.SYS_READLINK:  looks(none, 0, none, buffer{1, sizeFollows}),
		unix.SYS_UTIME:     writes(at(agent.MayChange, none, 0)).taking(timesAt(1)),
		unix.SYS_UTIMES:    writes(at(agent.MayChange, none, 0)).taking(timesAt(1)),
		unix.SYS_FUTIMESAT: writes(at(agent.MayChange, 0, 1)).taking(timesAt(2)),
		unix.SYS_STAT:      checksFile(none, 0, none, buffer{1, statSize}),
		unix.SYS_ACCESS:    checksFile(none, 0, none, buffer{}),
	})
}
