//go:build ignore

// This file is added to package syscall on macOS, in a build for the sandbox.

package syscall

import "unsafe"

const rtsearch_noFollow = 0x20 // AT_SYMLINK_NOFOLLOW

// rtsearch_pathOf returns the path of an open file, or "" for a pipe or a socket.
func rtsearch_pathOf(fd int) (string, error) {
	path := make([]byte, pathMax)
	if _, err := fcntlPtr(fd, F_GETPATH, unsafe.Pointer(&path[0])); err != nil {
		return "", nil
	}
	return string(path[:clen(path)]), nil
}

// rtsearch_installFilter does nothing, since macOS has no seccomp.
func rtsearch_installFilter() error { return nil }

// rtsearch_checkStart asks about the working folder of a new program, and returns the error of a refusal, or nil.
func rtsearch_checkStart(attr *ProcAttr) error {
	const mayStartIn = "start-in"
	dir := "."
	if attr != nil && attr.Dir != "" {
		dir = attr.Dir
	}
	_, err := Rtsearch_checkFile(mayStartIn, -1, dir)
	if err == ENOENT && dir == "." { // a program can start in a folder that has been removed
		return nil
	}
	return err
}
