package sandbox

// This file declares what it takes and gives to find the file that a program means by a path. Each system has its own [Box.resolve].

// A resolvedFile is the file that a call means.
type resolvedFile struct {
	path string // has no symbolic link that the call would follow
	// redirected says that the kernel would not find this file by the program's path, because the overlay or
	// a placeholder is in the way. The supervisor then has to make the call, or on Windows the hook has to change the path.
	redirected bool
}

// resolveOptions say how [Box.resolve] treats the symbolic links in a path.
type resolveOptions struct {
	// followLast says to follow a link that is the last element of the path. Earlier links are always followed.
	followLast bool
	// forWrite says to replace each placeholder on the way with a copy, and not to follow it. Only the
	// placeholder of a regular file at the end is left, because the write may not need the file's contents.
	forWrite bool
}
