package value

import (
	"cmp"
	"fmt"
	"go/constant"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/go-delve/delve/pkg/dwarf/godwarf"
	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Part is a field, an element, the target of a pointer, or an entry of a map.
type Part struct {
	Value
	Key *Value // nil unless the part is an entry of a map
}

// IsGenerated reports whether a variable or a field was added by the compiler, which uses names that Go code
// cannot spell, by the rewriter, or by a hook.
func IsGenerated(name string) bool {
	return strings.IndexAny(name, ".~#") == 0 || strings.HasPrefix(name, site.NamePrefix) || strings.HasPrefix(name, site.HookPrefix)
}

// NumParts returns how many parts the value has.
func (v Value) NumParts() int64 {
	switch {
	case v.variable.Unreadable != nil || v.isNil():
		return 0
	case v.is(reflect.Struct), v.is(reflect.Func):
		return int64(len(v.fieldVariables()))
	case v.is(reflect.Pointer) && v.variable.Children[0].Kind != reflect.Invalid: // unsafe.Pointer(p) has no target.
		return 1
	case v.is(reflect.Chan):
		return v.field("qcount").int()
	case v.IsCollection():
		return max(v.variable.Len, 0)
	}
	return 0
}

// IsCollection reports whether the parts of the value are elements or entries, of which there may be very many.
func (v Value) IsCollection() bool {
	return v.is(reflect.Array) || v.is(reflect.Slice) || v.is(reflect.Map) || v.is(reflect.Chan)
}

// Parts returns up to count parts of the value, from the index start on.
func (v Value) Parts(start, count int64) []Part {
	count = min(count, v.NumParts()-start)
	if start < 0 || count <= 0 {
		return nil
	}
	var parts []Part
	switch v.variable.Kind {
	case reflect.Map:
		return v.entries(start, count)
	case reflect.Pointer:
		target := newValue(v.scope, "*", "(*"+v.selector+")", &v.variable.Children[0])
		return []Part{{Value: target}}
	case reflect.Struct, reflect.Func:
		for _, field := range v.fieldVariables()[start:][:count] {
			parts = append(parts, Part{Value: v.newField(field)})
		}
	default:
		for i := start; i < start+count; i++ {
			parts = append(parts, Part{Value: v.element(i)})
		}
	}
	return parts
}

// fieldVariables returns the fields of a struct, or the variables that a function has captured.
func (v Value) fieldVariables() (fields []*proc.Variable) {
	for i := range v.variable.Children {
		if field := &v.variable.Children[i]; field.Name != "_" && !IsGenerated(field.Name) {
			fields = append(fields, field)
		}
	}
	return fields
}

// newField returns a handle on one of the value's fieldVariables.
func (v Value) newField(field *proc.Variable) Value {
	return newValue(v.scope, field.Name, v.selector+"."+field.Name, field)
}

// field returns a field of a struct or of a channel's header. It returns the zero Value if there is no such field.
func (v Value) field(name string) Value {
	if !v.is(reflect.Struct) && !v.is(reflect.Chan) {
		return Value{}
	}
	i := slices.IndexFunc(v.variable.Children, func(field proc.Variable) bool { return field.Name == name })
	if i < 0 {
		return Value{}
	}
	return v.newField(&v.variable.Children[i])
}

// hasField reports whether the value is a struct that has a field with the given name and type. Unlike the
// name of the struct's own type, that also identifies a type such as "type Date time.Time".
func (v Value) hasField(name, fieldType string) bool {
	return v.is(reflect.Struct) && slices.ContainsFunc(v.variable.Children, func(field proc.Variable) bool {
		return field.Name == name && typeName(&field) == fieldType
	})
}

// int returns the bits of a signed or unsigned integer, and zero for any other value.
func (v Value) int() int64 {
	if !v.is(reflect.Int) && !v.is(reflect.Uint) {
		return 0
	}
	if n, exact := constant.Int64Val(v.variable.Value); exact {
		return n
	}
	n, _ := constant.Uint64Val(v.variable.Value)
	return int64(n)
}

// elementType returns the type of the elements of an array, a slice or a channel, and nil for any other value.
func (v Value) elementType() godwarf.Type {
	switch t := v.variable.RealType.(type) {
	case *godwarf.ArrayType:
		return t.Type
	case *godwarf.SliceType:
		return t.ElemType
	case *godwarf.ChanType:
		return t.ElemType
	}
	return nil
}

// element returns an element of an array or a slice, or of a channel's buffer in the order of receiving.
func (v Value) element(i int64) Value {
	name := fmt.Sprintf("[%d]", i)
	t := v.elementType()
	switch {
	case v.is(reflect.Chan):
		slot := (v.field("recvx").int() + i) % max(v.field("dataqsiz").int(), 1)
		address := v.field("buf").target() + uint64(slot*t.Size())
		return newValue(v.scope, name, addressExpr(t, address), loadAt(v.scope, t, address))
	case i < int64(len(v.variable.Children)):
		return newValue(v.scope, name, v.selector+name, &v.variable.Children[i])
	}
	return newValue(v.scope, name, v.selector+name, loadAt(v.scope, t, v.variable.Base+uint64(i*t.Size())))
}

// target returns the address that a pointer holds, and zero for any other value.
func (v Value) target() uint64 {
	switch {
	case v.viaPointer:
		return v.variable.Addr
	case v.is(reflect.Pointer), v.is(reflect.UnsafePointer):
		return v.variable.Children[0].Addr
	}
	return 0
}

// A map from which most entries have been deleted is nearly empty, so the search for entries is limited. It
// looks at this many groups of slots, and at one more for each entry that it has to pass or to read.
const sparseMapGroups = 10_000

// entries returns some entries of a map, ordered by key. The indexes follow the map's layout in memory.
func (v Value) entries(start, count int64) []Part {
	config := proc.LoadConfig{
		MaxStringLen:   shallow.MaxStringLen,
		MaxArrayValues: int(count),
		MaxMapBuckets:  int(sparseMapGroups + start + count),
	}
	loaded, err := v.variable.LoadResliced(int(start), config)
	if err != nil {
		return nil
	}
	var parts []Part
	for pair := range slices.Chunk(loaded.Children, 2) {
		key := newValue(v.scope, "key", addressExpr(pair[0].DwarfType, pair[0].Addr), &pair[0])
		expr := addressExpr(pair[1].DwarfType, pair[1].Addr)
		if literal, ok := key.literal(); ok {
			expr = v.selector + "[" + literal + "]"
		}
		parts = append(parts, Part{Key: &key, Value: newValue(v.scope, "value", expr, &pair[1])})
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return compareKeys(*a.Key, *b.Key) })
	return parts
}

// literal returns the literal by which an expression can look a key up, if there is one.
func (v Value) literal() (string, bool) {
	x := v.variable
	isWholeString := v.is(reflect.String) && x.Value != nil && int64(len(constant.StringVal(x.Value))) == x.Len
	if v.interfaceName == "" && (isWholeString || v.is(reflect.Int) || v.is(reflect.Uint) || v.is(reflect.Bool)) {
		return x.Value.ExactString(), true
	}
	return "", false
}

// compareKeys orders the keys of a map by type. Within a type, numbers and strings go by
// their values, and other keys by their text.
func compareKeys(a, b Value) int {
	if a.typeName != b.typeName {
		return cmp.Compare(a.typeName, b.typeName)
	}
	x, y := a.variable.Value, b.variable.Value
	switch {
	case !isOrdered(x) || !isOrdered(y) || x.Kind() != y.Kind() || a.is(reflect.Struct):
		return cmp.Compare(Line(a.Read(keyLimits)), Line(b.Read(keyLimits)))
	case constant.Compare(x, token.LSS, y):
		return -1
	case constant.Compare(x, token.GTR, y):
		return +1
	}
	return 0
}

// keyLimits say how much of a key decides its place among the entries.
var keyLimits = Limits{Values: 8, Elements: 8, Fields: 8, Text: 64}

// isOrdered reports whether a constant, which may be nil, can be compared with "<".
func isOrdered(c constant.Value) bool {
	return c != nil && (c.Kind() == constant.String || c.Kind() == constant.Int || c.Kind() == constant.Float)
}
