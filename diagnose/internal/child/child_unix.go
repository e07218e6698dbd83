//go:build linux || darwin

package child

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Share maps a new file of zeros, which only the user can open. T must hold no pointer.
func Share[T any]() (shared *T, path string, release func(), err error) {
	f, err := os.CreateTemp("", "rtsearch-shared-")
	if err != nil {
		return nil, "", nil, err
	}
	defer f.Close()
	size := unsafe.Sizeof(*shared)
	var memory []byte
	if path, err = filepath.Abs(f.Name()); err == nil {
		if err = f.Truncate(int64(size)); err == nil {
			memory, err = unix.Mmap(int(f.Fd()), 0, int(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
		}
	}
	if err != nil {
		_ = os.Remove(f.Name())
		return nil, "", nil, err
	}
	// To read ahead would fill the page cache with zeros, at each place that is touched.
	_ = unix.Madvise(memory, unix.MADV_RANDOM)
	return (*T)(unsafe.Pointer(&memory[0])), path, func() { _, _ = os.Remove(path), unix.Munmap(memory) }, nil
}

// Pipe makes a named pipe, and opens both of its ends.
func Pipe(path string) (*os.File, error) {
	if err := unix.Mkfifo(path, 0o600); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR, 0)
}

// Group makes a dependent command lead a process group. Once it has started, kill ends all of that.
func Group(cmd *exec.Cmd) (kill func()) {
	cmd.SysProcAttr = Dependent()
	cmd.SysProcAttr.Setpgid = true
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) } // which fails only if none is left
}
