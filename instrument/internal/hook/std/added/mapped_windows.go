//go:build ignore

// This file is added to the runtime on Windows, where it stands in for mapped_unix.go. It maps the
// files that a program shares with rtsearch, and keeps the program alive when their disk is full.
//
// Windows cannot replace one page of a view. It can only unmap the whole view, and then
// map the parts on either side again. Those must start at multiples of rtsearch_blockSize.

package runtime

import (
	"internal/runtime/atomic"
	"unsafe"

	rtsearch_rt "runtime.rtsearch/agent/rt"
)

//go:cgo_import_dynamic runtime.rtsearch_CreateFileW CreateFileW%7 "kernel32.dll"
//go:cgo_import_dynamic runtime.rtsearch_ReadFile ReadFile%5 "kernel32.dll"
//go:cgo_import_dynamic runtime.rtsearch_CreateFileMappingW CreateFileMappingW%6 "kernel32.dll"
//go:cgo_import_dynamic runtime.rtsearch_MapViewOfFileEx MapViewOfFileEx%6 "kernel32.dll"
//go:cgo_import_dynamic runtime.rtsearch_UnmapViewOfFile UnmapViewOfFile%1 "kernel32.dll"

var rtsearch_CreateFileW, rtsearch_ReadFile, rtsearch_CreateFileMappingW, rtsearch_MapViewOfFileEx, rtsearch_UnmapViewOfFile stdFunction

// rtsearch_blockSize is the granularity of allocation of Windows. It is also the unit in which NTFS fills a sparse file.
const rtsearch_blockSize = 64 << 10

// An rtsearch_mapping describes a mapped file to the exception handler.
type rtsearch_mapping struct {
	section     uintptr // the handle of the file mapping object
	start, size uintptr
	private     []bool  // by block; each run of the other blocks is one view of the file
	faults      *uint64 // a counter in the file, of the blocks that have been replaced
	previous    *rtsearch_mapping
}

var (
	// rtsearch_mappings is the head of the list of all mapped files.
	rtsearch_mappings *rtsearch_mapping

	// rtsearch_remapping is 1 while a thread changes the views. It guards rtsearch_remaps, which counts the changes.
	rtsearch_remapping, rtsearch_remaps uint32
)

// rtsearch_map maps the file that an environment variable names. It returns nil if
// the variable is not set, or if the file cannot be mapped or does not start with magic.
func rtsearch_map[T any](variable, magic string) *rtsearch_rt.MappedFile[T] {
	if gogetenv(variable) == "" {
		return nil
	}
	return rtsearch_mapWide[T](rtsearch_getenvWide(variable), magic)
}

// rtsearch_mapPath is like rtsearch_map, given a path that ends in a zero byte.
func rtsearch_mapPath[T any](path, magic string) *rtsearch_rt.MappedFile[T] {
	return rtsearch_mapWide[T](rtsearch_toWide(path), magic)
}

// rtsearch_mapWide is like rtsearch_mapPath, given the path in UTF-16.
func rtsearch_mapWide[T any](path []uint16, magic string) *rtsearch_rt.MappedFile[T] {
	var file *rtsearch_rt.MappedFile[T]
	m := &rtsearch_mapping{size: unsafe.Sizeof(*file), previous: rtsearch_mappings}
	m.private = make([]bool, divRoundUp(m.size, rtsearch_blockSize))
	ok := false
	systemstack(func() { ok = m.open(path, magic) })
	if !ok {
		return nil
	}
	file = (*rtsearch_rt.MappedFile[T])(unsafe.Pointer(m.start))
	m.faults = &file.Faults
	publicationBarrier()
	rtsearch_mappings = m
	return file
}

// open maps the whole of a file, if it starts with magic. It runs on the system stack.
func (m *rtsearch_mapping) open(path []uint16, magic string) bool {
	const (
		readWrite, shareAll, openExisting = 0xc0000000, 7, 3
		invalidHandle                     = ^uintptr(0)
		memTopDown                        = 0x100000
	)
	file := rtsearch_call(rtsearch_CreateFileW, uintptr(unsafe.Pointer(&path[0])), readWrite, shareAll, 0, openExisting, 0, 0)
	if file == invalidHandle {
		return false // rtsearch has ended the run and removed the file
	}
	var start [16]byte
	var n uint32
	rtsearch_call(rtsearch_ReadFile, file, uintptr(unsafe.Pointer(&start)), uintptr(len(start)), uintptr(unsafe.Pointer(&n)), 0)
	if string(start[:]) == magic {
		m.section = rtsearch_call(rtsearch_CreateFileMappingW, file, 0, _PAGE_READWRITE, 0, 0, 0)
	}
	rtsearch_call(_CloseHandle, file)
	if m.section == 0 {
		return false
	}

	// Other memory is handed out from the lowest addresses. So among the highest, nothing takes the room of a view that is being replaced.
	m.start = rtsearch_call(_VirtualAlloc, 0, m.size, _MEM_RESERVE|memTopDown, _PAGE_READWRITE)
	rtsearch_call(_VirtualFree, m.start, 0, _MEM_RELEASE)
	m.start = m.mapView(m.start, 0, m.size)
	if m.start == 0 {
		m.start = m.mapView(0, 0, m.size)
	}
	if m.start == 0 {
		rtsearch_call(_CloseHandle, m.section)
	}
	return m.start != 0
}

// mapView maps a part of the file at an address, or anywhere if that is zero. It returns the address, or zero if it fails.
func (m *rtsearch_mapping) mapView(address, offset, size uintptr) uintptr {
	const fileMapWrite = 2
	return rtsearch_call(rtsearch_MapViewOfFileEx, m.section, fileMapWrite, 0, offset, size, address)
}

// mapBlocks maps the blocks from first up to end at their own address, and reports whether it could.
func (m *rtsearch_mapping) mapBlocks(first, end int) bool {
	offset := uintptr(first) * rtsearch_blockSize
	return first == end || m.mapView(m.address(first), offset, min(uintptr(end)*rtsearch_blockSize, m.size)-offset) != 0
}

// reserveBlocks makes the blocks from first up to end private, and reports whether it could. They get memory at their first fault.
func (m *rtsearch_mapping) reserveBlocks(first, end int) bool {
	for i := first; i < end; i++ {
		m.private[i] = true
	}
	return rtsearch_call(_VirtualAlloc, m.address(first), m.address(end)-m.address(first), _MEM_RESERVE, _PAGE_READWRITE) != 0
}

// unmapView unmaps the view that holds a block, and returns the view's bounds.
func (m *rtsearch_mapping) unmapView(block int) (first, end int) {
	first, end = block, block
	for first > 0 && !m.private[first-1] {
		first--
	}
	for end < len(m.private) && !m.private[end] {
		end++
	}
	rtsearch_remaps++
	rtsearch_call(rtsearch_UnmapViewOfFile, m.address(first))
	return first, end
}

func (m *rtsearch_mapping) address(block int) uintptr {
	return m.start + uintptr(block)*rtsearch_blockSize
}

// rtsearch_lockViews takes rtsearch_remapping. A lock of the runtime would not do, since the thread may have faulted under any of them.
func rtsearch_lockViews() {
	for !atomic.Cas(&rtsearch_remapping, 0, 1) {
		osyield()
	}
}

func rtsearch_unlockViews() { atomic.Store(&rtsearch_remapping, 0) }

// rtsearch_release puts private memory in the place of a mapped file, so that the file can be removed.
func rtsearch_release[T any](file *rtsearch_rt.MappedFile[T]) {
	m := rtsearch_mappingOf(uintptr(unsafe.Pointer(file)))
	systemstack(func() {
		rtsearch_lockViews()
		for block := range m.private {
			if !m.private[block] {
				m.reserveBlocks(m.unmapView(block))
			}
		}
		rtsearch_call(_CloseHandle, m.section)
		rtsearch_unlockViews()
	})
}

// rtsearch_mappingOf returns the mapped file that holds an address, or nil.
//
//go:nosplit
func rtsearch_mappingOf(address uintptr) *rtsearch_mapping {
	m := rtsearch_mappings
	for m != nil && address-m.start >= m.size {
		m = m.previous
	}
	return m
}

// An rtsearch_exception has the layout of the start of an EXCEPTION_RECORD.
type rtsearch_exception struct {
	code, _ uint32
	_, _    uintptr
	_       uint32
	_       uintptr
	address uintptr // that could not be accessed
}

// rtsearch_absorbFault handles an exception from a file in rtsearch_mappings, and reports whether the access can be repeated.
// It gets the EXCEPTION_POINTERS and the kind of handler that sigtrampgo has got.
//
//go:nosplit
func rtsearch_absorbFault(pointers unsafe.Pointer, kind int) (ok bool) {
	const accessViolation, inPageError = 0xc0000005, 0xc0000006
	e := *(**rtsearch_exception)(pointers)
	if e.code != accessViolation && e.code != inPageError {
		return false
	}
	m := rtsearch_mappingOf(e.address)
	if m == nil {
		return false
	}
	// Windows calls the other kinds of handler before it resumes. The runtime's own would overwrite two registers.
	if kind != callbackVEH {
		return true
	}
	systemstack(func() { ok = m.repair(int((e.address - m.start) / rtsearch_blockSize)) })
	return ok
}

// repair makes a block accessible after a fault, and reports whether it could. If the
// block is a part of the file, the disk has no room for it, and private memory takes its place.
func (m *rtsearch_mapping) repair(block int) bool {
	rtsearch_lockViews()
	// The fault may only mean that another thread had unmapped the view just then. If not, it will come again.
	seen := &getg().m.rtsearch_remaps
	replaces := !m.private[block] && *seen == rtsearch_remaps
	ok := true
	if replaces {
		first, end := m.unmapView(block)
		ok = m.reserveBlocks(block, block+1) && m.mapBlocks(first, block) && m.mapBlocks(block+1, end)
	}
	if ok && m.private[block] {
		ok = rtsearch_call(_VirtualAlloc, m.address(block), rtsearch_blockSize, _MEM_COMMIT, _PAGE_READWRITE) != 0
	}
	*seen = rtsearch_remaps
	rtsearch_unlockViews()
	if ok && replaces {
		atomic.Xadd64(m.faults, 1) // rtsearch has reserved disk space for the counter
	}
	return ok
}
