package agent

import "unsafe"

// A descriptor is the start of an internal/abi.Type, since package reflect is out of reach.
type descriptor struct {
	_, _    uintptr
	_       uint32
	_, _, _ uint8
	kind    uint8
	_       func()
	_       *byte
	_, _    int32
	element *descriptor // only for a slice
}

// The values of reflect.Kind.
const (
	uint8Kind  = 8
	sliceKind  = 23
	stringKind = 24
)

func (d *descriptor) is(kind uint8) bool { return d != nil && d.kind&(1<<5-1) == kind }

// A box is an empty interface.
type box struct {
	typ   *descriptor
	value unsafe.Pointer
}

// text returns the string or the bytes in b. It calls none of their methods.
func (b box) text() (text string, from Source, ok bool) {
	switch {
	case b.value == nil: // package reflect makes such a one, to ask about a type alone
	case b.typ.is(stringKind):
		return *(*string)(b.value), HeldString, true
	case b.typ.is(sliceKind) && b.typ.element.is(uint8Kind):
		return *(*string)(b.value), HeldBytes, true // a slice starts as a string does
	}
	return "", 0, false
}

func unbox(v any) (text string, from Source, ok bool) { return (*box)(unsafe.Pointer(&v)).text() }
