package maywrite

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// MayStartAfterWrite reports whether code out of scope can call fn, and fn
// may then read bytes that the caller has changed. It is false if fn is nil.
func (a *Analysis) MayStartAfterWrite(fn *ssa.Function) bool {
	if fn == nil || fn.Blocks == nil {
		return false
	}
	isLiteral := fn.Parent() != nil
	return (token.IsExported(fn.Name()) || a.usedAsValue[fn] || isLiteral) && a.handlesBytes(fn)
}

// handlesBytes reports whether fn, or a function of this package that it refers to, has a value
// that may be a slice of bytes.
func (a *Analysis) handlesBytes(fn *ssa.Function) bool {
	if generic := fn.Origin(); generic != nil {
		fn = generic
	}
	if handles, known := a.usesBytes[fn]; known {
		return handles
	}
	a.usesBytes[fn] = true // the safe answer, in case fn is recursive
	handles := slices.ContainsFunc(fn.Blocks, func(block *ssa.BasicBlock) bool {
		return slices.ContainsFunc(block.Instrs, a.instrHandlesBytes)
	})
	a.usesBytes[fn] = handles
	return handles
}

func (a *Analysis) instrHandlesBytes(instr ssa.Instruction) bool {
	_, isDebugRef := instr.(*ssa.DebugRef)
	return slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool {
		if callee, ok := (*operand).(*ssa.Function); ok {
			return !isDebugRef && a.handlesBytes(callee)
		}
		return *operand != nil && typekind.MayBeBytes((*operand).Type())
	})
}

// recordFuncOperands records the functions that an instruction uses as values, and does not just call.
func (a *Analysis) recordFuncOperands(instr ssa.Instruction) {
	operands := instr.Operands(nil)
	switch instr.(type) {
	case *ssa.DebugRef:
		return
	case ssa.CallInstruction:
		operands = operands[1:] // the first is the callee
	}
	for _, operand := range operands {
		if fn, ok := (*operand).(*ssa.Function); ok {
			a.recordFuncValue(fn)
		}
	}
}

func (a *Analysis) recordFuncValue(fn *ssa.Function) {
	// A method value or a generic instance is an SSA function of its own, whose object leads
	// to the declared function.
	if fn.Object() != nil {
		declared := a.flow.Function(fn.Object().(*types.Func))
		a.usedAsValue[declared] = true
	}
}
