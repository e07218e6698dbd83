package agent

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// This file looks into interface values. A value that is held in an interface is called boxed.

// unbox returns the string or the bytes in v, if v holds either. It calls none of their methods.
func unbox(v any) (text string, from matcher.Source, ok bool) {
	box := (*rt.EmptyInterface)(unsafe.Pointer(&v))
	switch t := (*typeDescriptor)(box.Type); {
	case box.Data == nil: // package reflect makes such values, to ask about a type alone
	case t.hasKind(stringKind):
		return *(*string)(box.Data), matcher.ExistingString, true
	case t.isBytes():
		return *(*string)(box.Data), matcher.ExistingBytes, true // a slice starts with the fields of a string
	}
	return "", 0, false
}
