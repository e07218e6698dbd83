// This file finds the lines at which a sentinel is born. A sentinel is an error in a package-level variable.

package session

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// sentinelMention returns a pattern for the name of the package-level variable that a line initialises, or nil
// if the line initialises none. Such an error is born where it is returned, and not where it is declared.
func sentinelMention(at api.Line) *regexp.Regexp {
	tree, lineOf, err := parseFile(at.File)
	if err != nil {
		return nil
	}
	var names []string
	ast.Inspect(tree, func(n ast.Node) bool {
		spec, ok := n.(*ast.ValueSpec)
		if !ok {
			_, isFunction := n.(*ast.FuncDecl)
			return !isFunction
		}
		for i, initial := range spec.Values {
			if lineOf(initial.Pos()) == at.Line && !hasFunctionLiteral(initial) && len(spec.Values) == len(spec.Names) {
				names = append(names, spec.Names[i].Name)
			}
		}
		return false
	})
	if len(names) == 0 {
		return nil
	}
	return regexp.MustCompile(`(^|[^\pL\pN_])(` + strings.Join(names, "|") + `)($|[^\pL\pN_])`)
}

func hasFunctionLiteral(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if _, ok := n.(*ast.FuncLit); ok {
			return true
		}
	}
	return false
}

// onlyMentions reports whether an error site names a sentinel although nothing has failed. That is so in
// a row of a table, and anywhere in a test, where it is the expected error, unless the site is returned.
func onlyMentions(at *site.Site) bool {
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, at.File, nil, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	file := fset.File(tree.Pos())
	if at.Line > file.LineCount() {
		return false // The file has been edited.
	}
	pos := file.LineStart(at.Line) + token.Pos(at.Column-1)
	path, _ := astutil.PathEnclosingInterval(tree, pos, pos+1)
	for _, node := range path {
		switch node.(type) {
		case *ast.ReturnStmt:
			return false
		case ast.Stmt:
			return strings.HasSuffix(at.File, "_test.go") || isTable(path[:slices.Index(path, node)])
		}
	}
	return false
}

// isTable reports whether one of some nodes is the literal of a slice, an array or a map.
func isTable(nodes []ast.Node) bool {
	for _, node := range nodes {
		if literal, ok := node.(*ast.CompositeLit); ok {
			switch literal.Type.(type) {
			case *ast.ArrayType, *ast.MapType:
				return true
			}
		}
	}
	return false
}
