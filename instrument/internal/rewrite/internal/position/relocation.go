package position

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// relocations returns where a stack shows each run of lines in one of the user's files, or nil if
// a stack shows every line where it is. The file is at path on disk, and the compiler knows it by name.
func (m *Mapper) relocations(path, name string, src []byte) []site.Relocation {
	mayHaveDirectives := bytes.Contains(src, []byte("//line ")) || bytes.Contains(src, []byte("/*line "))
	if m.frameFile(name) == path && !mayHaveDirectives {
		return nil
	}
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	tokens := fset.File(tree.FileStart)
	directives := findLineDirectives(tokens, tree)

	var runs []site.Relocation
	moved := false
	for _, decl := range tree.Decls {
		function := "init" // which runs the initialisers of variables
		if decl, ok := decl.(*ast.FuncDecl); ok {
			function = decl.Name.Name
		}
		for _, pos := range codePositions(decl) {
			line := tokens.PositionFor(pos, false).Line
			frame := directives.position(pos)
			next := site.Relocation{
				File: path, Line: line, Count: 1, Function: function,
				FrameFile: m.frameFile(frame.File), FrameLine: frame.Line,
			}
			moved = moved || next.FrameFile != path || next.FrameLine != line
			if last := len(runs) - 1; last >= 0 && continues(runs[last], next) {
				runs[last].Count = line - runs[last].Line + 1
			} else {
				runs = append(runs, next)
			}
		}
	}
	if !moved {
		return nil
	}
	return runs
}

// continues reports whether next is in the same function as run, and is moved in the same way.
func continues(run, next site.Relocation) bool {
	return run.Function == next.Function && run.FrameFile == next.FrameFile && run.FrameLine-run.Line == next.FrameLine-next.Line
}

// codePositions returns, in order, at least one position on each line of decl that can have code.
func codePositions(decl ast.Decl) []token.Pos {
	var positions []token.Pos
	ast.Inspect(decl, func(n ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); n == nil || isComment {
			return false
		}
		positions = append(positions, n.Pos(), n.End()-1)
		return true
	})
	slices.Sort(positions)
	return slices.Compact(positions)
}
