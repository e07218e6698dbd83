package mapped

import (
	"os"

	"golang.org/x/sys/unix"
)

// overwriteInPlace turns copy-on-write off for an empty file, as "chattr +C" does. On Btrfs, a page
// that has its room would otherwise need more at each write. Other file systems refuse the request.
func overwriteInPlace(f *os.File) {
	const noCopyOnWrite = 0x00800000 // FS_NOCOW_FL
	if flags, err := unix.IoctlGetUint32(int(f.Fd()), unix.FS_IOC_GETFLAGS); err == nil {
		_ = unix.IoctlSetPointerInt(int(f.Fd()), unix.FS_IOC_SETFLAGS, int(flags|noCopyOnWrite))
	}
}
