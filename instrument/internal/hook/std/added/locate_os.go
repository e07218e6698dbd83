//go:build ignore

// This file is added to package os. It lets the agent name the file and the offset of a read.

package os

import (
	"internal/filepathlite"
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
	located := rtsearch_agent.OnDisk(f.name)
	if f.rtsearch_dir != "" {
		located.Dir = f.rtsearch_dir
	}
	return located, offset, err == nil
}

// rtsearch_path returns a path that names f in the present working directory. It allocates only after a change of that.
func (f *File) rtsearch_path() string {
	if f.rtsearch_dir == "" || f.rtsearch_dir == rtsearch_directory() || filepathlite.IsAbs(f.name) {
		return f.name
	}
	return f.rtsearch_dir + string(PathSeparator) + f.name
}

func rtsearch_directory() string { return rtsearch_agent.OnDisk("").Dir }

// The functions below pass on the results of an opening, and note the directory that its name counts from.

func rtsearch_opened(f *File, err error) (*File, error) {
	if err == nil {
		f.rtsearch_dir = rtsearch_directory()
	}
	return f, err
}

func rtsearch_openedRoot(r *Root, err error) (*Root, error) {
	if err == nil {
		r.root.rtsearch_dir = rtsearch_directory()
	}
	return r, err
}

func (r *Root) rtsearch_opened(f *File, err error) (*File, error) {
	if err == nil {
		f.rtsearch_dir = r.root.rtsearch_dir
	}
	return f, err
}

func (r *Root) rtsearch_openedRoot(inner *Root, err error) (*Root, error) {
	if err == nil {
		inner.root.rtsearch_dir = r.root.rtsearch_dir
	}
	return inner, err
}
