package agent

import "unsafe"

// This file reads the runtime's descriptions of types, since the agent cannot import reflect.
// The layouts follow the types of package internal/abi, and are the same in all supported releases of Go.

// A typeHeader has the layout of an abi.Type.
type typeHeader struct {
	size         uintptr
	pointerBytes uintptr // how many of a value's first bytes can hold pointers
	_            uint32
	flags        uint8
	align        uint8
	fieldAlign   uint8
	kind         uint8
	_            func()
	_            *byte
	_, _         int32
}

// A typeDescriptor has the layout of an abi.ArrayType. The descriptors of slices and
// pointers have the same layout, but end after the element. Any other descriptor has only the header in common.
type typeDescriptor struct {
	typeHeader
	element *typeDescriptor
	_       *typeDescriptor
	length  uintptr
}

// A structDescriptor has the layout of an abi.StructType.
type structDescriptor struct {
	typeHeader
	_      *byte
	fields []fieldDescriptor
}

// An interfaceDescriptor has the layout of an abi.InterfaceType.
type interfaceDescriptor struct {
	typeHeader
	_       *byte
	methods []struct{ _, _ int32 }
}

// A mapDescriptor has the layout of the start of an abi.MapType.
type mapDescriptor struct {
	typeHeader
	key, element *typeDescriptor
	group        *typeDescriptor // the struct that holds eight of the map's entries
}

// A fieldDescriptor has the layout of an abi.StructField.
type fieldDescriptor struct {
	encodedName *byte // a byte of flags, the length of the name as a varint, and the name
	typ         *typeDescriptor
	offset      uintptr
}

// These are values of reflect.Kind.
const (
	intKind        = 2
	int64Kind      = 6
	uint8Kind      = 8
	complex128Kind = 16
	arrayKind      = 17
	chanKind       = 18
	funcKind       = 19
	interfaceKind  = 20
	mapKind        = 21
	pointerKind    = 22
	sliceKind      = 23
	stringKind     = 24
	structKind     = 25

	kindMask = 1<<5 - 1 // some releases of Go keep flags in the higher bits
)

// directFlag says that an interface holds a value of the type itself, and not the value's
// address. It is among the flags of a descriptor from Go 1.26, and in the kind before.
const directFlag = 1 << 5

// The flags of a field's name.
const (
	exportedFlag = 1 << 0
	taggedFlag   = 1 << 1
	embeddedFlag = 1 << 3
)

func (d *typeDescriptor) hasKind(kind uint8) bool { return d != nil && d.kind&kindMask == kind }

func (d *typeDescriptor) isBytes() bool { return d.hasKind(sliceKind) && d.element.hasKind(uint8Kind) }

func (d *typeDescriptor) isDirect() bool { return (d.flags|d.kind)&directFlag != 0 }

// isPlausible reports whether d looks like a descriptor. A race can leave any pointer where a descriptor is expected.
func (d *typeDescriptor) isPlausible() bool {
	isAlignment := d.align == 1 || d.align == 2 || d.align == 4 || d.align == 8
	return isAlignment && d.fieldAlign == d.align && d.pointerBytes <= d.size && d.size%uintptr(d.align) == 0
}

// isPlainNumber reports whether d describes a boolean or a number that has no methods, and so no String method.
func (d *typeDescriptor) isPlainNumber() bool {
	// The descriptor of a named number is followed by an abi.UncommonType.
	const uncommonFlag = 1 << 0
	type withMethods struct {
		typeHeader
		_          int32
		numMethods uint16
	}
	return d.kind&kindMask <= complex128Kind &&
		(d.flags&uncommonFlag == 0 || (*withMethods)(unsafe.Pointer(d)).numMethods == 0)
}

// isInterfaceWithMethods reports whether d describes an interface other than the empty one.
func (d *typeDescriptor) isInterfaceWithMethods() bool {
	return d.hasKind(interfaceKind) && len((*interfaceDescriptor)(unsafe.Pointer(d)).methods) > 0
}

// fields returns the fields of the struct that d describes.
func (d *typeDescriptor) fields() []fieldDescriptor {
	return (*structDescriptor)(unsafe.Pointer(d)).fields
}

func (f *fieldDescriptor) hasFlag(flag byte) bool { return *f.encodedName&flag != 0 }

func (f *fieldDescriptor) name() string {
	at, length := unsafe.Pointer(f.encodedName), 0
	for shift, more := 0, true; more; shift += 7 {
		at = unsafe.Add(at, 1)
		length |= int(*(*byte)(at)&0x7f) << shift
		more = *(*byte)(at)&0x80 != 0
	}
	return unsafe.String((*byte)(unsafe.Add(at, 1)), length)
}
