//go:build ignore

// This file is added to package os, in a build for rtsearch monkey. It makes operations on files fail.

package os

import (
	"syscall"

	rtsearch_fault "runtime.rtsearch/agent/fault"
	rtsearch_rt "runtime.rtsearch/agent/rt"
)

// rtsearch_failure reports an operation on a path as an external call.
// It returns the error with which the operation has to fail, or nil.
func rtsearch_failure(op, path string) error {
	switch rtsearch_fault.AtCall(rtsearch_rt.FileSystem, path) {
	case "":
		return nil
	case rtsearch_fault.FileMissing:
		return &PathError{Op: op, Path: path, Err: syscall.ENOENT}
	}
	return &PathError{Op: op, Path: path, Err: syscall.EIO}
}

// rtsearch_fileFailure is like rtsearch_failure for an open file.
// Standard output and standard error never fail, so that the program keeps its log.
func rtsearch_fileFailure(op string, f *File) error {
	if f == nil || f == Stdout || f == Stderr {
		return nil
	}
	return rtsearch_failure(op, f.name)
}
