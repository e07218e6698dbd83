//go:build ignore

// This file is added to package syscall on Linux, in a build for the sandbox.

package syscall

const rtsearch_noFollow = _AT_SYMLINK_NOFOLLOW

// rtsearch_pathOf returns the path of an open file.
func rtsearch_pathOf(fd int) (string, error) {
	path := make([]byte, PathMax)
	n, err := Readlink("/proc/self/fd/"+rtsearch_decimal(fd), path)
	if err != nil {
		return "", EBADF
	}
	return string(path[:n]), nil
}
