package operator

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// asks reports whether a call waits for a database, a web server or another peer.
func (c call) asks() bool {
	var last types.Type
	if n := c.signature.Params().Len(); c.signature.Variadic() && !c.Ellipsis.IsValid() {
		_, last = c.parameter(n - 1)
	}
	return c.query() >= 0 || isNamed(last, "google.golang.org/grpc.CallOption") || some(c.signature.Results(), isError) && some(c.signature.Results(), func(t types.Type) bool {
		return isNamed(t, "net/http.Response", "net.Conn", "database/sql.Rows", "database/sql.Result") || ofDatabase(t) && has(t, "Commit")
	})
}

func (f *file) backend(c call) {
	asks, results := c.asks(), c.signature.Results()
	if s := f.listed(c.CallExpr); asks && s != nil && f.runsFirst(c.CallExpr, s) {
		f.delay(site.BackendSlow, s)
	}
	reads := ofDatabase(c.receiver) && !c.named("Close", "Rollback")
	if !asks && !reads || results.Len() == 0 || !isError(results.At(results.Len()-1).Type()) {
		return
	}
	switch parent := f.parents[c.CallExpr].(type) {
	case *ast.AssignStmt:
		typed := parent.Tok == token.DEFINE // the values give the variables their types
		if f.text(parent.Lhs[len(parent.Lhs)-1]) != "_" {
			f.answer(site.BackendFails, c, typed)
		}
		if results.Len() > 1 && canBeNil(results.At(0).Type()) && f.text(parent.Lhs[0]) != "_" {
			f.answer(site.BackendNil, c, typed)
		}
	case *ast.ReturnStmt:
		if f.answer(site.BackendFails, c, false); results.Len() > 1 && canBeNil(results.At(0).Type()) {
			f.answer(site.BackendNil, c, false)
		}
	}
}

// runsFirst reports whether a node is reached whenever a statement is.
func (f *file) runsFirst(n ast.Node, s ast.Stmt) bool {
	for ; n != s; n = f.parents[n] {
		branch, _ := f.parents[n].(*ast.IfStmt)
		if is[*ast.CaseClause](n) || is[*ast.DeferStmt](n) || branch != nil && branch.Else == n {
			return false
		}
	}
	return true
}

// answer puts zeros in the place of a call, and for a failure an error.
func (f *file) answer(op site.Operator, c call, typed bool) {
	values := func(names Namer) string {
		var all []string
		for result := range c.signature.Results().Variables() {
			all = append(all, zero(result.Type(), typed, names))
		}
		if op == site.BackendFails {
			all[len(all)-1] = names.Error("back end failed")
		}
		return strings.Join(all, ", ")
	}
	names := f.importer(c.CallExpr)
	if fault := f.replace(op, c.CallExpr, values(names)); fault != nil {
		fault.Edits, fault.Planted = append(fault.Edits, names.edits...), values
	}
}

func zero(t types.Type, typed bool, names Namer) string {
	switch {
	case !canBeNil(t):
		return "*new(" + names.Type(t) + ")"
	case !typed:
		return "nil"
	case types.IsInterface(t):
		return names.Type(t) + "(nil)"
	}
	return "(" + names.Type(t) + ")(nil)"
}

// delay makes a statement start a second late.
func (f *file) delay(op site.Operator, s ast.Stmt) {
	names := f.importer(&ast.EmptyStmt{Semicolon: s.Pos(), Implicit: true})
	time := names.name("time", "time")
	fault := f.edit(op, s, s.Pos(), s.Pos(), f.before(s, time+".Sleep("+time+".Second)").Text)
	fault.Edits, fault.Waits = append(fault.Edits, names.edits...), true
}

// ending returns the operator that drops a call, if that closes or commits something.
func (f *file) ending(e *ast.CallExpr) site.Operator {
	switch c := f.describe(e); {
	case c.receiver == nil:
	case c.name == "Commit" && has(c.receiver, "Rollback"):
		return site.CommitDropped
	case c.name == "Close" && c.signature.Params().Len() == 0:
		return site.CloseDropped
	}
	return ""
}

// dropEnding is for a call whose error is used.
func (f *file) dropEnding(c call) {
	results, parent := c.signature.Results(), f.parents[c.CallExpr]
	assignment, _ := parent.(*ast.AssignStmt)
	if op := f.ending(c.CallExpr); op != "" && results.Len() == 1 && isError(results.At(0).Type()) && !f.isStatement(c.CallExpr) && (assignment == nil || f.text(assignment.Lhs[0]) != "_") {
		f.replace(op, c.CallExpr, choose(is[*ast.ReturnStmt](parent), "nil", "error(nil)"))
	}
}

// removalOperator says what is lost with a statement.
func (f *file) removalOperator(s ast.Stmt) site.Operator {
	var e ast.Expr
	switch s := s.(type) {
	case *ast.ExprStmt:
		e = s.X
	case *ast.DeferStmt:
		e = s.Call
	case *ast.AssignStmt:
		if f.text(s.Lhs[0]) == "_" {
			e = s.Rhs[0]
		}
	}
	for call, ok := e.(*ast.CallExpr); ok; call, ok = e.(*ast.CallExpr) {
		if _, registers := f.routeOf(f.describe(call)); registers {
			return site.RouteDropped
		} else if op := f.ending(call); op != "" {
			return op
		} else if method, ok := call.Fun.(*ast.SelectorExpr); ok {
			e = method.X
		} else {
			break
		}
	}
	return site.StatementRemoved
}
