package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// This file looks into interface values, since the agent cannot import reflect.
// A value that is held in an interface is called boxed.

// A typeDescriptor has the layout of an internal/abi.ArrayType, which starts with an abi.Type.
// The descriptors of slices and pointers have the same layout, but end after the element.
type typeDescriptor struct {
	_, _    uintptr
	_       uint32
	_, _, _ uint8
	kind    uint8
	_       func()
	_       *byte
	_, _    int32
	element *typeDescriptor
	_       *typeDescriptor
	length  uintptr
}

// These are values of reflect.Kind.
const (
	uint8Kind  = 8
	arrayKind  = 17
	sliceKind  = 23
	stringKind = 24

	kindMask = 1<<5 - 1 // some releases of Go keep flags in the higher bits
)

func (d *typeDescriptor) hasKind(kind uint8) bool { return d != nil && d.kind&kindMask == kind }

// unbox returns the string or the bytes in v, if v holds either. It calls none of their methods.
func unbox(v any) (text string, from matcher.Source, ok bool) {
	box := (*rt.EmptyInterface)(unsafe.Pointer(&v))
	switch t := (*typeDescriptor)(box.Type); {
	case box.Data == nil: // package reflect makes such values, to ask about a type alone
	case t.hasKind(stringKind):
		return *(*string)(box.Data), matcher.ExistingString, true
	case t.hasKind(sliceKind) && t.element.hasKind(uint8Kind):
		return *(*string)(box.Data), matcher.ExistingBytes, true // a slice starts with the fields of a string
	}
	return "", 0, false
}
