package operator

import (
	"cmp"
	"go/ast"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// assignID sets the Function and the ID of a fault. The id is a hash of the function, the operator, the edit
// and the code just around the edit. It includes no position, so it survives edits of other statements.
// Faults that agree in all of this are numbered in source order.
func (f *file) assignID(fault *Fault) {
	var context ast.Node // the innermost statement or key-value pair around the edit
	for _, n := range fault.Path {
		switch n := n.(type) {
		case *ast.FuncDecl:
			fault.Function = n.Name.Name
			if n.Recv != nil {
				receiver, _, _ := strings.Cut(strings.Trim(f.text(n.Recv.List[0].Type), "(*)"), "[")
				fault.Function = receiver + "." + n.Name.Name
			}
		case *ast.ValueSpec:
			fault.Function = n.Names[0].Name
		case ast.Stmt, *ast.KeyValueExpr:
			context = cmp.Or(context, n)
		}
	}
	e := fault.Edits[0]
	from, to := e.Start, e.End
	if context != nil { // only its part on the lines of the edit counts
		from = max(f.offset(context.Pos()), f.lineStart(from))
		to = min(f.offset(context.End()), f.lineEnd(to))
	}
	if fault.Operator == site.StatementRemoved || fault.Waits {
		e.Text = "" // the new text of these faults depends on code elsewhere
	}
	before, old, after := string(f.src[from:e.Start]), string(f.src[e.Start:e.End]), string(f.src[e.End:max(to, e.End)])
	key := site.MutantID(f.ImportPath, fault.Function, fault.Operator, withoutSpace(before), withoutSpace(old), withoutSpace(e.Text), withoutSpace(after))
	if f.idCounts == nil {
		f.idCounts = make(map[string]int)
	}
	fault.ID = site.MutantID(key, f.idCounts[key])
	f.idCounts[key]++
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
