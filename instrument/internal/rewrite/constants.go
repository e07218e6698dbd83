package rewrite

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// constantsBehind returns the constants that some values are computed from, the nearest first.
// So the condition i < 0 has the "=" of i := strings.Index(s, "="), and a look-up has the keys of its map.
func (fl *flow) constantsBehind(queue []ssa.Value) (texts []string, numbers []int64) {
	const reach, longest = 200, 64
	seen := make(map[ssa.Value]bool)
	for limit := len(queue) + reach; len(queue) > 0 && len(seen) < limit; queue = queue[1:] {
		if queue[0] == nil || seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		if c, ok := queue[0].(*ssa.Const); !ok {
			queue = append(queue, fl.sources(queue[0])...)
		} else if c.Value != nil && c.Value.Kind() == constant.String {
			if text := constant.StringVal(c.Value); text != "" && len(text) <= longest && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		} else if c.Value != nil && c.Value.Kind() == constant.Int {
			if n, exact := constant.Int64Val(c.Value); exact && !slices.Contains(numbers, n) {
				numbers = append(numbers, n)
			}
		}
	}
	return texts, numbers
}

// sources returns the operands of a value, and what this package stores in it.
func (fl *flow) sources(value ssa.Value) (found []ssa.Value) {
	if instr, ok := value.(ssa.Instruction); ok {
		for _, operand := range instr.Operands(nil) {
			found = append(found, *operand)
		}
	}
	if pointer, ok := value.Type().(*types.Pointer); ok {
		if array, ok := pointer.Elem().Underlying().(*types.Array); ok {
			found = append(found, ssa.NewConst(constant.MakeInt64(array.Len()), types.Typ[types.Int]))
		}
	}
	var uses []ssa.Instruction
	switch value := value.(type) {
	case *ssa.Global:
		uses = fl.uses[value]
	case *ssa.Alloc, *ssa.MakeMap, *ssa.IndexAddr:
		uses = *value.Referrers()
	}
	for _, use := range uses {
		switch use := use.(type) {
		case *ssa.Store:
			found = append(found, use.Val)
		case *ssa.MapUpdate:
			found = append(found, use.Key)
		case *ssa.IndexAddr:
			found = append(found, use)
		}
	}
	return found
}
