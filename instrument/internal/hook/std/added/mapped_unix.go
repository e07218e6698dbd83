//go:build ignore

// This file is added to the runtime on Linux and macOS. It maps the files that
// a program shares with rtsearch, and keeps the program alive when their disk is full.

package runtime

import (
	"internal/runtime/atomic"
	"unsafe"

	rtsearch_rt "runtime.rtsearch/agent/rt"
)

// An rtsearch_mapping describes a mapped file to the signal handler.
type rtsearch_mapping struct {
	start, end uintptr
	faults     *uint64 // a counter in the file, of the pages that have been replaced
	previous   *rtsearch_mapping
}

// rtsearch_mappings is the head of the list of all mapped files.
var rtsearch_mappings *rtsearch_mapping

// rtsearch_arguments returns the program's arguments. A library may have none.
func rtsearch_arguments() []string { return argslice }

// rtsearch_map maps the file that an environment variable names. It returns nil if the variable is not set,
// if the program runs with raised privileges, or if the file cannot be mapped or does not start with magic.
func rtsearch_map[T any](variable, magic string) *rtsearch_rt.MappedFile[T] {
	path := gogetenv(variable)
	if path == "" || isSecureMode() || len(argslice) == 0 {
		return nil
	}
	return rtsearch_mapPath[T](path+"\x00", magic)
}

// rtsearch_mapPath is like rtsearch_map, given a path that ends in a zero byte.
func rtsearch_mapPath[T any](path, magic string) *rtsearch_rt.MappedFile[T] {
	const readWrite, shared = 2, 1 // O_RDWR and MAP_SHARED, on both systems
	fd := open(unsafe.StringData(path), readWrite, 0)
	if fd < 0 {
		return nil // rtsearch has ended the run and removed the file
	}
	defer closefd(fd)
	var start [16]byte
	read(fd, noescape(unsafe.Pointer(&start)), int32(len(start)))
	if string(start[:]) != magic {
		return nil
	}
	var file *rtsearch_rt.MappedFile[T]
	size := unsafe.Sizeof(*file)
	memory, errno := mmap(nil, size, _PROT_READ|_PROT_WRITE, shared, fd, 0)
	if errno != 0 {
		return nil
	}
	file = (*rtsearch_rt.MappedFile[T])(memory)
	mapping := &rtsearch_mapping{
		start: uintptr(memory), end: uintptr(memory) + size,
		faults: &file.Faults, previous: rtsearch_mappings,
	}
	publicationBarrier() // the signal handler of another thread may be reading the list
	rtsearch_mappings = mapping
	return file
}

// rtsearch_release puts private memory in the place of a mapped file, so that the file's room on the disk can be freed.
func rtsearch_release[T any](file *rtsearch_rt.MappedFile[T]) {
	mmap(unsafe.Pointer(file), unsafe.Sizeof(*file), _PROT_READ|_PROT_WRITE, _MAP_ANON|_MAP_PRIVATE|_MAP_FIXED, -1, 0)
}

// rtsearch_absorbFault handles a SIGBUS from a file in rtsearch_mappings, and reports whether it has done so.
// Such a signal means that the disk has no room for a page. The function maps private memory
// in the place of that page, so that the access succeeds when it is repeated.
func rtsearch_absorbFault(info *siginfo, context unsafe.Pointer) bool {
	c := &sigctxt{info, context}
	if c.sigFromUser() {
		return false
	}
	page := alignDown(c.fault(), physPageSize)
	for m := rtsearch_mappings; m != nil; m = m.previous {
		if page < m.start || page >= m.end {
			continue
		}
		// rtsearch has reserved disk space for the counter's page, so that page faults only if the file was truncated.
		if page != alignDown(uintptr(unsafe.Pointer(m.faults)), physPageSize) {
			atomic.Xadd64(m.faults, 1)
		}
		_, errno := mmap(unsafe.Pointer(page), physPageSize, _PROT_READ|_PROT_WRITE, _MAP_ANON|_MAP_PRIVATE|_MAP_FIXED, -1, 0)
		return errno == 0
	}
	return false
}
