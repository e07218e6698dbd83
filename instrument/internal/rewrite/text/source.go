package text

import (
	"go/ast"
	"go/types"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// sourceOf says how the text that e yields has come there, which tells the agent what it may have cached of
// the text. The text has type t, which differs from the type of e if e has several results.
func (f *file) sourceOf(e ast.Expr, t types.Type) matcher.Source {
	e = ast.Unparen(e)
	call, isCall := e.(*ast.CallExpr)
	switch {
	case f.uncopied[e]:
		return matcher.ExistingBytes
	case f.info.ConvertedBytes(e) != nil:
		return matcher.FreshCopy
	case typekind.IsBytes(t) && (syntax.IsReceive(e) || isCall && f.writes.CallMayWrite(call)):
		return matcher.ExternalResult
	case typekind.IsBytes(t) || f.writes.AliasesBytes(e):
		return matcher.ExistingBytes
	case isCall && f.writes.ResultMayAlias(call):
		return matcher.ExternalResult
	}
	return matcher.ExistingString
}

// noteUncopied notes the conversions string(b) among the operands of a comparison or a switch.
// The compiler makes no copy for such a conversion. It skips operands that are nil.
func (f *file) noteUncopied(operands ...ast.Expr) {
	for _, e := range operands {
		if f.info.ConvertedBytes(e) != nil {
			f.uncopied[ast.Unparen(e)] = true
		}
	}
}
