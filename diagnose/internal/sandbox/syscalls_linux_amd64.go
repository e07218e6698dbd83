package sandbox

import (
	"maps"

	"golang.org/x/sys/unix"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
)

const (
	nativeArch = unix.AUDIT_ARCH_X86_64 // how a seccomp filter names this architecture
	sysFstatat = unix.SYS_NEWFSTATAT    // the name of this call differs between architectures
)

// init adds the older system calls that this architecture also has. Most take no descriptor of a folder.
func init() {
	creat := func(c *stoppedCall) decision {
		return c.checkOpen(noArg, 0, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC, uint32(c.args[1]))
	}
	maps.Copy(systemCalls, map[int]systemCall{
		unix.SYS_OPEN:      opens(noArg, 0, 1),
		unix.SYS_CREAT:     {decide: creat, opensFile: true},
		unix.SYS_MKDIR:     writes(pathAt(protocol.MayCreate, noArg, 0)),
		unix.SYS_MKNOD:     writes(pathAt(protocol.MayCreate, noArg, 0)),
		unix.SYS_SYMLINK:   writes(pathAt(protocol.MayCreate, noArg, 1)).withInputs(stringAt(0)),
		unix.SYS_LINK:      writes(pathAt(protocol.MayLink, noArg, 0), pathAt(protocol.MayCreate, noArg, 1)),
		unix.SYS_UNLINK:    writes(unlinkedPathAt(protocol.MayRemove, noArg, 0)),
		unix.SYS_RMDIR:     writes(unlinkedPathAt(protocol.MayRemove, noArg, 0)),
		unix.SYS_RENAME:    writes(pathAt(protocol.MayRemove, noArg, 0), unlinkedPathAt(protocol.MayReplace, noArg, 1)),
		unix.SYS_CHMOD:     writes(pathAt(protocol.MayChange, noArg, 0)),
		unix.SYS_CHOWN:     writes(pathAt(protocol.MayChange, noArg, 0)),
		unix.SYS_LCHOWN:    writes(pathAt(protocol.MayChangeLink, noArg, 0)),
		unix.SYS_LSTAT:     inspectsLink(noArg, 0, noArg, bufferArg{1, statSize}),
		unix.SYS_READLINK:  inspectsLink(noArg, 0, noArg, bytesAt(1)),
		unix.SYS_UTIME:     writes(pathAt(protocol.MayChange, noArg, 0)).withInputs(timesAt(1)),
		unix.SYS_UTIMES:    writes(pathAt(protocol.MayChange, noArg, 0)).withInputs(timesAt(1)),
		unix.SYS_FUTIMESAT: writes(pathAt(protocol.MayChange, 0, 1)).withInputs(timesAt(2)),
		unix.SYS_STAT:      inspectsTarget(noArg, 0, noArg, bufferArg{1, statSize}),
		unix.SYS_ACCESS:    inspectsTarget(noArg, 0, noArg, bufferArg{}),
	})
}
