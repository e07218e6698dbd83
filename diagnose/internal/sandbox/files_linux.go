package sandbox

// This file has the features of files that only Linux offers.

import "golang.org/x/sys/unix"

// asksForUnnamedFile reports whether the flags of open(2) ask for a file with no name.
// The path of such a call names the folder in which the file is made.
func asksForUnnamedFile(openFlags int) bool { return openFlags&unix.O_TMPFILE == unix.O_TMPFILE }

// exchangeFiles swaps two files in one step. Either may be a folder.
func exchangeFiles(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}
