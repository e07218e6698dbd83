package errorsite

import (
	"go/ast"
	"go/types"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// probeIfErrorText ties the result of a call to the call's receiver, if the call is x.Error() and x can be read twice.
// Only an interface or a pointer has an identity. Any other receiver is a copy of the error that has passed a site.
func (p *prober) probeIfErrorText(u use) {
	call := u.expr.(*ast.CallExpr)
	method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if !ok || method.Sel.Name != "Error" || !p.info.Types[method.X].IsValue() || !u.inFunction() {
		return
	}
	t := p.info.TypeOf(method.X)
	hasIdentity := typekind.Is[*types.Interface](t) || typekind.Is[*types.Pointer](t)
	if !hasIdentity || !types.AssignableTo(t, errorType) {
		return
	}
	// The copy is read first. If that read panics, it must have the line of the program's own read.
	receiver, canReread := p.order.Reread(method.X)
	if canReread && p.Tokens.Line(call.Pos()) == p.Tokens.Line(call.End()) {
		p.Wrap(call, unit.ErrorTextLayer, p.Pkg.Prefix+".IdentifyError("+receiver+").Text(", ")")
	}
}
