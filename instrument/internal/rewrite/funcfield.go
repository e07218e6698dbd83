package rewrite

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A scanner often keeps its state in a field, and calls it for each byte:
//
//	s.step = inString; …; s.step(s, data[i])
//
// A call of an unknown function may write to any bytes, and a mark at each byte would be slow.
// But only this package can use an unexported field. If it stores nothing but its own functions there,
// and loads the field only to call it, the field is closed: such a call never leaves the scope.

// fieldUses records which of a package's unexported fields are closed. Fields of one name are
// taken together, because a conversion between struct types can carry a value from one to another.
type fieldUses struct {
	types  *types.Package
	open   map[string]bool
	stored map[string][]*ssa.Function // the functions that are stored in each field by name
	// unknown is set by a literal of a type parameter, which could fill any field.
	unknown bool
}

// nameOf returns the name of the package's unexported field that v selects or points to, or else "".
func (u *fieldUses) nameOf(v ssa.Value) string {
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
	fields, ok := holder.Underlying().(*types.Struct)
	if !ok {
		u.unknown = true
		return ""
	}
	if field := fields.Field(index); !field.Exported() && field.Pkg() == u.types {
		return field.Name()
	}
	return ""
}

// index notes what becomes of a field, if the instruction selects one.
func (u *fieldUses) index(instr ssa.Instruction) {
	field, _ := instr.(ssa.Value)
	name := u.nameOf(field)
	if name == "" || u.open[name] {
		return
	}
	if _, loaded := field.(*ssa.Field); loaded {
		u.open[name] = !isOnlyCalled(field)
		return
	}
	u.open[name] = slices.ContainsFunc(*field.Referrers(), func(use ssa.Instruction) bool {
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

// noteStore reports whether an instruction stores a function in an unexported field, and remembers the function.
func (u *fieldUses) noteStore(instr ssa.Instruction) bool {
	store, ok := instr.(*ssa.Store)
	if !ok {
		return false
	}
	fn, ok := store.Val.(*ssa.Function)
	name := u.nameOf(store.Addr)
	if !ok || name == "" {
		return false
	}
	u.stored[name] = append(u.stored[name], fn)
	return true
}

// isClosed can be asked once the whole package has been indexed.
func (u *fieldUses) isClosed(name string) bool { return name != "" && !u.open[name] && !u.unknown }

// loadsClosed reports whether v is the content of a closed field.
func (u *fieldUses) loadsClosed(v ssa.Value) bool {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		v = load.X
	}
	return u.isClosed(u.nameOf(v))
}

// isOnlyCalled reports whether nothing is done with v but to call it.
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

// isOwnFunction reports whether v is a function or a literal whose body is Go in this package.
func isOwnFunction(v ssa.Value) bool {
	if closure, ok := v.(*ssa.MakeClosure); ok {
		v = closure.Fn
	}
	fn, ok := v.(*ssa.Function)
	return ok && fn.Blocks != nil && fn.Synthetic == ""
}
