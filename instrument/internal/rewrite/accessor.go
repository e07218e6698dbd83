package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"
)

// An accessor is a function such as isSpace(b, i), which only looks at a few bytes in a given place.
// A parser calls one for each byte. So its argument is no site, just as the b of b[i] is none.

// accesses reports whether the i-th argument of a call goes to an accessor.
func (f *file) accesses(call *ast.CallExpr, i int) bool {
	callee, ok := typeutil.Callee(f.info, call).(*types.Func)
	if !ok || !isBytes(f.info.TypeOf(call.Args[i])) || callee.Signature().Variadic() {
		return false
	} else if callee.Pkg() != f.types {
		return standardAccessor(callee)
	}
	fn := f.program.FuncValue(callee.Origin())
	return fn != nil && fn.Blocks != nil && f.accessed(fn.Params[i+len(fn.Params)-len(call.Args)])
}

func standardAccessor(fn *types.Func) bool {
	switch {
	case fn.Pkg() == nil:
		return false
	case fn.Pkg().Path() == "encoding/binary":
		return slices.Contains([]string{"Uint16", "Uint32", "Uint64", "PutUint16", "PutUint32", "PutUint64"}, fn.Name())
	}
	return fn.Pkg().Path() == "unicode/utf8" && slices.Contains([]string{"DecodeRune", "DecodeLastRune", "FullRune", "EncodeRune"}, fn.Name())
}

func (fl *flow) accessed(param *ssa.Parameter) bool {
	only, known := fl.accessors[param]
	if !known {
		fl.accessors[param] = false // to recur is to loop
		fn := param.Parent()
		only = !loops(fn) && slices.ContainsFunc(fn.Params, isPosition) &&
			!slices.ContainsFunc(*param.Referrers(), func(use ssa.Instruction) bool { return !fl.onlyIndexes(use, param) })
		fl.accessors[param] = only
	}
	return only
}

func isPosition(p *ssa.Parameter) bool {
	pointer, ok := p.Type().(*types.Pointer)
	return basic(p.Type(), types.IsInteger) || ok && basic(pointer.Elem(), types.IsInteger)
}

func loops(fn *ssa.Function) bool {
	return slices.ContainsFunc(fn.Blocks, func(b *ssa.BasicBlock) bool {
		return slices.ContainsFunc(b.Succs, func(next *ssa.BasicBlock) bool { return next.Dominates(b) })
	})
}

func (fl *flow) onlyIndexes(use ssa.Instruction, bytes ssa.Value) bool {
	switch use := use.(type) {
	case *ssa.DebugRef:
		return true
	case *ssa.IndexAddr:
		return !slices.ContainsFunc(*use.Referrers(), func(use ssa.Instruction) bool {
			load, ok := use.(*ssa.UnOp)
			_, ref := use.(*ssa.DebugRef)
			return !ref && (!ok || load.Op != token.MUL)
		})
	case *ssa.Call:
		if builtin, ok := use.Call.Value.(*ssa.Builtin); ok {
			return builtin.Name() == "len"
		}
		callee := use.Call.StaticCallee()
		if callee == nil || callee.Blocks == nil {
			return false
		}
		for i, arg := range use.Call.Args {
			if arg == bytes && !fl.accessed(callee.Params[i]) {
				return false
			}
		}
		return true
	}
	return false
}
