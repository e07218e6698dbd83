//go:build ignore

// This file is added to package os. It records the working directory, to which the paths of files are relative.

package os

import (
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
