package maywrite

import (
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// readOnlyPackages are the standard packages whose functions write to none of their caller's
// bytes. The exceptions are functions that take bytes, or whose names start with one of writingVerbs.
var readOnlyPackages = []string{
	"cmp", "context", "encoding/binary", "errors", "fmt", "maps", "math", "math/bits", "path", "path/filepath", "regexp",
	"runtime", "strconv", "strings", "time", "unicode", "unicode/utf16", "unicode/utf8", "unique",
	"internal/abi", "internal/bytealg", "internal/race", "internal/stringslite",
}

// writingVerbs start the names of functions that may write, call back into code that writes, or wait while
// another goroutine writes.
var writingVerbs = []string{
	"Append", "Decode", "Encode", "Expand", "Format", "Fprint", "Fscan", "Gosched",
	"Put", "Read", "Scan", "Sleep", "Sscan", "Walk", "Write",
}

// byteReadingPackages are the readOnlyPackages in which the name decides even for a function that takes
// bytes. In the other packages, such a function may fill the bytes whatever its name, as runtime.Stack does.
var byteReadingPackages = []string{"encoding/binary", "regexp", "unicode/utf8", "internal/bytealg"}

// readOnlyReflection names the functions and methods of package reflect that never store a byte
// of text. The rest of that package can write to anything. A decoder calls several of these for
// each token of a long input.
var readOnlyReflection = []string{
	"Addr", "Bool", "Bytes", "CanAddr", "CanInterface", "CanSet", "Cap", "Elem", "Field", "Float", "Implements", "Index", "Int",
	"Interface", "IsNil", "IsValid", "IsZero", "Key", "Kind", "Len", "MakeMap", "MakeSlice", "MapIndex", "Name", "New", "NumField",
	"NumMethod", "OverflowFloat", "OverflowInt", "OverflowUint", "PointerTo", "SetLen", "SetMapIndex", "SetString", "String",
	"Type", "TypeFor", "TypeOf", "Uint", "ValueOf",
}

// isReadOnly reports whether fn is a function of the standard library
// that is known to write to no bytes that code in scope can see.
func isReadOnly(fn *types.Func) bool {
	path, name := fn.Pkg().Path(), fn.Name()
	isMethod := fn.Signature().Recv() != nil
	switch {
	case path == "bytes":
		return !isMethod || slices.Contains([]string{"Bytes", "Cap", "Len", "String"}, name)
	case path == "reflect":
		return slices.Contains(readOnlyReflection, name)
	case path == "sync": // its other methods may wait for a goroutine that writes
		return slices.Contains([]string{"Add", "Done", "Put", "RUnlock", "Unlock"}, name)
	case !slices.Contains(readOnlyPackages, path):
		return false
	case strings.HasPrefix(fn.FullName(), "(*strings.Builder)."),
		strings.HasPrefix(name, "Decode") && path == "unicode/utf8",
		strings.HasPrefix(name, "Format") && !isMethod:
		return true // in spite of their names
	case takesBytes(fn) && !slices.Contains(byteReadingPackages, path):
		return false
	}
	return !slices.ContainsFunc(writingVerbs, func(verb string) bool { return strings.HasPrefix(name, verb) })
}

func takesBytes(fn *types.Func) bool {
	for param := range fn.Signature().Params().Variables() {
		if typekind.IsBytes(param.Type()) {
			return true
		}
	}
	return false
}
