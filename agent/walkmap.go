package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// This file walks through a map. The runtime's iterator would end the program if another goroutine wrote to the map
// meanwhile, and would allocate. So the walk reads the map's memory, as package internal/runtime/maps lays it out.

// A mapHeader has the layout of the start of a maps.Map.
type mapHeader struct {
	_         uint64
	_         uintptr
	directory unsafe.Pointer // the address of a list of tables, or of the only group if numTables is zero
	numTables int
}

// A mapTable has the layout of a maps.table.
type mapTable struct {
	_, _, _   uint16
	_         uint8
	_         int
	groups    unsafe.Pointer
	lastGroup uint64
}

// slotsPerGroup is how many entries a group has room for.
const slotsPerGroup = 8

// A column is the keys or the elements in a group. Its type is a pointer if the map stores large values apart.
type column struct {
	typ            *typeDescriptor
	offset, stride uintptr
}

func (c column) at(group unsafe.Pointer, slot uintptr) unsafe.Pointer {
	return unsafe.Add(group, c.offset+slot*c.stride)
}

// columnsOf reads the layout of a group from the group's own type. After the word of control bytes, a
// group has an array of entries, or an array of keys and one of elements. It fails for any other layout.
func columnsOf(group *typeDescriptor) (keys, elements column, ok bool) {
	switch fields := group.fields(); {
	case len(fields) == 0 || fields[0].name() != "ctrl":
	case len(fields) == 2:
		entry := fields[1].typ.element
		columnOf := func(f fieldDescriptor) column { return column{f.typ, fields[1].offset + f.offset, entry.size} }
		return columnOf(entry.fields()[0]), columnOf(entry.fields()[1]), true
	case len(fields) == 3:
		columnOf := func(f fieldDescriptor) column { return column{f.typ.element, f.offset, f.typ.element.size} }
		return columnOf(fields[1]), columnOf(fields[2]), true
	}
	return column{}, column{}, false
}

func (w *walk) visitMap(t *typeDescriptor, at unsafe.Pointer) {
	groupType := (*mapDescriptor)(unsafe.Pointer(t)).group
	m := (*mapHeader)(rt.Follow(at, unsafe.Sizeof(mapHeader{})))
	if m == nil || groupType.pointerBytes == 0 || w.path.depth == MaxFieldDepth {
		return
	}
	numTables := m.numTables
	if numTables == 0 {
		w.visitGroups(groupType, unsafe.Pointer(&m.directory), 1)
		return
	}
	const wordSize = unsafe.Sizeof(at)
	directory := rt.Follow(unsafe.Pointer(&m.directory), uintptr(numTables)*wordSize)
	var previous *mapTable // a table can stand in the directory several times in a row
	for i := 0; directory != nil && i < numTables && !w.isOver(); i++ {
		w.budget--
		table := (*mapTable)(rt.Follow(unsafe.Add(directory, uintptr(i)*wordSize), unsafe.Sizeof(mapTable{})))
		if table != nil && table != previous {
			w.visitGroups(groupType, unsafe.Pointer(&table.groups), int(min(table.lastGroup, MaxFieldValues))+1)
		}
		previous = table
	}
}

// visitGroups visits the entries in the n groups to which the pointer at an address leads.
func (w *walk) visitGroups(groupType *typeDescriptor, at unsafe.Pointer, n int) {
	keys, elements, ok := columnsOf(groupType)
	first := rt.Follow(at, uintptr(n)*groupType.size)
	if !ok || first == nil {
		return
	}
	for i := 0; i < n && !w.isOver(); i++ {
		w.budget-- // a map keeps its groups when it is emptied
		group := unsafe.Add(first, uintptr(i)*groupType.size)
		controls := *(*uint64)(group)
		for slot := range uintptr(slotsPerGroup) {
			const unused = 0x80 // this bit is set in the control byte of an empty or deleted slot
			if controls>>(8*slot)&unused != 0 {
				continue
			}
			entry := step{keyType: keys.typ, key: keys.at(group, slot)}
			if keys.typ.hasKind(stringKind) {
				w.visitPart(entry, keys.typ, entry.key)
			}
			w.visitPart(entry, elements.typ, elements.at(group, slot))
		}
	}
}
