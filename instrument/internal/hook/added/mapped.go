//go:build ignore

// This file is added to the runtime on Linux and macOS. It maps the files that
// a program shares with rtsearch, and keeps the program alive when their disk is full.

package runtime

import (
	"internal/runtime/atomic"
	"unsafe"

	rtsearch_rt "runtime.rtsearch/agent/rt"
)

// rtsearch_mapping describes a mapped file to the signal handler.
type rtsearch_mapping struct {
	start, end uintptr
	faults     *uint64
	previous   *rtsearch_mapping
}

var rtsearch_mappings *rtsearch_mapping

// rtsearch_map maps the file that an environment variable names, or returns nil.
func rtsearch_map[T any](variable, magic string) *rtsearch_rt.MappedFile[T] {
	path := gogetenv(variable)
	if path == "" || isSecureMode() || len(argslice) == 0 {
		return nil
	}
	const readWrite, shared = 2, 1 // on both systems
	fd := open(unsafe.StringData(path+"\x00"), readWrite, 0)
	if fd < 0 {
		return nil // the run is over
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
	rtsearch_mappings = &rtsearch_mapping{uintptr(memory), uintptr(memory) + size, &file.Faults, rtsearch_mappings}
	return file
}

// rtsearch_absorbFault reports whether a SIGBUS has come from a mapped file of ours. If so, it has
// put a private page in the place of the one that the disk has no room for, and the access can be repeated.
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
		// rtsearch has given the counter's page its room, so that page faults only if the file was cut short.
		if page != alignDown(uintptr(unsafe.Pointer(m.faults)), physPageSize) {
			atomic.Xadd64(m.faults, 1)
		}
		_, errno := mmap(unsafe.Pointer(page), physPageSize, _PROT_READ|_PROT_WRITE, _MAP_ANON|_MAP_PRIVATE|_MAP_FIXED, -1, 0)
		return errno == 0
	}
	return false
}
