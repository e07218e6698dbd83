package value

import (
	"fmt"
	"go/constant"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-delve/delve/pkg/dwarf/godwarf"
	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// describe returns the node for a value, with none of its parts. It reads at most textLimit bytes of a text.
func (v Value) describe(textLimit int) *api.Value {
	node := &api.Value{Type: v.typeName, Interface: v.interfaceName}
	if address := v.target(); address != 0 {
		node.Address = fmt.Sprintf("%#x", address)
	}
	if err := v.describeContent(node, textLimit); err != nil {
		node.Kind = api.KindUnreadable
		node.Reason = reason(err)
	} else if message, ok := v.errorMessage(); ok {
		node.Message = &api.Value{Type: "string"}
		setString(node.Message, []byte(message[:min(len(message), textLimit)]), int64(len(message)))
	}
	return node
}

// reason words the error that makes a value unreadable. Delve has no types for its errors about a
// variable that has no location, and says only which step has failed.
func reason(err error) string {
	text := err.Error()
	if text == "empty OP stack" || strings.HasPrefix(text, "could not find loclist entry") {
		return "optimised away"
	}
	return text
}

// describeContent sets the kind of a node, and the fields that go with that kind.
func (v Value) describeContent(node *api.Value, textLimit int) error {
	x := v.variable
	switch {
	case x.Unreadable != nil:
		return x.Unreadable
	case v.isNil():
		node.Kind = api.KindNil
		return nil
	case v.is(reflect.String), v.isBuilder(), v.isBuffer(), v.isBytes():
		return v.describeText(node, textLimit)
	case v.isTime():
		node.Kind = api.KindTime
		node.Value = v.time()
		return nil
	}
	switch x.Kind {
	case reflect.Bool:
		node.Kind = api.KindBool
		node.Value = constant.BoolVal(x.Value)
	case reflect.Int, reflect.Uint, reflect.Uint64: // Only a huge constant has the last kind.
		node.Kind = api.KindInt
		node.Value = jsonInt(x.Value)
		if typeName(x) == "time.Duration" {
			node.Kind = api.KindDuration
		} else if x.DwarfType != nil {
			node.Constant = x.ConstDescr()
		}
	case reflect.Float32, reflect.Float64:
		node.Kind = api.KindFloat
		node.Value = jsonFloat(floatOf(x))
	case reflect.Complex64, reflect.Complex128:
		node.Kind = api.KindComplex
		node.Value = v.complex()
	case reflect.Pointer, reflect.UnsafePointer:
		node.Kind = api.KindPointer
	case reflect.Struct:
		node.Kind = api.KindStruct
		node.Fields = []api.Field{}
	case reflect.Func:
		node.Kind = api.KindFunc
		node.Value = constant.StringVal(x.Value)
		node.Fields = []api.Field{}
	case reflect.Array, reflect.Slice, reflect.Map, reflect.Chan:
		return v.describeCollection(node)
	default:
		return fmt.Errorf("the debugger does not know the type %s", v.typeName)
	}
	return nil
}

// describeCollection is describeContent for an array, a slice, a map or a channel.
func (v Value) describeCollection(node *api.Value) error {
	x := v.variable
	if err := v.checkLength(); err != nil {
		return err
	}
	node.Len = new(v.NumParts())
	switch x.Kind {
	case reflect.Map:
		node.Kind = api.KindMap
		node.Entries = []api.Entry{}
		return nil
	case reflect.Array:
		node.Kind = api.KindArray
	case reflect.Slice:
		node.Kind = api.KindSlice
		node.Cap = new(x.Cap)
	case reflect.Chan:
		node.Kind = api.KindChan
		node.Cap = new(v.field("dataqsiz").int())
		node.Closed = v.field("closed").int() != 0
	}
	node.Elements = []*api.Value{}
	return nil
}

// checkLength returns an error for a length that no valid value has. A variable holds such garbage until its
// declaration has been executed. A length may exceed the capacity, which the compiler may have optimised away.
func (v Value) checkLength() error {
	x := v.variable
	if x.Len < 0 || max(x.Len, x.Cap) > maxExactInt {
		return fmt.Errorf("the length %d is not valid", x.Len)
	}
	return nil
}

// maxExactInt is the largest integer that a reader of JSON cannot confuse with its neighbour.
const maxExactInt = 1<<53 - 1

// jsonInt returns an integer as a float64 if that is exact, and otherwise as a string.
func jsonInt(c constant.Value) any {
	if n, exact := constant.Int64Val(c); exact && -maxExactInt <= n && n <= maxExactInt {
		return float64(n)
	}
	return c.ExactString()
}

// jsonFloat returns a number as it is if JSON has it, and otherwise as a string.
func jsonFloat(f float64) any {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return fmt.Sprint(f)
	}
	return f
}

// floatOf returns the number in a variable. For a float32 it is the float64 with the same shortest decimal
// form, so that 0.1 does not become 0.10000000149011612.
func floatOf(v *proc.Variable) float64 {
	switch {
	case v.FloatSpecial == proc.FloatIsPosInf:
		return math.Inf(+1)
	case v.FloatSpecial == proc.FloatIsNegInf:
		return math.Inf(-1)
	case v.FloatSpecial == proc.FloatIsNaN || v.Value == nil:
		return math.NaN()
	}
	f, _ := constant.Float64Val(v.Value)
	if v.Kind == reflect.Float32 {
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'g', -1, 32), 64)
	}
	return f
}

// complex returns the text of a complex number.
func (v Value) complex() string {
	x := v.variable
	bits := 128
	if x.Kind == reflect.Complex64 {
		bits = 64
	}
	re, _ := constant.Float64Val(constant.Real(x.Value))
	im, _ := constant.Float64Val(constant.Imag(x.Value))
	if x.Value.Kind() == constant.Unknown { // Delve has lost both halves, because one of them is not finite.
		half := &godwarf.FloatType{}
		half.Name = fmt.Sprint("float", bits/2)
		re = floatOf(loadAt(v.scope, half, x.Addr))
		im = floatOf(loadAt(v.scope, half, x.Addr+uint64(bits/16)))
	}
	return strconv.FormatComplex(complex(re, im), 'g', -1, bits)
}
