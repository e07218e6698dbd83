// Package mapped creates the temporary files that rtsearch and a program both map into memory.
// What the program writes to such a file survives, however the program ends.
//
// The files are large and sparse. When their disk is full, even a read of a page that has no
// room on the disk yet faults. A program survives that as [rt.MappedFile] describes.
// rtsearch survives it by touching new pages only under [File.Guard].
package mapped

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/scratch"
	"github.com/rtsearch/rtsearch/internal/sparse"
)

// A File is a mapped file that holds one T, and that only the user can open. T must hold no pointer.
type File[T any] struct {
	Contents *T
	Path     string

	faults *uint64 // counts the accesses, by any process, that found no room on the disk
	memory []byte
	file   *os.File
	folder *scratch.Folder
}

// A DiskFullError reports that a file is incomplete, or could not be created, because its disk is full.
type DiskFullError struct{ Dir string }

func (e *DiskFullError) Error() string {
	const advice = "make room there, or set " + paths.TempVariable + " to another folder"
	return fmt.Sprintf("the disk of the temporary folder %s is full; %s", e.Dir, advice)
}

// Create maps a new file of zeros, and calls initialize under [File.Guard] to write what the
// program expects to find there.
func Create[T any](initialize func(*T)) (*File[T], error) {
	f := new(File[T])
	err := f.create()
	if err == nil {
		err = f.initialize(initialize)
	}
	if err == nil {
		return f, nil
	}
	f.Close()
	if isDiskFull(err) {
		return nil, &DiskFullError{os.TempDir()}
	}
	return nil, err
}

// create makes the file and maps it. If it fails, [File.Close] releases what it has made so far.
func (f *File[T]) create() (err error) {
	f.folder, err = scratch.New("shared")
	if err != nil {
		return err
	}
	f.Path = filepath.Join(f.folder.Path, "memory")
	f.file, err = sparse.Create(f.Path)
	if err != nil {
		return err
	}
	disableCopyOnWrite(f.file)
	// The counter of faults is the last word. Writing it gives the file its size, and the
	// counter its room on the disk.
	var layout *rt.MappedFile[T]
	size := int64(unsafe.Sizeof(*layout))
	if _, err := f.file.WriteAt(make([]byte, 8), size-8); err != nil {
		return err
	}
	f.memory, err = mapFile(f.file, int(size))
	if err != nil {
		return err
	}
	layout = (*rt.MappedFile[T])(unsafe.Pointer(&f.memory[0]))
	f.Contents = &layout.Contents
	f.faults = &layout.Faults
	return nil
}

// initialize calls write under [File.Guard].
func (f *File[T]) initialize(write func(*T)) (err error) {
	defer f.Guard(&err)()
	write(f.Contents)
	return nil
}

// Close unmaps and removes the file.
func (f *File[T]) Close() {
	if f.memory != nil {
		_ = unmap(f.memory)
	}
	if f.file != nil {
		_ = f.file.Close() // nothing in the file is kept
	}
	if f.folder != nil {
		f.folder.Remove()
	}
}

// Guard protects the rest of the calling function:
//
//	defer file.Guard(&err)()
//
// If an access to the file faults, the function returns at that point. In that case, and whenever
// any process has had a fault in the file, err becomes a [DiskFullError].
func (f *File[T]) Guard(err *error) (end func()) {
	previous := debug.SetPanicOnFault(true)
	return func() {
		debug.SetPanicOnFault(previous)
		if cause := recover(); cause != nil {
			fault, ok := cause.(interface{ Addr() uintptr })
			if !ok || !f.contains(fault.Addr()) {
				panic(cause)
			}
			atomic.AddUint64(f.faults, 1)
		}
		if full := f.Err(); full != nil {
			*err = full
		}
	}
}

// contains reports whether an address lies in the mapped memory.
func (f *File[T]) contains(address uintptr) bool {
	return address-uintptr(unsafe.Pointer(&f.memory[0])) < uintptr(len(f.memory))
}

// Err returns a [DiskFullError] if the file lacks something that a process has written to it.
func (f *File[T]) Err() error {
	if atomic.LoadUint64(f.faults) != 0 {
		return &DiskFullError{os.TempDir()}
	}
	return nil
}

// CheckDiskSpace returns a [DiskFullError] if the file's disk is full. The program's output goes to the same
// disk, so a run that has failed may then have lost its message, or may have failed for that reason alone.
func (f *File[T]) CheckDiskSpace() error {
	err := tryNewPage(f.file, int64(len(f.memory)))
	if isDiskFull(err) {
		return &DiskFullError{os.TempDir()}
	}
	return err
}

// CheckDiskSpace is like [File.CheckDiskSpace], for a caller that has no mapped file.
func CheckDiskSpace() error {
	f, err := Create(func(*uint64) {})
	if err != nil {
		return err
	}
	defer f.Close()
	return f.CheckDiskSpace()
}
