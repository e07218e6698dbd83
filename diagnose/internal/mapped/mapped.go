// Package mapped makes the temporary files that this process and a program both map into memory.
//
// The files are large and sparse. When their disk is full, even a read of a page that has no
// room yet raises SIGBUS. A program survives that as [agent.MappedFile] describes, and this
// process by touching a file only under its [File.Guard].
package mapped

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"
	"unsafe"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// A File is a mapped file that only the user can open. T must hold no pointer.
type File[T any] struct {
	Contents *T
	Path     string

	faults *uint64
	memory []byte
	file   *os.File
	folder *scratch.Folder
}

// A FullError reports that a file is incomplete, or could not be made, because its disk is full.
type FullError struct{ Dir string }

func (e *FullError) Error() string {
	return fmt.Sprintf("the disk of the temporary folder %s is full; make room there, or set TMPDIR to another folder", e.Dir)
}

// Create maps a new file of zeros.
func Create[T any]() (*File[T], error) {
	f := new(File[T])
	err := f.create()
	if err == nil {
		return f, nil
	}
	f.Close()
	if isFull(err) {
		return nil, &FullError{os.TempDir()}
	}
	return nil, err
}

func (f *File[T]) create() (err error) {
	if f.folder, err = scratch.New("shared"); err != nil {
		return err
	}
	f.Path = filepath.Join(f.folder.Path, "memory")
	if f.file, err = os.OpenFile(f.Path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return err
	}
	overwriteInPlace(f.file)
	// This gives the file its size, and room for the counter of faults, which is its last word.
	var layout *agent.MappedFile[T]
	size := int64(unsafe.Sizeof(*layout))
	if _, err := f.file.WriteAt(make([]byte, 8), size-8); err != nil {
		return err
	}
	if f.memory, err = mapFile(f.file, int(size)); err != nil {
		return err
	}
	layout = (*agent.MappedFile[T])(unsafe.Pointer(&f.memory[0]))
	f.Contents, f.faults = &layout.Contents, &layout.Faults
	return nil
}

// Close removes the file.
func (f *File[T]) Close() {
	if f.memory != nil {
		unmap(f.memory)
	}
	if f.file != nil {
		_ = f.file.Close() // nothing in it is kept
	}
	if f.folder != nil {
		f.folder.Remove()
	}
}

// Guard protects the rest of the calling function:
//
//	defer file.Guard(&err)()
//
// If an access to the file faults, the function returns there. In that case, and whenever
// any process has had a fault, err becomes a [FullError].
func (f *File[T]) Guard(err *error) (end func()) {
	was := debug.SetPanicOnFault(true)
	return func() {
		debug.SetPanicOnFault(was)
		if cause := recover(); cause != nil {
			if fault, ok := cause.(interface{ Addr() uintptr }); !ok || !f.holds(fault.Addr()) {
				panic(cause)
			}
			atomic.AddUint64(f.faults, 1)
		}
		if full := f.Err(); full != nil {
			*err = full
		}
	}
}

func (f *File[T]) holds(address uintptr) bool {
	return address-uintptr(unsafe.Pointer(&f.memory[0])) < uintptr(len(f.memory))
}

// Err returns a [FullError] if the file lacks something that a process has written to it.
func (f *File[T]) Err() error {
	if atomic.LoadUint64(f.faults) != 0 {
		return &FullError{os.TempDir()}
	}
	return nil
}

// CheckRoom returns a [FullError] if the file's disk is full. The program's output goes to
// the same disk, so a run that has failed may then have lost its message, or failed for that reason alone.
func (f *File[T]) CheckRoom() error {
	size := int64(len(f.memory))
	_, err := f.file.WriteAt([]byte{0}, size+int64(os.Getpagesize()))
	if isFull(err) {
		return &FullError{os.TempDir()}
	}
	return errors.Join(err, f.file.Truncate(size))
}
