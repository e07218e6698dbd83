package operator

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// waitsForBackend reports whether a call waits for a database, a web server or another peer on the network.
func (c call) waitsForBackend() bool {
	if c.sqlIndex() >= 0 || c.takesGRPCOptions() {
		return true
	}
	results := c.signature.Results()
	return anyType(results, isError) && anyType(results, isBackendResult)
}

// takesGRPCOptions reports whether the callee's last parameter is ...grpc.CallOption, as in each method of a gRPC
// client. A call that passes on a slice, as in f(opts...), does not count.
func (c call) takesGRPCOptions() bool {
	if !c.signature.Variadic() || c.Ellipsis.IsValid() {
		return false
	}
	_, element := c.parameter(c.signature.Params().Len() - 1)
	return isNamed(element, "google.golang.org/grpc.CallOption")
}

// isBackendResult reports whether t is a response, a connection, the result of an SQL command, or a transaction.
func isBackendResult(t types.Type) bool {
	if isNamed(t, "net/http.Response", "net.Conn", "database/sql.Rows", "database/sql.Result") {
		return true
	}
	return isDatabaseType(t) && hasMembers(t, "Commit")
}

// visitBackendCall adds the faults in which a back end is slow, fails, or returns nil without an error.
func (f *file) visitBackendCall(c call) {
	waits := c.waitsForBackend()
	statement := f.enclosingStatement(c.CallExpr)
	if waits && statement != nil && f.runsAtStart(c.CallExpr, statement) {
		f.delay(site.BackendSlow, statement)
	}

	usesDatabase := isDatabaseType(c.receiver) && !c.hasName("Close", "Rollback") // for example Scan or Commit
	if !waits && !usesDatabase {
		return
	}
	results := c.signature.Results()
	if !endsWithError(results) {
		return
	}
	canReturnNil := results.Len() > 1 && canBeNil(results.At(0).Type())
	switch parent := f.parents[c.CallExpr].(type) {
	case *ast.AssignStmt:
		typed := parent.Tok == token.DEFINE // a bare nil cannot declare a variable
		if !f.isBlank(parent.Lhs[len(parent.Lhs)-1]) {
			f.skipBackendCall(site.BackendFails, c, typed)
		}
		if canReturnNil && !f.isBlank(parent.Lhs[0]) {
			f.skipBackendCall(site.BackendNil, c, typed)
		}
	case *ast.ReturnStmt:
		f.skipBackendCall(site.BackendFails, c, false)
		if canReturnNil {
			f.skipBackendCall(site.BackendNil, c, false)
		}
	}
}

// runsAtStart reports whether a delay before statement s can stand for a delay of node n within s.
// It cannot if n is deferred, or in a case or an else branch.
func (f *file) runsAtStart(n ast.Node, s ast.Stmt) bool {
	for ; n != s; n = f.parents[n] {
		parent, inIf := f.parents[n].(*ast.IfStmt)
		isElse := inIf && parent.Else == n
		if isElse || is[*ast.CaseClause](n) || is[*ast.DeferStmt](n) {
			return false
		}
	}
	return true
}

// skipBackendCall adds a fault that replaces a call by the zero values of its results.
// For [site.BackendFails], the last value is an error instead. If typed is true, each nil is converted to its type.
func (f *file) skipBackendCall(op site.Operator, c call, typed bool) {
	values := func(names Namer) string {
		var all []string
		for result := range c.signature.Results().Variables() {
			all = append(all, zeroValue(result.Type(), typed, names))
		}
		if op == site.BackendFails {
			all[len(all)-1] = names.Error("back end failed")
		}
		return strings.Join(all, ", ")
	}
	names := f.newImporter(c.CallExpr)
	fault := f.addReplacement(op, c.CallExpr, values(names))
	if fault != nil {
		fault.Edits = append(fault.Edits, names.edits...)
		fault.Planted = values
	}
}

// zeroValue returns an expression for the zero value of t. If typed is false, that may be a bare nil.
func zeroValue(t types.Type, typed bool, names Namer) string {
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

// delay adds a fault that makes a statement start a second late.
func (f *file) delay(op site.Operator, s ast.Stmt) {
	names := f.newImporter(&ast.EmptyStmt{Semicolon: s.Pos(), Implicit: true})
	time := names.packageName("time", "time")
	sleep := f.insertBefore(s, time+".Sleep("+time+".Second)")
	fault := f.addFault(op, s, s.Pos(), s.Pos(), sleep.Text)
	fault.Edits = append(fault.Edits, names.edits...)
	fault.Waits = true
}

// closeOrCommitOperator returns the operator that drops a call of a Close or Commit method, or "" for any other call.
func (f *file) closeOrCommitOperator(e *ast.CallExpr) site.Operator {
	c := f.resolveCall(e)
	switch {
	case c.receiver == nil:
		return ""
	case c.name == "Commit" && hasMembers(c.receiver, "Rollback"):
		return site.CommitDropped
	case c.name == "Close" && c.signature.Params().Len() == 0:
		return site.CloseDropped
	}
	return ""
}

// dropCloseOrCommit adds a fault that replaces a call of Close or Commit by a nil error.
// It handles only calls whose error is used; [file.removeStatement] drops the others.
func (f *file) dropCloseOrCommit(c call) {
	op := f.closeOrCommitOperator(c.CallExpr)
	if op == "" {
		return
	}
	results := c.signature.Results()
	returnsOnlyError := results.Len() == 1 && endsWithError(results)
	if !returnsOnlyError || f.isStatement(c.CallExpr) {
		return
	}
	parent := f.parents[c.CallExpr]
	if assignment, ok := parent.(*ast.AssignStmt); ok && f.isBlank(assignment.Lhs[0]) {
		return
	}
	// Outside a return statement, the nil may need a type, as in "err := tx.Commit()".
	f.addReplacement(op, c.CallExpr, ifElse(is[*ast.ReturnStmt](parent), "nil", "error(nil)"))
}

// removalOperator returns the operator under which the removal of a statement is reported. That is a specific
// operator if the statement's chain of calls registers a route, closes or commits, and else [site.StatementRemoved].
func (f *file) removalOperator(s ast.Stmt) site.Operator {
	var e ast.Expr
	switch s := s.(type) {
	case *ast.ExprStmt:
		e = s.X
	case *ast.DeferStmt:
		e = s.Call
	case *ast.AssignStmt:
		if f.isBlank(s.Lhs[0]) {
			e = s.Rhs[0]
		}
	}
	// Follow a chain such as r.Handle(p, h).Methods("GET") from its last call to its first.
	for {
		call, ok := e.(*ast.CallExpr)
		if !ok {
			break
		}
		if _, registers := f.routeOf(f.resolveCall(call)); registers {
			return site.RouteDropped
		}
		if op := f.closeOrCommitOperator(call); op != "" {
			return op
		}
		method, ok := call.Fun.(*ast.SelectorExpr)
		if !ok {
			break
		}
		e = method.X
	}
	return site.StatementRemoved
}
