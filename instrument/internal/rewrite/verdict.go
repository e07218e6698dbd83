package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A verdict is a variable that is added beside a string variable with many reads. The first
// read that finds nothing notes so in it, and the others, and slices, need no scan.
//
//	for i := range len(s) {        var v NoMatchStamp; for i := range len(Once(7, &v, s)) {
//		use(s[i:])                     use(Part(9, &v, Once(8, &v, s)[i:]))
//		s = next()                     v = 0; s = Once(10, &v, next())
type verdict struct {
	name   string
	reads  int      // weighed by how often they may run
	barred bool     // the variable can change where there is no room to reset this
	whole  *verdict // if set, the variable is always a part of that one's
	writes []write  // in the order of the source
	varies bool     // it is assigned, besides being declared
	used   bool
}

// A write is an assignment to a variable.
type write struct {
	by    ast.Node // the reads within it may be of the old value or the new
	value ast.Expr // nil if it has no expression of its own
	reset slot     // nil if it needs none
}

// worthwhile is the least weight of reads for which a verdict is worth its cost in an idle program.
const worthwhile = 3

// A judgement is the use of a verdict by a site.
type judgement struct {
	*verdict
	part bool // the site has only a part of the text, and so cannot settle it
}

// probe names the probe for a string of type t.
func (j judgement) probe(t types.Type) (name string) {
	if !types.Identical(t, types.Typ[types.String]) {
		name = "Named"
	}
	if j.part {
		return name + "Part"
	}
	return name + "Once"
}

// body probes the body of a function, or that of a loop which gc turns into one.
func (f *file) body(body *ast.BlockStmt) {
	outer := f.judgements
	plan := f.planVerdicts(body)
	f.judgements = plan.judgements()
	f.block(body.List)
	f.judgements = outer

	var names []string
	for _, v := range plan.all {
		if !v.used {
			continue
		}
		names = append(names, v.name)
		for _, w := range v.writes {
			if w.reset != nil {
				w.reset(v.name + " = 0")
			}
		}
	}
	if len(names) > 0 {
		f.atStart(body.Lbrace, body)("var " + strings.Join(names, ", ") + " " + f.agent + ".NoMatchStamp")
	}
}

// A planner finds the string variables of one function.
type planner struct {
	*file
	all   []*verdict
	of    map[types.Object]*verdict
	reads map[*ast.Ident]*verdict
	parts map[*ast.SliceExpr]*ast.Ident
	jumps bool // the function has a label, and so may loop anywhere
}

func (f *file) planVerdicts(body *ast.BlockStmt) *planner {
	p := &planner{file: f}
	ast.PreorderStack(body, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.BlockStmt:
			return n == body || !f.callsBack(stack[len(stack)-1])
		case *ast.LabeledStmt:
			p.jumps = true
		case *ast.CaseClause: // of a type switch
			if v := p.variable(f.info.Implicits[n]); v != nil {
				p.write(v, write{by: span{n.Pos(), n.Colon}, reset: f.atStart(n.Colon, n)})
			}
		case *ast.Ident:
			if v := p.variable(f.info.ObjectOf(n)); v != nil {
				p.mention(v, n, stack)
			}
		}
		return true
	})
	return p
}

// callsBack reports whether n is a loop over a function.
func (f *file) callsBack(n ast.Node) bool {
	loop, ok := n.(*ast.RangeStmt)
	return ok && (is[*types.Signature](f.info.TypeOf(loop.X)) || mayBe(f.info.TypeOf(loop.X), is[*types.Signature]))
}

func (p *planner) variable(object types.Object) *verdict {
	v, ok := object.(*types.Var)
	if !ok || v.IsField() || v.Kind() == types.PackageVar || !isString(v.Type()) && !mayBeString(v.Type()) {
		return nil
	}
	if p.of == nil {
		p.of, p.reads, p.parts = make(map[types.Object]*verdict), make(map[*ast.Ident]*verdict), make(map[*ast.SliceExpr]*ast.Ident)
	}
	if p.of[v] == nil {
		p.of[v] = &verdict{name: fmt.Sprint(p.agent, "v", len(p.all))}
		p.all = append(p.all, p.of[v])
	}
	return p.of[v]
}

func (p *planner) write(v *verdict, w write) { v.writes = append(v.writes, w) }

// mention notes what a name does to its variable, given the nodes around it.
func (p *planner) mention(v *verdict, name *ast.Ident, stack []ast.Node) {
	var e ast.Expr = name
	for paren, ok := stack[len(stack)-1].(*ast.ParenExpr); ok; paren, ok = stack[len(stack)-1].(*ast.ParenExpr) {
		e, stack = paren, stack[:len(stack)-1]
	}
	switch parent := stack[len(stack)-1].(type) {
	case *ast.AssignStmt:
		if slices.Contains(parent.Lhs, e) {
			p.assign(v, name, stack, only(parent.Tok != token.ADD_ASSIGN && len(parent.Lhs) == 1, parent.Rhs))
			return
		}
	case *ast.ValueSpec:
		if slices.Contains(parent.Names, name) {
			p.assign(v, name, stack, only(len(parent.Names) == 1, parent.Values))
			return
		}
	case *ast.RangeStmt:
		if parent.X != e {
			v.varies = v.varies || parent.Tok == token.ASSIGN
			v.barred = v.barred || p.callsBack(parent) // whose body is another function
			p.write(v, write{by: e, reset: p.atStart(parent.Body.Lbrace, parent.Body)})
			return
		}
	case *ast.SliceExpr:
		p.parts[parent] = name
	case *ast.UnaryExpr: // SSA sees through p := &s; *p = t, but that assignment has no reset
		v.barred = true
	case *ast.Field: // of a function type
		return
	}
	p.reads[name], v.barred = v, v.barred || !p.assignedHereOnly(name)
	if v.reads++; repeats(stack, p.info.ObjectOf(name).Pos()) {
		v.reads += worthwhile
	}
}

func only(sure bool, values []ast.Expr) ast.Expr {
	if sure && len(values) == 1 {
		return ast.Unparen(values[0])
	}
	return nil
}

// repeats reports whether the innermost of some nodes is in a loop that can run again with no new declaration at pos.
func repeats(stack []ast.Node, pos token.Pos) bool {
	return slices.ContainsFunc(stack, func(n ast.Node) bool {
		switch loop := n.(type) {
		case *ast.ForStmt:
			return pos < loop.Body.Pos()
		case *ast.RangeStmt:
			return pos < loop.Pos()
		}
		return false
	})
}

// assign notes the assignment or declaration that is the innermost of some nodes.
func (p *planner) assign(v *verdict, name *ast.Ident, stack []ast.Node, value ast.Expr) {
	w, declares := write{by: stack[len(stack)-1], value: value}, p.info.Defs[name] != nil
	v.varies = v.varies || !declares
	if base := p.sliced(value); base == v { // what held of the whole holds of a part
		return
	} else if declares {
		v.whole = base
	}
	at := len(stack) - 1
	for !listed(stack[at], stack[at-1]) {
		at--
	}
	_, labelled := stack[at].(*ast.LabeledStmt) // which a goto enters behind any reset
	inHeader := !declares && stack[at] != w.by
	v.barred = v.barred || labelled || inHeader || value != nil && p.aliases(value)
	if inLoop := p.jumps || repeats(stack[:at], token.NoPos); !declares || inLoop {
		w.reset = p.before(stack[at].(ast.Stmt))
	}
	p.write(v, w)
}

// listed reports whether n is one of a list of statements.
func listed(n, parent ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause:
		return false
	}
	switch parent := parent.(type) {
	case *ast.CaseClause:
		return n.Pos() > parent.Colon
	case *ast.CommClause:
		return n.Pos() > parent.Colon
	}
	_, block := parent.(*ast.BlockStmt)
	return block
}

// sliced returns the verdict of s, if e is s[i:j].
func (p *planner) sliced(e ast.Expr) *verdict {
	if slice, ok := e.(*ast.SliceExpr); ok {
		if name, ok := ast.Unparen(slice.X).(*ast.Ident); ok {
			return p.variable(p.info.Uses[name])
		}
	}
	return nil
}

// judgements returns the sites that use a verdict.
func (p *planner) judgements() map[ast.Expr]judgement {
	if len(p.all) == 0 {
		return nil
	}
	for _, v := range p.all {
		// It stays a part as long as neither is assigned again.
		if v.whole != nil && !v.barred && !v.whole.barred && !v.varies && !v.whole.varies {
			v.whole.reads += v.reads
		} else {
			v.whole = nil
		}
	}
	found := make(map[ast.Expr]judgement)
	for _, v := range p.all {
		for _, w := range v.writes {
			if w.value != nil && v.kept() {
				found[w.value] = judgement{verdict: v}
			}
		}
	}
	for name, v := range p.reads {
		if v.whole != nil && v.whole.kept() {
			found[name] = judgement{v.whole, true}
		} else if v.kept() {
			found[name] = judgement{v, v.writtenAt(name.Pos())}
		}
	}
	for slice, name := range p.parts {
		if j, ok := found[name]; ok {
			found[slice] = judgement{j.verdict, true}
		}
	}
	return found
}

func (v *verdict) kept() bool { return !v.barred && v.whole == nil && v.reads >= worthwhile }

// writtenAt reports whether pos lies in an assignment to the variable.
func (v *verdict) writtenAt(pos token.Pos) bool {
	i, _ := slices.BinarySearchFunc(v.writes, pos, func(w write, pos token.Pos) int { return int(w.by.End() - pos) })
	return i < len(v.writes) && v.writes[i].by.Pos() <= pos
}
