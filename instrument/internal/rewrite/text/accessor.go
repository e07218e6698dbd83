package text

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/flow"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// accessors finds the functions, such as isSpace(b, i), that look only at a few bytes in a given place.
// A parser calls such an accessor for each byte. So its argument b is no site, just as the b of b[i] is not.
type accessors struct {
	pkg     *unit.Package
	flow    *flow.Facts
	answers map[*ssa.Parameter]bool // caches isOnlyIndexed
}

func newAccessors(pkg *unit.Package, facts *flow.Facts) *accessors {
	return &accessors{pkg: pkg, flow: facts, answers: make(map[*ssa.Parameter]bool)}
}

// standardAccessors names the accessors of the standard library, by package.
var standardAccessors = map[string][]string{
	"encoding/binary": {"Uint16", "Uint32", "Uint64", "PutUint16", "PutUint32", "PutUint64"},
	"unicode/utf8":    {"DecodeRune", "DecodeLastRune", "FullRune", "EncodeRune"},
}

// onlyIndexesArgument reports whether the argument with index i is bytes, and the callee is an accessor of them.
func (a *accessors) onlyIndexesArgument(call *ast.CallExpr, i int) bool {
	callee := a.pkg.Info.Callee(call)
	if callee == nil || callee.Pkg() == nil || !a.pkg.Info.IsBytes(call.Args[i]) || callee.Signature().Variadic() {
		return false
	}
	if callee.Pkg() != a.pkg.Types {
		return slices.Contains(standardAccessors[callee.Pkg().Path()], callee.Name())
	}
	fn := a.flow.Function(callee)
	if fn == nil || fn.Blocks == nil {
		return false
	}
	// SSA counts a receiver as the first parameter, so the two lists line up at their ends.
	return a.isOnlyIndexed(fn.Params[len(fn.Params)-len(call.Args)+i])
}

// isOnlyIndexed reports whether the function of param is an accessor of that parameter: the
// function has no loop, takes a position, and uses param only to read single bytes and the length.
func (a *accessors) isOnlyIndexed(param *ssa.Parameter) bool {
	if answer, known := a.answers[param]; known {
		return answer
	}
	a.answers[param] = false // a recursive function counts as a loop
	fn := param.Parent()
	doesMore := func(use ssa.Instruction) bool { return !a.onlyIndexes(use, param) }
	answer := !hasLoop(fn) && slices.ContainsFunc(fn.Params, isPosition) && !slices.ContainsFunc(*param.Referrers(), doesMore)
	a.answers[param] = answer
	return answer
}

// isPosition reports whether param is an integer, or a pointer to an integer.
func isPosition(param *ssa.Parameter) bool {
	t := param.Type()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return typekind.IsBasic(t, types.IsInteger)
}

func hasLoop(fn *ssa.Function) bool {
	for _, block := range fn.Blocks {
		for _, next := range block.Succs {
			if next.Dominates(block) {
				return true
			}
		}
	}
	return false
}

// onlyIndexes reports whether an instruction only reads one of the bytes, measures them, or
// passes them to an accessor.
func (a *accessors) onlyIndexes(use ssa.Instruction, bytes ssa.Value) bool {
	switch use := use.(type) {
	case *ssa.DebugRef:
		return true
	case *ssa.IndexAddr:
		return isOnlyLoaded(use)
	case *ssa.Call:
		if builtin, ok := use.Call.Value.(*ssa.Builtin); ok {
			return builtin.Name() == "len"
		}
		callee := use.Call.StaticCallee()
		if callee == nil || callee.Blocks == nil {
			return false
		}
		for i, arg := range use.Call.Args {
			if arg == bytes && !a.isOnlyIndexed(callee.Params[i]) {
				return false
			}
		}
		return true
	}
	return false
}

// isOnlyLoaded reports whether nothing is done with an address except to load from it.
func isOnlyLoaded(address ssa.Value) bool {
	return !slices.ContainsFunc(*address.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.DebugRef:
			return false
		case *ssa.UnOp:
			return use.Op != token.MUL
		}
		return true
	})
}
