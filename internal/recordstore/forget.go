package recordstore

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/rtsearch/rtsearch/internal/paths"
)

// Forget erases and removes the records of the module or workspace that a folder is in, and returns how many it has removed.
// A program that is running goes on unharmed, and records nothing more until it is restarted.
func Forget(folder string) (removed int, _ error) {
	entries, err := readEntries()
	errs := []error{err}
	root := paths.LookupRoots(folder)[0]
	for _, e := range entries {
		if !e.hasRoot(root) {
			continue
		}
		err := e.forget()
		if err == nil {
			removed++
		}
		errs = append(errs, err)
	}
	for _, store := range allStores() {
		if err := paths.CheckPrivate(store); err != nil && !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, fmt.Errorf("%w, so any records there are left", err))
		}
	}
	return removed, errors.Join(errs...)
}

// forget erases the entry's record and removes its folder. Of a run that goes on, Windows keeps the lock and the
// erased record. With no description they belong to no module, and the end of the run or their expiry removes them.
func (e *entry) forget() error {
	var errs []error
	for _, path := range e.files() {
		errs = append(errs, erase(path))
	}
	removeErr := e.remove()
	if removeErr != nil && errors.Join(errs...) == nil {
		return os.RemoveAll(e.descriptionPath())
	}
	return errors.Join(append(errs, removeErr)...)
}

// isForgotten reports whether the entry of a run that has begun has lost its description.
func (e *entry) isForgotten() bool {
	_, err := os.Stat(e.descriptionPath())
	return errors.Is(err, fs.ErrNotExist)
}

// erase overwrites a record with zeros, its magic first, which tells its processes to add nothing more.
//
// Removing the file would not be enough, because its contents stay for as long as any process has it mapped.
// That may be a child that has outlived its run. And truncating the file would make such a process fault.
func erase(path string) error {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer f.Close()
	chunk := make([]byte, 1<<20)
	for offset := int64(0); ; offset += int64(len(chunk)) {
		offset = skipHole(f, offset)
		n, readErr := f.ReadAt(chunk, offset)
		if err := erasePages(f, offset, chunk[:n]); err != nil {
			return err
		}
		if errors.Is(readErr, io.EOF) {
			return nil
		}
		if readErr != nil {
			return readErr
		}
	}
}

// erasePages overwrites the part of f that starts at an offset and has the given contents.
// It skips the pages that hold only zeros, because a write to a hole would need room on the disk.
func erasePages(f *os.File, offset int64, contents []byte) error {
	zeros := make([]byte, os.Getpagesize())
	for page := range slices.Chunk(contents, len(zeros)) {
		if !bytes.Equal(page, zeros[:len(page)]) {
			if _, err := f.WriteAt(zeros[:len(page)], offset); err != nil {
				return err
			}
		}
		offset += int64(len(page))
	}
	return nil
}
