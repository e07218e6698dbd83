package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/operator"
)

// A host is the smallest piece of code that can stand beside edited copies of itself, with a switch
// between them. Each is evaluated in full at one time, or is a constant. So the original keeps its
// order of evaluation, and a copy does just what the edited source would.
//
//	f("a")              f(Pick[string](7, "b", "a"))
//	if a < b {          if Mutant == 7 && (a <= b) || Mutant != 7 && (a < b) {
//	n += 2              if Mutant == 7 { n -= 2 } else { n += 2 }
//	x := a + b          var t0 int; if Mutant == 7 { t0 = a - b } else { t0 = a + b }; x := t0
//	if x := a + b; c {  { var t0 int; if Mutant == 7 { t0 = a - b } else { t0 = a + b }; if x := t0; c {
type host struct {
	form     form
	from, to token.Pos
	// For a statement or values: what comes before them in this statement moves behind the switch.
	within ast.Stmt
	types  []types.Type // of the constant, or of each value; nil for one that is dropped

	mutants []*planting
}

type form int

const (
	constantForm form = iota
	conditionForm
	statementForm
	valuesForm
	waitForm
)

func (h *host) Pos() token.Pos { return h.from }
func (h *host) End() token.Pos { return h.to }

func newHost(form form, n ast.Node, types ...types.Type) *host {
	return &host{form: form, from: n.Pos(), to: n.End(), types: types}
}

// hostOf returns that of a fault, or nil.
func (f *file) hostOf(fault *operator.Fault) *host {
	path := fault.Path
	if fault.Waits {
		return newHost(waitForm, path[0])
	}
	if n := slices.IndexFunc(path, func(n ast.Node) bool { e, _ := n.(ast.Expr); return f.info.Types[e].Value == nil }); n > 0 && !fault.Retypes {
		return newHost(constantForm, path[n-1], types.Default(f.info.TypeOf(path[n-1].(ast.Expr))))
	}
	at := slices.IndexFunc(path, func(n ast.Node) bool { _, ok := n.(ast.Stmt); return ok })
	if at < 0 {
		return nil
	}
	s, around := path[at].(ast.Stmt), path[at+1:]
	var part ast.Node // of s, that holds the fault
	if at > 0 {
		part = path[at-1]
	}
	if condition := conditionOf(s, part, around); condition != nil {
		return newHost(conditionForm, condition)
	}
	h := f.hostIn(s, part, around[0])
	if h == nil {
		return nil
	}
	switch parent := around[0].(type) {
	case *ast.IfStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.ForStmt:
		if init := initOf(parent); init != nil && init != s {
			return nil // s may use its variables, and so cannot move ahead of it
		}
		s, around = parent.(ast.Stmt), around[1:]
	case *ast.CommClause:
		if parent.Comm == s {
			return nil
		}
	}
	if label, ok := around[0].(*ast.LabeledStmt); ok && f.labelsLoop(label) {
		return nil // braces would come between the two
	}
	h.within = s
	return h
}

// conditionOf returns part, if that is a condition of s.
func conditionOf(s ast.Stmt, part ast.Node, around []ast.Node) ast.Node {
	switch s.(type) {
	case *ast.IfStmt, *ast.ForStmt:
		return part
	case *ast.CaseClause:
		if choice, ok := around[1].(*ast.SwitchStmt); ok && choice.Tag == nil {
			return part
		}
	}
	return nil
}

func initOf(s ast.Node) ast.Stmt {
	switch s := s.(type) {
	case *ast.IfStmt:
		return s.Init
	case *ast.SwitchStmt:
		return s.Init
	case *ast.TypeSwitchStmt:
		return s.Init
	case *ast.ForStmt:
		return s.Init
	}
	return nil
}

// hostIn returns the values that s takes, or else all of s, or nil.
func (f *file) hostIn(s ast.Stmt, part, parent ast.Node) *host {
	operand := func(e ast.Expr) *host { return newHost(valuesForm, e, types.Default(f.info.TypeOf(e))) }
	if choice, ok := parent.(*ast.TypeSwitchStmt); ok && choice.Assign == s {
		return operand(part.(*ast.TypeAssertExpr).X)
	}
	switch s := s.(type) {
	case *ast.CaseClause:
		return nil
	case *ast.SwitchStmt:
		if s.Init != nil {
			return nil
		}
		return operand(s.Tag)
	case *ast.RangeStmt:
		if part != s.X || s.Value == nil && isArray(f.info.TypeOf(s.X)) { // which Go may not evaluate
			return nil
		}
		return operand(s.X)
	case *ast.DeclStmt:
		decl := s.Decl.(*ast.GenDecl)
		if decl.Lparen.IsValid() {
			return nil
		}
		spec := decl.Specs[0].(*ast.ValueSpec)
		return valuesFor(f.info, spec.Names, spec.Values)
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE {
			return valuesFor(f.info, s.Lhs, s.Rhs)
		}
	}
	return newHost(statementForm, s)
}

// isArray reports whether t is one, or points to one.
func isArray(t types.Type) bool {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	_, ok := t.Underlying().(*types.Array)
	return ok
}

func valuesFor[E ast.Expr](info *types.Info, names []E, values []ast.Expr) *host {
	h := newHost(valuesForm, stretch{values[0].Pos(), values[len(values)-1].End()}, make([]types.Type, len(names))...)
	for i, name := range names {
		if !isBlank(name) {
			h.types[i] = info.TypeOf(name)
		}
	}
	return h
}

// plant adds the splices of a host, for the mutants that are left.
func (p *planter) plant(h *host) {
	live := slices.DeleteFunc(slices.Clone(h.mutants), func(m *planting) bool { return m.Unplanted != "" })
	if len(live) == 0 {
		return
	}
	each := func(format string) string {
		var code strings.Builder
		for _, m := range live {
			fmt.Fprintf(&code, p.blame(format, m), p.runtime(), "0x"+m.ID, p.copy(h, m))
		}
		return code.String()
	}
	switch resume := p.directive(h.from); h.form {
	case waitForm:
		for _, m := range live {
			p.insertAt(h.from, fmt.Sprintf("%s.Wait(0x%s);", p.runtime(), m.ID))
		}
	case constantForm:
		p.splice(h, siteLayer, each("%s.Pick["+verbatim(p.Type(h.types[0]))+"](%s, %s, ")+resume, strings.Repeat(")", len(live)))
	case conditionForm:
		p.splice(h, conditionLayer, each("%s.Active == %s && (%s) || %[1]s.Active != %[2]s && (")+resume, strings.Repeat(")", len(live)))
	default:
		declared, targets, values := p.temporaries(h)
		opening := p.blame(declared, live...) + each("if %s.Active == %s { "+targets+"%s } else ") + "{ " + targets + resume
		closing := " }"
		if head := p.between(h.within.Pos(), h.from); head != "" {
			p.drop(stretch{h.within.Pos(), h.from})
			closing += "; " + p.directive(h.within.Pos()) + head + values + p.directive(h.to)
		}
		if h.within.End() > h.to { // it is in a header
			p.splice(h.within, statementLayer, "{", "}")
		}
		p.splice(h, statementLayer, opening, closing)
	}
}

// verbatim makes a text a part of a format.
func verbatim(text string) string { return strings.ReplaceAll(text, "%", "%%") }

// temporaries returns the declarations of the variables that take the values of a host, how to assign to them, and how to read them.
func (p *planter) temporaries(h *host) (declared, targets, values string) {
	var written, read []string
	for i, t := range h.types {
		name := fmt.Sprintf("%s_%d_%d", p.agent, p.tokens.Offset(h.from), i)
		if t == nil {
			written, read = append(written, "_"), append(read, "0")
			continue
		}
		declared += "var " + name + " " + p.Type(t) + "; "
		written, read = append(written, name), append(read, name)
	}
	if len(written) == 0 {
		return "", "", ""
	}
	return declared, strings.Join(written, ", ") + " = ", " " + strings.Join(read, ", ")
}

// copy returns the text of a host with one fault.
func (p *planter) copy(h *host, m *planting) string {
	e := m.Edits[0]
	if m.fault.Planted != nil {
		e.Text = m.fault.Planted(p)
	}
	return p.directive(h.from) + string(p.src[p.tokens.Offset(h.from):e.Start]) + e.Text + string(p.src[e.End:p.tokens.Offset(h.to)])
}

func (f *file) between(from, to token.Pos) string {
	return string(f.src[f.tokens.Offset(from):f.tokens.Offset(to)])
}

// directive returns a comment that gives the code after it a position.
func (f *file) directive(at token.Pos) string {
	position := f.tokens.Position(at)
	return fmt.Sprintf("/*line :%d:%d*/", position.Line, max(position.Column, 1))
}
