package position

import (
	"cmp"
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// lineDirectives applies the line directives of a file as the compiler does. Package go/token
// gets the line numbers right, but it cleans file names and makes them absolute.
type lineDirectives struct {
	tokens *token.File
	list   []lineDirective // only the directives that change the file name, in the order of the source
}

// A lineDirective gives a file name to the code that follows it.
type lineDirective struct {
	end  token.Pos
	name string // as the directive spells it
}

// directiveSyntax captures the file name and the optional column, once for each form of comment.
var directiveSyntax = regexp.MustCompile(`(?s)^(?://line (.*?):\d+(:\d+)?\r?|/\*line (.*?):\d+(:\d+)?\*/)$`)

func findLineDirectives(tokens *token.File, tree *ast.File) lineDirectives {
	directives := lineDirectives{tokens: tokens}
	for _, group := range tree.Comments {
		for _, c := range group.List {
			parts := directiveSyntax.FindStringSubmatch(c.Text)
			if parts == nil {
				continue
			}
			if c.Text[1] == '/' && tokens.PositionFor(c.Slash, false).Column != 1 {
				continue // a //line comment counts only at the start of a line
			}
			// A directive with no name keeps the current name if it has a column, and clears the name otherwise.
			name, column := parts[1]+parts[3], parts[2]+parts[4]
			if name != "" || column == "" {
				directives.list = append(directives.list, lineDirective{c.End(), cmp.Or(name, "??")})
			}
		}
	}
	return directives
}

// position returns the file and line that the compiler gives to pos, before it applies -trimpath.
func (d lineDirectives) position(pos token.Pos) site.Position {
	at := site.Position{File: d.tokens.Name(), Line: d.tokens.Position(pos).Line}
	next, _ := slices.BinarySearchFunc(d.list, pos+1, func(directive lineDirective, pos token.Pos) int {
		return cmp.Compare(directive.end, pos)
	})
	if next > 0 {
		at.File = d.list[next-1].name
	}
	return at
}

// generatedFrom returns the name of the user's file from which cgo or cmd/cover has generated
// this file in workDir, and how many lines the tool has put before the user's first line.
func (d lineDirectives) generatedFrom(workDir string) (name string, headerLines int) {
	for _, directive := range d.list {
		if filepath.Dir(directive.name) != workDir { // cgo may have worked on the output of cmd/cover
			return directive.name, d.tokens.PositionFor(directive.end, false).Line
		}
	}
	return d.tokens.Name(), 0
}
