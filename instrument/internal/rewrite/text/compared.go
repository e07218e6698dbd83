package text

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/syntax"
	"github.com/rtsearch/rtsearch/instrument/internal/rewrite/internal/typekind"
)

// findCompared returns the expressions of a file whose values are only compared, looked up or searched
// for. The text of such an expression goes no further, so it cannot be the source of what a program shows.
func findCompared(info syntax.Info, file *ast.File) map[ast.Expr]bool {
	compared := make(map[ast.Expr]bool)
	assigned := make(map[ast.Expr]bool) // the walk meets a statement before the statement's targets
	for n := range ast.Preorder(file) {
		for _, target := range assignedBy(n) {
			assigned[ast.Unparen(target)] = true
		}
		if e, ok := n.(ast.Expr); ok && assigned[e] {
			continue // m[key] = v stores the key
		}
		for _, e := range comparedBy(info, n) {
			// The operand of a conversion, as in []byte("x"), goes no further than the conversion does.
			for ; e != nil; e = info.ConversionOperand(e) {
				compared[ast.Unparen(e)] = true
			}
		}
	}
	return compared
}

// assignedBy returns the targets of n, if n is a statement that has any. A target may be nil.
func assignedBy(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return []ast.Expr{n.Key, n.Value}
	}
	return nil
}

// comparedBy returns the operands that n only compares. An operand may be nil.
func comparedBy(info syntax.Info, n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.BinaryExpr:
		switch n.Op {
		case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
			return []ast.Expr{n.X, n.Y}
		}
	case *ast.SwitchStmt:
		return []ast.Expr{n.Tag}
	case *ast.CaseClause:
		return n.List
	case *ast.IndexExpr:
		if typekind.Is[*types.Map](info.TypeOf(n.X)) {
			return []ast.Expr{n.Index}
		}
	case *ast.CallExpr:
		return comparedArguments(info, n)
	}
	return nil
}

// comparedArguments returns the arguments of a call that no result of the call is made from.
func comparedArguments(info syntax.Info, call *ast.CallExpr) []ast.Expr {
	if len(call.Args) < 2 {
		return nil
	}
	if info.Builtin(call) == "delete" {
		return call.Args[1:]
	}
	callee := info.StaticCallee(call)
	if callee == nil || callee.Pkg() == nil || callee.Pkg().Path() != "strings" && callee.Pkg().Path() != "bytes" {
		return nil
	}
	switch callee.Name() {
	case "Compare", "Contains", "ContainsAny", "ContainsFunc", "ContainsRune", "Count", "Equal", "EqualFold",
		"HasPrefix", "HasSuffix", "Index", "IndexAny", "IndexByte", "IndexFunc", "IndexRune",
		"LastIndex", "LastIndexAny", "LastIndexByte", "LastIndexFunc":
		return call.Args
	case "Cut", "CutPrefix", "CutSuffix", "Replace", "ReplaceAll",
		"Split", "SplitAfter", "SplitAfterN", "SplitAfterSeq", "SplitN", "SplitSeq",
		"Trim", "TrimLeft", "TrimPrefix", "TrimRight", "TrimSuffix":
		return call.Args[1:2]
	}
	return nil
}
