//go:build unix

package paths

import (
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// TempVariable is the environment variable that chooses the temporary folder.
const TempVariable = "TMPDIR"

// privateMode is the permissions of a folder that only the user can open.
const privateMode fs.FileMode = 0o700

// sharedMemory is a folder that Docker, Podman and Kubernetes let a container write to,
// even if the container has no /tmp or its root is read-only.
const sharedMemory = "/dev/shm"

// OwnedByUser reports whether the file at path, which info describes, belongs to the effective user of this process.
func OwnedByUser(_ string, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

// MkdirTemp is like [os.MkdirTemp], for a folder that only the user can open. Its name starts with prefix.
func MkdirTemp(parent, prefix string) (string, error) { return os.MkdirTemp(parent, prefix) }

// RestrictDir takes the rights to a folder from all but the user.
func RestrictDir(dir string) error { return os.Chmod(dir, privateMode) }

// RestrictFile takes the rights to a regular file from all but the user.
func RestrictFile(f *os.File) error { return f.Chmod(0o600) }

func userID() string { return fmt.Sprint(os.Geteuid()) }

// spareTempDir returns a folder that can stand in for the temporary folder, or "".
func spareTempDir() string {
	if os.Getenv(TempVariable) == "" && IsDir(sharedMemory) {
		return sharedMemory
	}
	return ""
}

func mkdirPrivate(dir string) error {
	if err := os.Mkdir(dir, privateMode); err != nil {
		return err
	}
	return RestrictDir(dir) // the umask may have taken away the user's own rights
}

func isOpenToOthers(_ string, info fs.FileInfo) bool { return info.Mode().Perm()&^privateMode != 0 }
