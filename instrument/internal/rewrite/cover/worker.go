package cover

import (
	"go/ast"
	"go/types"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/unit"
)

// A goroutine belongs to the test that has started it. But a worker may take jobs from a channel for one test
// after another. So a loop that starts by receiving a value tells the agent, which then credits the
// goroutine's statements to the test that has sent the value:
//
//	for job := range jobs {        for job := range jobs { receive();
//	for { job := <-jobs            for { job := <-jobs; receive();

// receiveCall returns the statement that tells the agent of a new job. sharedDecls declares its function.
func receiveCall(f *unit.File) string { return f.Pkg.Prefix + "_receive();" }

// followJobsInRange reports each job of a loop, if the loop ranges over a channel.
func followJobsInRange(f *unit.File, loop *ast.RangeStmt) {
	if typekind.Is[*types.Chan](f.Pkg.Info.TypeOf(loop.X)) {
		f.Insert(loop.Body.Lbrace+1, receiveCall(f))
	}
}

// followJobsInFor reports each job of a loop, if its first statement takes a job, or is a select that does.
func followJobsInFor(f *unit.File, loop *ast.ForStmt) {
	if len(loop.Body.List) == 0 {
		return
	}
	first := loop.Body.List[0]
	if takesJob(first) {
		f.Insert(first.End(), ";"+receiveCall(f))
	}
	if selectStmt, ok := first.(*ast.SelectStmt); ok {
		for _, clause := range selectStmt.Body.List {
			clause := clause.(*ast.CommClause)
			if takesJob(clause.Comm) {
				f.Insert(clause.Colon+1, receiveCall(f))
			}
		}
	}
}

// takesJob reports whether s receives a value and keeps it. A receive whose value is dropped is only a signal.
func takesJob(s ast.Stmt) bool {
	assignment, ok := s.(*ast.AssignStmt)
	return ok && syntax.IsReceive(ast.Unparen(assignment.Rhs[0]))
}
