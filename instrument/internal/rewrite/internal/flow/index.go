package flow

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
)

// indexFunction adds fn, which may be nil, and the function literals within it to the indexes.
func (f *Facts) indexFunction(fn *ssa.Function) {
	if fn == nil {
		return
	}
	f.Functions = append(f.Functions, fn)
	if lit, ok := fn.Syntax().(*ast.FuncLit); ok {
		f.literals[lit] = fn
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			for _, operand := range instr.Operands(nil) {
				if global, ok := (*operand).(*ssa.Global); ok {
					f.globalUses[global] = append(f.globalUses[global], instr)
				}
			}
			switch instr := instr.(type) {
			case *ssa.DebugRef:
				f.indexExpr(instr)
			case ssa.CallInstruction:
				f.indexCallbacks(instr.Common())
			}
		}
	}
	for _, inner := range fn.AnonFuncs {
		f.indexFunction(inner)
	}
}

// indexExpr records which value an expression has.
func (f *Facts) indexExpr(ref *ssa.DebugRef) {
	if ref.IsAddr {
		return
	}
	// For an element of a composite literal, SSA adds a second reference: to the value
	// as it is converted to the type of the element. That is not the expression's own value.
	switch ref.X.(type) {
	case *ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType:
		if !types.Identical(ref.X.Type(), f.info.TypeOf(ref.Expr)) {
			return
		}
	}
	f.values[ref.Expr] = ref.X

	name, isIdent := ref.Expr.(*ast.Ident)
	if !isIdent {
		f.hasExpr[ref.X] = true
		return
	}
	first, seen := f.firstRead[ref.X]
	if f.info.Types[name].IsValue() && (!seen || name.Pos() < first) {
		f.firstRead[ref.X] = name.Pos()
	}
}

// indexCallbacks records the functions that a call passes to another package.
func (f *Facts) indexCallbacks(call *ssa.CallCommon) {
	to := packageOf(call.StaticCallee())
	if to == nil || to == f.pkg {
		return
	}
	for _, arg := range call.Args {
		if conversion, ok := arg.(*ssa.ChangeType); ok {
			arg = conversion.X
		}
		if closure, ok := arg.(*ssa.MakeClosure); ok {
			arg = closure.Fn
		}
		if fn, ok := arg.(*ssa.Function); ok {
			f.passedTo[fn] = append(f.passedTo[fn], to.Path())
		}
	}
}

// indexEmbedded records the variables of decl that //go:embed fills.
func (f *Facts) indexEmbedded(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if ok && (syntax.HasDirective(decl.Doc, "embed") || syntax.HasDirective(spec.Doc, "embed")) {
			f.embedded[f.info.Defs[spec.Names[0]]] = true
		}
	}
}

// packageOf returns the package that declares fn, or nil if that is not known.
func packageOf(fn *ssa.Function) *types.Package {
	switch {
	case fn == nil:
		return nil
	case fn.Object() != nil:
		return fn.Object().Pkg()
	case fn.Pkg != nil:
		return fn.Pkg.Pkg
	}
	return nil
}
