package value

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/go-delve/delve/pkg/dwarf/godwarf"
	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"
)

// A Value is a handle on a value in the program. It is valid until the program resumes.
//
// It sees through an interface, and through a pointer to a struct, as a selector in Go does.
type Value struct {
	Name string // the name of a variable or a field, or the label of another part, such as "[3]"
	Expr string // an expression that evaluates to the value

	scope    *proc.EvalScope
	variable *proc.Variable // what is behind the interface and the pointer
	selector string         // an expression that evaluates to variable, or to a pointer to it

	typeName      string // the dynamic type
	interfaceName string // the type of the interface that holds the value, if one does
	viaPointer    bool   // the value is a pointer, and variable is its struct
}

// shallow has Delve read a variable and its fields, but no elements and no deeper fields. Delve puts no
// limit on the depth of slices in slices, so it would never finish with a slice that holds itself.
var shallow = proc.LoadConfig{FollowPointers: true, MaxStringLen: 256, MaxStructFields: -1}

// New returns a handle on a variable of a scope, which Delve need not have loaded.
func New(scope *proc.EvalScope, variable *proc.Variable) Value {
	return newValue(scope, variable.Name, variable.Name, variable)
}

// Eval evaluates a Go expression.
func Eval(scope *proc.EvalScope, expr string) (Value, error) {
	// The result of a conversion such as string(b) has no address to read more from later.
	config := shallow
	config.MaxStringLen = Detailed.Text
	variable, err := scope.EvalExpression(expr, config)
	if err == nil && isConvertedString(variable) {
		config.MaxArrayValues = Detailed.Text
		variable, err = scope.EvalExpression(expr, config)
	}
	if err != nil {
		return Value{}, err
	}
	return newValue(scope, expr, "("+expr+")", variable), nil
}

// isConvertedString reports whether a variable is the result of []byte(s) or []rune(s), whose
// elements exist only in Delve.
func isConvertedString(v *proc.Variable) bool {
	return v.Kind == reflect.Slice && v.Addr == 0 && v.Base == 0 && v.Len > 0
}

// Type returns the full name of the value's static type.
func (v Value) Type() string { return cmp.Or(v.interfaceName, v.typeName) }

// newValue loads a variable, and looks behind it if it is an interface or a pointer to a struct.
func newValue(scope *proc.EvalScope, name, expr string, variable *proc.Variable) Value {
	v := Value{Name: name, Expr: expr, scope: scope, selector: expr}
	v.variable = load(scope, variable)
	if v.is(reflect.Interface) && v.variable.Children[0].Kind != reflect.Invalid {
		v.interfaceName = typeName(v.variable)
		v.variable = load(scope, &v.variable.Children[0])
		v.selector += ".(data)" // Delve takes this for an assertion to the dynamic type.
	}
	v.typeName = typeName(v.variable)
	if v.is(reflect.Pointer) {
		target := &v.variable.Children[0]
		if target.Addr != 0 && target.Kind == reflect.Struct {
			v.viaPointer = true
			v.variable = load(scope, target)
		}
	}
	return v
}

// is reports whether the value is readable, and of a kind. It is false for the zero Value.
func (v Value) is(kind reflect.Kind) bool {
	return v.variable != nil && v.variable.Unreadable == nil && v.variable.Kind == kind
}

// isNil reports whether a readable value is nil.
func (v Value) isNil() bool {
	switch x := v.variable; x.Kind {
	case reflect.Interface: // newValue has looked behind any other interface.
		return true
	case reflect.Pointer, reflect.UnsafePointer:
		return x.Children[0].Addr == 0
	case reflect.Slice, reflect.Map, reflect.Chan, reflect.Func:
		return x.Base == 0 && x.Len == 0
	}
	return false
}

// typeName returns the full name of a variable's type. An untyped constant has its kind instead.
func typeName(v *proc.Variable) string {
	return cmp.Or(delve.PrettyTypeName(concreteType(v.DwarfType)), v.TypeString())
}

// concreteType returns the type that a type parameter stands for, and any other type unchanged.
func concreteType(t godwarf.Type) godwarf.Type {
	if parameter, ok := t.(*godwarf.ParametricType); ok {
		return parameter.Type
	}
	return t
}

// load returns a variable as it is if Delve has read it as far as [shallow] asks, and otherwise reads it.
func load(scope *proc.EvalScope, v *proc.Variable) *proc.Variable {
	if v.Unreadable != nil || isLoaded(v) {
		return v
	}
	return loadAt(scope, v.DwarfType, v.Addr)
}

// isLoaded reports whether Delve has read a variable as far as [shallow] asks.
func isLoaded(v *proc.Variable) bool {
	switch v.Kind {
	case reflect.String, reflect.Slice, reflect.Array, reflect.Invalid:
		return true // Delve knows their bases and lengths from the start.
	case reflect.Struct:
		return len(v.Children) == len(v.RealType.(*godwarf.StructType).Field)
	case reflect.Interface:
		return len(v.Children) > 0 && !v.Children[0].OnlyAddr
	case reflect.Pointer, reflect.UnsafePointer, reflect.Chan:
		return len(v.Children) > 0
	case reflect.Map:
		return v.Base != 0
	case reflect.Func:
		return v.Value != nil && int64(len(v.Children)) == v.Len
	}
	return v.Value != nil
}

// loadAt reads a variable of a type at an address. If that fails, the variable is unreadable.
// An expression is the only way that Delve offers for this.
func loadAt(scope *proc.EvalScope, t godwarf.Type, address uint64) *proc.Variable {
	if address == 0 {
		return &proc.Variable{DwarfType: t, Unreadable: errors.New("it has no address here")}
	}
	v, err := scope.EvalExpression(addressExpr(t, address), shallow)
	if err != nil {
		return &proc.Variable{DwarfType: t, Unreadable: err}
	}
	return v
}

// addressExpr returns an expression for the variable of a type at an address.
func addressExpr(t godwarf.Type, address uint64) string {
	return fmt.Sprintf("(*(*%q)(%#x))", delve.PrettyTypeName(concreteType(t)), address)
}
