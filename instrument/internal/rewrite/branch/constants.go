package branch

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/flow"
)

const (
	maxVisited    = 200 // limits how many values constantsBehind visits, beyond the values that it starts from
	maxTextLength = 64  // of a string constant that is worth keeping, in bytes
)

// constantsBehind returns the constants from which some values are computed, the nearest first. They are
// candidates for inputs that make a branch go the other way. For example, the condition i < 0 has the "=" of
// i := strings.Index(s, "="), and a look-up in a map has the map's keys. It skips values that are nil.
func constantsBehind(facts *flow.Facts, values []ssa.Value) (texts []string, numbers []int64) {
	seen := make(map[ssa.Value]bool)
	limit := len(values) + maxVisited
	for queue := values; len(queue) > 0 && len(seen) < limit; queue = queue[1:] {
		value := queue[0]
		if value == nil || seen[value] {
			continue
		}
		seen[value] = true

		c, isConstant := value.(*ssa.Const)
		switch {
		case !isConstant:
			queue = append(queue, inputsOf(facts, value)...)
		case c.Value == nil: // the zero value of a type that has no constants
		case c.Value.Kind() == constant.String:
			text := constant.StringVal(c.Value)
			if text != "" && len(text) <= maxTextLength && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		case c.Value.Kind() == constant.Int:
			n, exact := constant.Int64Val(c.Value)
			if exact && !slices.Contains(numbers, n) {
				numbers = append(numbers, n)
			}
		}
	}
	return texts, numbers
}

// inputsOf returns the values that a value directly depends on: its operands, the
// length of the array that it points to, and the values or keys that this package stores in it.
func inputsOf(facts *flow.Facts, value ssa.Value) []ssa.Value {
	var inputs []ssa.Value
	if instr, ok := value.(ssa.Instruction); ok {
		for _, operand := range instr.Operands(nil) {
			inputs = append(inputs, *operand)
		}
	}
	if pointer, ok := value.Type().(*types.Pointer); ok {
		if array, ok := pointer.Elem().Underlying().(*types.Array); ok {
			inputs = append(inputs, ssa.NewConst(constant.MakeInt64(array.Len()), types.Typ[types.Int]))
		}
	}

	var uses []ssa.Instruction
	switch value := value.(type) {
	case *ssa.Global:
		uses = facts.GlobalUses(value)
	case *ssa.Alloc, *ssa.MakeMap, *ssa.IndexAddr:
		uses = *value.Referrers()
	}
	for _, use := range uses {
		switch use := use.(type) {
		case *ssa.Store:
			inputs = append(inputs, use.Val)
		case *ssa.MapUpdate:
			inputs = append(inputs, use.Key)
		case *ssa.IndexAddr:
			inputs = append(inputs, use)
		}
	}
	return inputs
}
