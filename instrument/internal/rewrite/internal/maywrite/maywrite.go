// Package maywrite decides which code may write to the bytes of a long value.
//
// The agent remembers what it has found in each value of [matcher.LongText] bytes or more, so it has to
// be told when those bytes may have changed. A wrong "no" from this package can lose a match, but a
// wrong "yes" only costs time.
//
// call.go decides for calls, with what stdlib.go knows of the standard library and funcfield.go of
// fields that hold functions. store.go decides for assignments, entry.go for functions that code out
// of scope can call, and alias.go says which strings may share the memory of bytes.
package maywrite

import (
	"golang.org/x/tools/go/ssa"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/flow"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// An Analysis answers the questions for one package.
type Analysis struct {
	pkg     *unit.Package
	info    syntax.Info
	flow    *flow.Facts
	inScope func(path string) bool

	fields      *funcFields
	usedAsValue map[*ssa.Function]bool // the declared functions that may reach code out of scope as values
	usesBytes   map[*ssa.Function]bool // caches the answers of handlesBytes
}

// Analyze returns the analysis of a package. The function inScope reports whether an imported package has probes.
func Analyze(pkg *unit.Package, facts *flow.Facts, inScope func(path string) bool) *Analysis {
	a := &Analysis{
		pkg:         pkg,
		info:        pkg.Info,
		flow:        facts,
		inScope:     inScope,
		fields:      newFuncFields(pkg.Types),
		usedAsValue: make(map[*ssa.Function]bool),
		usesBytes:   make(map[*ssa.Function]bool),
	}
	for _, fn := range facts.Functions {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				a.fields.recordUses(instr)
				stored := a.fields.recordStore(instr)
				if !stored {
					a.recordFuncOperands(instr)
				}
			}
		}
	}
	for _, fn := range a.fields.escapingFunctions() {
		a.recordFuncValue(fn)
	}
	return a
}
