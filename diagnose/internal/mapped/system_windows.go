package mapped

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// mapFile maps a file for reading and writing, so that other processes see the writes.
// Package mmap would write all of it to the disk when it is unmapped.
func mapFile(f *os.File, size int) ([]byte, error) {
	section, err := windows.CreateFileMapping(windows.Handle(f.Fd()), nil, windows.PAGE_READWRITE, 0, 0, nil)
	if err != nil {
		return nil, os.NewSyscallError("CreateFileMapping", err)
	}
	defer windows.CloseHandle(section) // the view keeps the section alive
	address, err := windows.MapViewOfFile(section, windows.FILE_MAP_WRITE, 0, 0, uintptr(size))
	if err != nil {
		return nil, os.NewSyscallError("MapViewOfFile", err)
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size), nil
}

func unmap(memory []byte) error { return windows.UnmapViewOfFile(uintptr(unsafe.Pointer(&memory[0]))) }

// tryNewPage takes a page of the disk that holds a mapped file, and gives it back.
// It uses another file, because a mapped one cannot be truncated.
func tryNewPage(f *os.File, _ int64) error {
	name := f.Name() + ".page"
	err := os.WriteFile(name, make([]byte, os.Getpagesize()), 0o600)
	_ = os.Remove(name) // it goes with its folder at the latest
	return err
}

func isDiskFull(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL) ||
		errors.Is(err, windows.ERROR_DISK_QUOTA_EXCEEDED)
}
