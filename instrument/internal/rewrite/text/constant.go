package text

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A region is code that is evaluated in full once it begins, such as a simple statement or the right side of &&.
// It collects its string constants, because one peek at its start can stand for them all.
type region struct {
	constants []ast.Expr
	carrier   ast.Expr // the first effect with one result, which can carry the peek if nothing else has room
}

// probeConstants probes the constants of a complete region. The
// insertion point runs just before the region. If it is nil, an expression carries the peek:
//
//	for ; ; s = next("a") {        for ; ; s = Before(Const(7, 1), next("a")) {
//	for ; ; s = "a" {              for ; ; s = Before(Const(7, 1), "a") {
func (f *file) probeConstants(r *region, start unit.InsertionPoint) {
	if start == nil && r.carrier != nil {
		start = f.beforeExpr(r.carrier)
	}
	if start != nil {
		f.peekConstants(r.constants, start)
		return
	}
	// With no call to pass it to, a constant can carry its own peek at no cost. But it then has the type string.
	for _, e := range r.constants {
		if isPlainString(types.Default(f.info.TypeOf(e))) {
			f.peekConstants([]ast.Expr{e}, f.beforeExpr(e))
		} else {
			f.addUnprobedSite(e, site.String, site.NoRoomInHeader)
		}
	}
}

// beforeExpr returns the insertion point just before e, which must have one value.
func (f *file) beforeExpr(e ast.Expr) unit.InsertionPoint {
	return func(code string) { f.Wrap(e, unit.ConditionLayer, f.agent("Before")+"("+code+", ", ")") }
}

// peekConstants lists constants in the site table, with consecutive ids, and inserts one peek for them all.
// The peek passes only the ids, because the table has the values.
func (f *file) peekConstants(constants []ast.Expr, insert unit.InsertionPoint) {
	if len(constants) == 0 {
		return
	}
	table := f.Pkg.Table
	first := f.Pkg.FirstID + site.ID(len(table.Sites))
	records := false
	for _, e := range constants {
		id := f.addSite(e, site.String)
		added := &table.Sites[id-f.Pkg.FirstID]
		added.Value, added.Constant = f.flow.StringConstant(e)
		added.Compared = f.compared[e]
		f.noteDeclaration(added, e)
		records = records || mayBeShown(*added)
	}
	insert(fmt.Sprintf("%s%d)", f.openProbe(recordingIf(records, "Const"), first), len(constants)))
}
