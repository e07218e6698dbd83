package text

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// A stamp is a variable that is added beside a string variable which is read many times. The first probe that
// finds no match in the string records that in the stamp. The later probes of the string, and of its substrings,
// then need no scan. Each assignment to the string variable resets the stamp:
//
//	for i := range len(s) {        var v NoMatchStamp; for i := range len(Once(7, &v, s)) {
//		use(s[i:])                     use(Part(9, &v, Once(8, &v, s)[i:]))
//		s = next()                     v = 0; s = Once(10, &v, next())
//
// Every string variable of a function has a stamp value, but only the stamps that a probe uses are declared.
type stamp struct {
	name        string
	weight      int          // the number of reads of the variable; a read in a loop counts for more
	unusable    bool         // the variable can change at a place where the stamp cannot be reset
	whole       *stamp       // if it is set, the variable is always a substring of the variable of that stamp
	assignments []assignment // in the order of the source
	reassigned  bool         // the variable is assigned, besides being declared
	used        bool         // a probe refers to the stamp
}

// An assignment gives a string variable a new value. It may be the variable's declaration.
type assignment struct {
	node  ast.Node            // a read within this node may see the old value or the new value
	value ast.Expr            // nil if the new value has no expression of its own
	reset unit.InsertionPoint // nil if the stamp needs no reset
}

// minWeight is the least weight at which a stamp is worth what it costs a program that is not being searched.
const minWeight = 3

// isWanted reports whether the variable's reads are to use this stamp.
func (s *stamp) isWanted() bool { return !s.unusable && s.whole == nil && s.weight >= minWeight }

// isAssignedAt reports whether pos lies within an assignment to the variable.
func (s *stamp) isAssignedAt(pos token.Pos) bool {
	i, _ := slices.BinarySearchFunc(s.assignments, pos, func(a assignment, pos token.Pos) int {
		return cmp.Compare(a.node.End(), pos)
	})
	return i < len(s.assignments) && s.assignments[i].node.Pos() <= pos
}

// A stampUse says how the probe of one site uses a stamp.
type stampUse struct {
	stamp *stamp
	// partial says that the site may have only a part of the variable's text.
	// Its probe can rely on the stamp, but must not set the stamp.
	partial bool
}

// probeName returns the name of the probe for a site of the string type t.
func (use stampUse) probeName(t types.Type) string {
	name := "Once"
	if use.partial {
		name = "Part"
	}
	if !isPlainString(t) {
		return "Named" + name
	}
	return name
}

// probeBody probes the body of a function, and declares and resets its stamps.
// It also serves for the body of a loop over an iterator, which the compiler turns into a function.
func (f *file) probeBody(body *ast.BlockStmt) {
	stamps, uses := planStamps(f, body)
	outerUses := f.stampUses
	f.stampUses = uses
	f.probeList(body.List)
	f.stampUses = outerUses

	var names []string
	for _, s := range stamps {
		if !s.used {
			continue
		}
		names = append(names, s.name)
		for _, a := range s.assignments {
			if a.reset != nil {
				a.reset(s.name + " = 0")
			}
		}
	}
	if len(names) > 0 {
		declare := f.AtStart(body.Lbrace, body)
		declare("var " + strings.Join(names, ", ") + " " + f.agent("NoMatchStamp"))
	}
}
