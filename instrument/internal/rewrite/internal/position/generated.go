package position

import (
	"bytes"
	"go/ast"
	"go/token"
	"math"
	"regexp"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// coverCounter matches a statement that cmd/cover inserts. No line directive
// corrects the columns of the code that such a statement pushes to the right.
var coverCounter = regexp.MustCompile(`(_cover_atomic_\.\w+\(&)?goCover_[^;]*; ?`)

// traceBack finds a node of a generated file, whose text there is given, in the user's file.
// It returns that file, and the node's position and text in it.
//
// The line directives that cgo and cmd/cover add lead back to the user's file. But the user's
// own directives are copied too, and lead away from it, so their effect has to be undone.
func (f *File) traceBack(n ast.Node, text []byte) (*userFile, token.Position, []byte) {
	name, headerLines := f.directives.generatedFrom(f.mapper.WorkDir)
	user := f.mapper.userFile(name)
	frame := f.Frame(n.Pos())
	generatedLine := f.tokens.PositionFor(n.Pos(), false).Line

	start := f.tokens.Position(n.Pos())
	// The tools add a header, and otherwise move few lines.
	start.Line = user.physicalLine(frame, generatedLine-headerLines)

	columnIsUnknown := start.Line != frame.Line || start.Column == 0 || strings.HasSuffix(f.tokens.Name(), ".cover.go")
	if columnIsUnknown {
		before := f.src[f.tokens.Offset(f.tokens.LineStart(generatedLine)):f.tokens.Offset(n.Pos())]
		before = coverCounter.ReplaceAll(before, nil)
		text = coverCounter.ReplaceAll(text, nil)
		start.Column = user.findColumn(start.Line, before, text)
		return user, start, text
	}
	from, to := user.offset(start), user.offset(f.tokens.Position(n.End()))
	if 0 <= from && from < to {
		text = user.src[from:to]
	}
	return user, start, text
}

// physicalLine returns the line of the file that a stack shows at the position frame.
// If there are several such lines, it returns the nearest to the expected line.
func (u *userFile) physicalLine(frame site.Position, expected int) int {
	best, leastDistance := frame.Line, math.MaxInt
	for _, r := range u.relocations {
		line := r.Line + frame.Line - r.FrameLine
		distance := max(line-expected, expected-line)
		if r.FrameFile == frame.File && r.Line <= line && line < r.Line+r.Count && distance < leastDistance {
			best, leastDistance = line, distance
		}
	}
	return best
}

// findColumn returns the column at which text starts in a line of the file, or 1 if it is not there.
// The parameter before is the code that precedes the text on its line of the generated file.
func (u *userFile) findColumn(line int, before, text []byte) int {
	lineStart := u.offset(token.Position{Line: line, Column: 1})
	if lineStart < 0 {
		return 1
	}
	wholeLine, _, _ := bytes.Cut(u.src[lineStart:], []byte("\n"))
	text, _, _ = bytes.Cut(text, []byte("\n"))
	// cmd/cover only inserts code, so the text cannot be further right here than in the generated file.
	limit := min(len(wholeLine), len(before)+len(text)+1)
	return max(0, bytes.LastIndex(wholeLine[:limit], text)) + 1
}
