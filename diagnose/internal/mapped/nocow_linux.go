package mapped

import (
	"os"

	"golang.org/x/sys/unix"
)

// disableCopyOnWrite does to an empty file what "chattr +C" does. On Btrfs, each write to a page
// would otherwise need new room on the disk, even if the page has been written before.
// Other file systems refuse the request, which is harmless.
func disableCopyOnWrite(f *os.File) {
	const noCopyOnWrite = 0x00800000 // FS_NOCOW_FL
	if flags, err := unix.IoctlGetUint32(int(f.Fd()), unix.FS_IOC_GETFLAGS); err == nil {
		_ = unix.IoctlSetPointerInt(int(f.Fd()), unix.FS_IOC_SETFLAGS, int(flags|noCopyOnWrite))
	}
}
