package unit

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// AddCall records a call in the site table, so that what a hook sees
// can be credited to the call. It returns the call's index in the table.
func (f *File) AddCall(e *ast.CallExpr) int {
	frame := f.Positions.Frame(e.Lparen)
	call := site.Call{Site: f.Positions.Describe(e), FrameFile: frame.File, FrameLine: frame.Line}
	call.LikePrintf = f.isLikePrintf(e)
	call.ShowsOperands = f.showsOperands(e)
	if callee := f.Pkg.Info.Callee(e); callee != nil {
		call.Name = callee.Name()
		call.Backend = backendOf(callee)
	}
	table := f.Pkg.Table
	table.Calls = append(table.Calls, call)
	return len(table.Calls) - 1
}

// fileFunctions names the functions of package os that use the file system.
var fileFunctions = []string{
	"Open", "OpenFile", "Create", "CreateTemp", "ReadFile", "WriteFile",
	"ReadDir", "Stat", "Mkdir", "MkdirAll", "Remove", "Rename",
}

// backendOf returns the kind of system outside the program that fn is known to use, or zero.
func backendOf(fn *types.Func) rt.Backend {
	if fn.Pkg() == nil {
		return 0
	}
	path := fn.Pkg().Path()
	isSQL := path == "database/sql" || strings.HasPrefix(path, "github.com/jackc/pgx/")
	isMethod := fn.Signature().Recv() != nil
	named := func(names ...string) bool { return slices.Contains(names, strings.TrimSuffix(fn.Name(), "Context")) }
	switch {
	case isSQL && named("Query", "QueryRow", "Exec", "Begin", "BeginTx", "Commit"):
		return rt.Database
	case path == "net/http" && named("Get", "Head", "Post", "PostForm", "Do") && !strings.Contains(fn.FullName(), "Header"):
		return rt.Web
	case path == "net" && named("Dial", "DialTimeout"):
		return rt.Network
	case path == "os" && !isMethod && named(fileFunctions...):
		return rt.FileSystem
	}
	return 0
}
