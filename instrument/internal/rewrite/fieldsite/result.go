package fieldsite

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// probeResults probes the containers that a library returns, if the program keeps them.
func (f *file) probeResults(call *ast.CallExpr, c callee) {
	if c.returnsNothingNew() || !f.keepsResults(call) {
		return
	}
	results := f.resultsOf(call)
	assign, _ := f.statementOf(call).(*ast.AssignStmt)
	afterStore := f.afterStatement(call)
	for i, t := range results {
		if pointsToText(t) || !f.isContainer(t) || assign != nil && syntax.IsBlank(assign.Lhs[i]) {
			continue
		}
		s := f.entering(call)
		if assign != nil {
			s.Variable, _ = syntax.OneLine(assign.Lhs[i])
		}
		switch {
		case assign != nil && afterStore != nil && syntax.IsIdent(assign.Lhs[i]):
			afterStore(f.openProbe("PeekNewFields", f.add(s)) + s.Variable + ")")
		case len(results) == 1:
			f.Wrap(call, unit.FieldLayer, f.openProbe("NewFields", f.add(s)), ")")
		case len(results) == 2 && i == 0:
			f.wrapPair(call, "NewFields", f.add(s))
		default:
			f.addUnprobed(s, site.CannotReadBack)
		}
	}
}

// wrapPair passes the two results of a call through a probe of the first.
func (f *file) wrapPair(call ast.Expr, probe string, id site.ID) {
	f.Wrap(call, unit.FieldLayer, f.agent("PairOf")+"(", fmt.Sprintf(").%s(%#x)", probe, id))
}

// resultsOf returns the types of the values that e yields.
func (f *file) resultsOf(e ast.Expr) []types.Type {
	tuple, ok := f.info.TypeOf(e).(*types.Tuple)
	if !ok {
		return []types.Type{f.info.TypeOf(e)}
	}
	var results []types.Type
	for result := range tuple.Variables() {
		results = append(results, result.Type())
	}
	return results
}

// keepsResults reports whether the results of the call that is being visited go on in the scope as a whole.
// They do not in r.URL.Query().Get("q"), where a match in any other parameter would only be noise.
func (f *file) keepsResults(call *ast.CallExpr) bool {
	switch parent := f.stack[len(f.stack)-1].(type) {
	case *ast.AssignStmt, *ast.ValueSpec, *ast.ReturnStmt, *ast.SendStmt, *ast.RangeStmt:
		return true
	case *ast.CompositeLit, *ast.KeyValueExpr:
		return true
	case *ast.CallExpr:
		_, isLibrary := f.libraryCallee(parent)
		builtin := f.info.Builtin(parent)
		return parent.Fun != call && !isLibrary && (builtin == "" || builtin == "append")
	}
	return false
}
