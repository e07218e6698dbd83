package maywrite

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// funcFields records which of a package's unexported fields are closed.
//
// A scanner often keeps its state as a function in a field, and calls that function for each byte:
//
//	s.step = inString
//	s.step(s, data[i])
//
// A call of an unknown function may write to any bytes, and to tell the agent so at each byte would be slow.
// But only this package can use an unexported field. The field is closed if the package stores only
// its own functions there, and loads the field only to call it. A call through a closed field stays in scope.
//
// Fields are told apart by name alone, because a conversion between
// struct types can carry a value from one field to another of the same name.
type funcFields struct {
	pkg    *types.Package
	open   map[string]bool
	stored map[string][]*ssa.Function // the functions that are stored in each field
	// allOpen is set by a composite literal of a type parameter, which could fill any field.
	allOpen bool
}

func newFuncFields(pkg *types.Package) *funcFields {
	return &funcFields{pkg: pkg, open: make(map[string]bool), stored: make(map[string][]*ssa.Function)}
}

// fieldName returns the name of the package's unexported field that v selects or
// points to, or else "". If the struct's type is a type parameter, it sets allOpen.
func (f *funcFields) fieldName(v ssa.Value) string {
	var holder types.Type
	var index int
	switch v := v.(type) {
	case *ssa.Field:
		holder, index = v.X.Type(), v.Field
	case *ssa.FieldAddr:
		holder, index = v.X.Type(), v.Field
		if pointer, ok := holder.Underlying().(*types.Pointer); ok {
			holder = pointer.Elem()
		}
	default:
		return ""
	}
	s, ok := holder.Underlying().(*types.Struct)
	if !ok {
		f.allOpen = true
		return ""
	}
	if field := s.Field(index); !field.Exported() && field.Pkg() == f.pkg {
		return field.Name()
	}
	return ""
}

// recordUses opens the field that an instruction selects, if the result is used in a way that a
// closed field does not allow.
func (f *funcFields) recordUses(instr ssa.Instruction) {
	field, _ := instr.(ssa.Value)
	name := f.fieldName(field)
	if name == "" || f.open[name] {
		return
	}
	if _, loaded := field.(*ssa.Field); loaded {
		f.open[name] = !isOnlyCalled(field)
		return
	}
	f.open[name] = slices.ContainsFunc(*field.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.DebugRef:
			return false
		case *ssa.UnOp:
			return !isOnlyCalled(use)
		case *ssa.Store:
			return use.Addr != field || !isOwnFunction(use.Val)
		}
		return true
	})
}

// recordStore records the function that an instruction stores in an unexported field. It reports whether the
// instruction is such a store.
func (f *funcFields) recordStore(instr ssa.Instruction) bool {
	store, ok := instr.(*ssa.Store)
	if !ok {
		return false
	}
	fn, ok := store.Val.(*ssa.Function)
	name := f.fieldName(store.Addr)
	if !ok || name == "" {
		return false
	}
	f.stored[name] = append(f.stored[name], fn)
	return true
}

// isClosed reports whether the named field is closed. Every instruction of the package must have been recorded.
func (f *funcFields) isClosed(name string) bool { return name != "" && !f.open[name] && !f.allOpen }

// isLoadedFromClosedField reports whether v is the content of a closed field.
func (f *funcFields) isLoadedFromClosedField(v ssa.Value) bool {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		v = load.X
	}
	return f.isClosed(f.fieldName(v))
}

// escapingFunctions returns, in no order, the functions that are stored in fields that are not closed.
func (f *funcFields) escapingFunctions() []*ssa.Function {
	var escaping []*ssa.Function
	for name, functions := range f.stored {
		if !f.isClosed(name) {
			escaping = append(escaping, functions...)
		}
	}
	return escaping
}

// isOnlyCalled reports whether nothing is done with v except to call it.
func isOnlyCalled(v ssa.Value) bool {
	return !slices.ContainsFunc(*v.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.DebugRef:
			return false
		case ssa.CallInstruction:
			return use.Common().IsInvoke() || slices.Contains(use.Common().Args, v)
		}
		return true
	})
}

// isOwnFunction reports whether v is a function or a closure whose body is Go source in this package.
func isOwnFunction(v ssa.Value) bool {
	if closure, ok := v.(*ssa.MakeClosure); ok {
		v = closure.Fn
	}
	fn, ok := v.(*ssa.Function)
	return ok && fn.Blocks != nil && fn.Synthetic == ""
}
