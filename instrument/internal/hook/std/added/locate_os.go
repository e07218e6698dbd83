//go:build ignore

// This file is added to package os. It lets the agent name the file and the offset of a read.

package os

import (
	"io"
	"syscall"

	rtsearch_agent "runtime.rtsearch/agent"
)

func init() {
	rtsearch_agent.LocateFile = rtsearch_locate
	rtsearch_noteDirectory()
}

func rtsearch_noteDirectory() {
	dir, _ := syscall.Getwd() // with no directory, a match cannot name the files that have relative paths
	rtsearch_agent.SetDirectory(dir)
}

func rtsearch_locate(reader any) (_ rtsearch_agent.File, offset int64, ok bool) {
	f, ok := reader.(*File)
	if !ok || f == nil {
		return rtsearch_agent.File{}, 0, false
	}
	offset, err := f.seek(0, io.SeekCurrent)
	return rtsearch_agent.OnDisk(f.name), offset, err == nil
}
