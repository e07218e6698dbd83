package source

// This file answers the questions about a Go file that lead from a sentinel to the lines at which it is born.
// A sentinel is an error in a package-level variable.

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// A Syntax is a parsed Go file.
type Syntax struct {
	tree *ast.File
	file *token.File
}

// Parse parses a Go file as it is on the disk.
func Parse(path string) (*Syntax, error) {
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return &Syntax{tree, fset.File(tree.Pos())}, nil
}

// A Variable is a package-level variable, with the physical line on which its initial value starts.
type Variable struct {
	Name string
	Line int
}

// Variables returns the package-level variables that have an initial value of their own, with no function literal in it.
func (s *Syntax) Variables() (variables []Variable) {
	ast.Inspect(s.tree, func(n ast.Node) bool {
		spec, ok := n.(*ast.ValueSpec)
		if !ok {
			_, isFunction := n.(*ast.FuncDecl)
			return !isFunction
		}
		for i, initial := range spec.Values {
			if len(spec.Values) == len(spec.Names) && !hasFunctionLiteral(initial) {
				variables = append(variables, Variable{spec.Names[i].Name, s.file.PositionFor(initial.Pos(), false).Line})
			}
		}
		return false
	})
	return variables
}

func hasFunctionLiteral(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if _, ok := n.(*ast.FuncLit); ok {
			return true
		}
	}
	return false
}

// OnlyMentions reports whether the error at a position is named there although nothing has failed. That is so in
// a row of a table, and anywhere in a test, where it is the expected error, unless the error is returned.
func (s *Syntax) OnlyMentions(line, column int) bool {
	if line > s.file.LineCount() {
		return false // The file has been edited.
	}
	pos := s.file.LineStart(line) + token.Pos(column-1)
	path, _ := astutil.PathEnclosingInterval(s.tree, pos, pos+1)
	for i, node := range path {
		switch node.(type) {
		case *ast.ReturnStmt:
			return false
		case ast.Stmt:
			return strings.HasSuffix(s.file.Name(), "_test.go") || slices.ContainsFunc(path[:i], isTable)
		}
	}
	return false
}

// isTable reports whether a node is the literal of a slice, an array or a map.
func isTable(node ast.Node) bool {
	if literal, ok := node.(*ast.CompositeLit); ok {
		switch literal.Type.(type) {
		case *ast.ArrayType, *ast.MapType:
			return true
		}
	}
	return false
}
