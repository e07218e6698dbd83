package rewrite

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"iter"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A positions tells where the compiler takes the code of a file to be, given its line directives.
type positions struct {
	tokens     *token.File
	directives []directive // those that name a file, in order
}

type directive struct {
	end  token.Pos
	name string // as it is spelled, which go/token does not keep
}

var directiveSyntax = regexp.MustCompile(`(?s)^(?://line (.*?):\d+(:\d+)?\r?|/\*line (.*?):\d+(:\d+)?\*/)$`)

func newPositions(tokens *token.File, tree *ast.File) positions {
	p := positions{tokens: tokens}
	for _, group := range tree.Comments {
		for _, c := range group.List {
			parts := directiveSyntax.FindStringSubmatch(c.Text)
			if parts == nil || c.Text[1] == '/' && tokens.PositionFor(c.Slash, false).Column != 1 {
				continue
			}
			// With no name, a directive that has a column keeps the file, and one that has none loses it.
			if name, column := parts[1]+parts[3], parts[2]+parts[4]; name != "" || column == "" {
				p.directives = append(p.directives, directive{c.End(), cmp.Or(name, "??")})
			}
		}
	}
	return p
}

// compiled returns the file and the line that the compiler gives to pos, before it applies -trimpath.
func (p positions) compiled(pos token.Pos) site.Position {
	at := site.Position{File: p.tokens.Name(), Line: p.tokens.Position(pos).Line}
	after, _ := slices.BinarySearchFunc(p.directives, pos+1, func(d directive, pos token.Pos) int { return cmp.Compare(d.end, pos) })
	if after > 0 {
		at.File = p.directives[after-1].name
	}
	return at
}

// userFile returns the name of the user's file from which cgo or cover has generated
// a file in workDir, and how many lines the tool has put before the user's first one.
func (p positions) userFile(workDir string) (name string, header int) {
	for _, d := range p.directives {
		if filepath.Dir(d.name) != workDir { // cgo may have worked on the output of cover
			return d.name, p.tokens.PositionFor(d.end, false).Line
		}
	}
	return p.tokens.Name(), 0
}

// relocations returns where a stack shows the lines of a user's file, or nothing if it shows them where
// they are. The file lies at path, and the compiler knows it by name.
func (p *pkg) relocations(path, name string, src []byte) (runs []site.Relocation) {
	if p.frameFile(name) == path && !bytes.Contains(src, []byte("//line ")) && !bytes.Contains(src, []byte("/*line ")) {
		return nil
	}
	fset := token.NewFileSet()
	tree, err := parser.ParseFile(fset, name, src, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	lines := newPositions(fset.File(tree.FileStart), tree)
	moved := false
	for function, pos := range codePositions(tree) {
		line, at := lines.tokens.PositionFor(pos, false).Line, lines.compiled(pos)
		next := site.Relocation{File: path, Line: line, Count: 1, Function: function, FrameFile: p.frameFile(at.File), FrameLine: at.Line}
		moved = moved || next.FrameFile != path || next.FrameLine != line
		if n := len(runs) - 1; n >= 0 && runs[n].Function == function && runs[n].FrameFile == next.FrameFile && runs[n].FrameLine-runs[n].Line == at.Line-line {
			runs[n].Count = line - runs[n].Line + 1
		} else {
			runs = append(runs, next)
		}
	}
	if !moved {
		return nil
	}
	return runs
}

// codePositions yields, in order, a position on each line that can have code, and the name of its declaration.
func codePositions(tree *ast.File) iter.Seq2[string, token.Pos] {
	return func(yield func(string, token.Pos) bool) {
		for _, decl := range tree.Decls {
			function := "init"
			if decl, ok := decl.(*ast.FuncDecl); ok {
				function = decl.Name.Name
			}
			var all []token.Pos
			ast.Inspect(decl, func(n ast.Node) bool {
				if _, comment := n.(*ast.CommentGroup); n == nil || comment {
					return false
				}
				all = append(all, n.Pos(), n.End()-1)
				return true
			})
			slices.Sort(all)
			for _, pos := range slices.Compact(all) {
				if !yield(function, pos) {
					return
				}
			}
		}
	}
}

// frameFile returns the name that a stack has for a file that the compiler knows by name.
func (p *pkg) frameFile(name string) string {
	if p.FrameFile == nil {
		return name
	}
	return p.FrameFile(name)
}
