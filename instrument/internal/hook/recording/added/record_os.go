//go:build ignore

// This file is added to package os. It records the working directory, to which the
// paths of files are relative, and the files that the kernel copies.

package os

import (
	"io"
	"syscall"

	rtsearch_record "runtime.rtsearch/agent/record"
)

func init() { rtsearch_recordDirectory() }

func rtsearch_recordDirectory() {
	if rtsearch_record.On() {
		dir, _ := syscall.Getwd() // with no directory, an answer cannot name the files that have relative paths
		rtsearch_record.AddText(rtsearch_record.Directory, "", dir)
	}
}

// Rtsearch_recordCopy records that the kernel has copied from r, if r is a file or what package io wraps one in.
func Rtsearch_recordCopy(r io.Reader) {
	switch r := r.(type) {
	case *io.LimitedReader:
		Rtsearch_recordCopy(r.R)
	case fileWithoutWriteTo:
		Rtsearch_recordCopy(r.File)
	case *File:
		rtsearch_record.AddText(rtsearch_record.Copied, "", r.name)
	}
}
