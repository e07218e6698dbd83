package operator

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/shorthash"
)

// assignID sets the Function and the ID of a fault. The id is a hash of the function, the operator, the edit
// and the code just around the edit. It includes no position, so it survives edits of other statements.
// Faults that agree in all of this are numbered in source order.
func (f *file) assignID(fault *Fault) {
	fault.Function = f.declarationName(fault.Path)

	edit := fault.Edits[0]
	if fault.Operator == site.StatementRemoved || fault.Waits {
		edit.Text = "" // the new text of these faults depends on code elsewhere
	}
	before, after := f.textAround(edit, fault.Path)
	old := string(f.src[edit.Start:edit.End])
	key := shorthash.Of(f.ImportPath, fault.Function, fault.Operator,
		withoutSpace(before), withoutSpace(old), withoutSpace(edit.Text), withoutSpace(after))

	if f.idCounts == nil {
		f.idCounts = make(map[string]int)
	}
	fault.ID = shorthash.Of(key, f.idCounts[key])
	f.idCounts[key]++
}

// declarationName returns the name of the outermost function or variable on a [Fault.Path].
// A method is named with its receiver's bare type: "func (l *List[T]) Push" gives "List.Push".
func (f *file) declarationName(path []ast.Node) string {
	for _, n := range slices.Backward(path) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if n.Recv == nil {
				return n.Name.Name
			}
			receiver := strings.Trim(f.text(n.Recv.List[0].Type), "(*)")
			receiver, _, _ = strings.Cut(receiver, "[")
			return receiver + "." + n.Name.Name
		case *ast.ValueSpec:
			return n.Names[0].Name
		}
	}
	return ""
}

// textAround returns the source before and after an edit, as far as that source is both on the lines of the edit
// and in the innermost statement or key-value pair on the edit's [Fault.Path].
func (f *file) textAround(edit site.Edit, path []ast.Node) (before, after string) {
	for _, n := range path {
		switch n.(type) {
		case ast.Stmt, *ast.KeyValueExpr:
			from := max(f.offset(n.Pos()), f.lineStart(edit.Start))
			to := min(f.offset(n.End()), f.lineEnd(edit.End))
			return string(f.src[from:edit.Start]), string(f.src[edit.End:max(to, edit.End)])
		}
	}
	return "", ""
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
