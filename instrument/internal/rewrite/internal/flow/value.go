package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
)

// StringConstant returns the value of e if e is a string constant, or a variable that can hold
// only one constant where it is read. The compiler puts either in an interface without allocating.
func (f *Facts) StringConstant(e ast.Expr) (string, bool) {
	e = ast.Unparen(e)
	value := f.info.Types[e].Value
	if value == nil && syntax.IsIdent(e) && f.info.Types[e].IsValue() && f.info.IsString(e) {
		if c, ok := f.values[e].(*ssa.Const); ok {
			value = c.Value
		}
	}
	if value == nil || value.Kind() != constant.String {
		return "", false
	}
	return constant.StringVal(value), true
}

// IsBoxed reports whether the value of e goes straight into an interface, without passing through a variable.
func (f *Facts) IsBoxed(e ast.Expr) bool {
	value := f.values[e]
	if value == nil || value.Referrers() == nil {
		return false
	}
	boxed := false
	for _, use := range *value.Referrers() {
		switch use := use.(type) {
		case *ssa.MakeInterface:
			boxed = true
		case *ssa.DebugRef:
			if syntax.IsIdent(use.Expr) {
				return false
			}
		}
	}
	return boxed
}

// IsUnshared reports whether no other function has access to the variable that name reads.
// No call can then change it.
func (f *Facts) IsUnshared(name *ast.Ident) bool {
	value, known := f.values[name]
	load, ok := value.(*ssa.UnOp)
	if !ok || load.Op != token.MUL || load.Pos() != name.Pos() {
		return known // SSA keeps the variable in a register
	}
	variable, ok := load.X.(*ssa.Alloc)
	return ok && !variable.Heap
}

// IsAssignedLocally is like [Facts.IsUnshared], but also allows closures that only read the variable.
func (f *Facts) IsAssignedLocally(name *ast.Ident) bool {
	if f.IsUnshared(name) {
		return true
	}
	load, ok := f.values[name].(*ssa.UnOp)
	if !ok {
		return false
	}
	variable, ok := load.X.(*ssa.Alloc)
	if !ok {
		return false
	}
	local, known := f.assignedLocally[variable]
	if !known {
		local = !mayChangeIndirectly(variable, false)
		f.assignedLocally[variable] = local
	}
	return local
}

// mayChangeIndirectly reports whether the variable at address may change other than by an assignment
// to its name in the function that declares it. With captured, address is a closure's view of the variable.
func mayChangeIndirectly(address ssa.Value, captured bool) bool {
	return slices.ContainsFunc(*address.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.UnOp:
			return false
		case *ssa.DebugRef:
			// In p := &s; *p = x, SSA sees through the pointer. The reference to &s is its only trace.
			return !syntax.IsIdent(use.Expr)
		case *ssa.Store:
			return use.Addr != address || captured
		case *ssa.MakeClosure:
			freeVar := use.Fn.(*ssa.Function).FreeVars[slices.Index(use.Bindings, address)]
			return mayChangeIndirectly(freeVar, true)
		}
		return true
	})
}
