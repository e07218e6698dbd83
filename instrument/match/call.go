package match

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// Call returns the place of the call that a frame makes to the function callee, or the frame's whole line if the
// table has no call there. The frame must be as the program shows it, and must not have been through [Locate].
func Call(table *site.Table, frame Frame, callee string) site.Site {
	return findCall(table, frame, callClues{compiled: []site.Position{frame.position()}, callee: callee}).Site
}

// callClues holds what is known of the call that a frame is making. A stack has no columns, and a line may have
// several calls.
type callClues struct {
	compiled []site.Position // the positions at which the program may show the frame
	callee   string          // the function of the next frame inwards
	previous *site.Site      // the site of the previous match, which may be an argument of the call; or nil
	value    string          // the value that a hook has seen during the call
}

// findCall returns the likeliest call at a frame's line, or a call that spans the whole line if the table has none there.
func findCall(table *site.Table, frame Frame, clues callClues) *site.Call {
	var calls []*site.Call
	var lines []site.Position // the physical lines that the frame may be at; nil if no directive has moved it
	for _, at := range clues.compiled {
		calls = append(calls, table.Calls(at.File, at.Line)...)
		lines = append(lines, table.Physical(frame.Function, at)...)
	}
	if len(calls) == 0 {
		return &site.Call{Site: wholeLine(frame)}
	}
	// Of equally likely calls, MaxFunc returns the first.
	return slices.MaxFunc(calls, func(a, b *site.Call) int {
		return slices.Compare(clues.scores(a, lines), clues.scores(b, lines))
	})
}

// scores says how well a call fits each clue, the strongest clue first. The frame is at
// one of the physical lines.
func (c callClues) scores(call *site.Call, lines []site.Position) []int {
	var onLine, holdsPrevious, literalBytes int
	if slices.ContainsFunc(lines, func(line site.Position) bool { return spansLine(call, line) }) {
		onLine = 1
	}
	if c.previous != nil && call.Contains(c.previous) {
		holdsPrevious = 1
	}
	if len(lines) > 1 {
		literalBytes = countLiteralBytes(call.Expr, c.value)
	}
	return []int{onLine, nameScore(call, c.callee), holdsPrevious, literalBytes}
}

// spansLine reports whether any part of a call is on a physical line.
func spansLine(call *site.Call, line site.Position) bool {
	return call.File == line.File && call.Line <= line.Line && line.Line <= call.EndLine
}

// nameScore returns 2 if a call names the function callee, 1 if it
// calls a function value, which may be any function, and 0 if it names another function.
func nameScore(call *site.Call, callee string) int {
	switch {
	case call.Name == "":
		return 1
	case strings.HasSuffix(strings.TrimSuffix(callee, "[...]"), "."+call.Name):
		return 2
	}
	return 0
}

// countLiteralBytes returns the total length of the string literals in the source expr that
// occur in value. It takes each literal only up to its first formatting verb or escape.
func countLiteralBytes(expr, value string) int {
	total := 0
	pieces := strings.Split(strings.ReplaceAll(expr, "`", `"`), `"`)
	for i := 1; i < len(pieces); i += 2 { // every second piece is between quotes
		literal := pieces[i]
		if end := strings.IndexAny(literal, `%\`); end >= 0 {
			literal = literal[:end]
		}
		if strings.Contains(value, literal) {
			total += len(literal)
		}
	}
	return total
}

// wholeLine returns a site for all of a frame's line, without the white space
// around it. It reads the line from disk. If it cannot, the site is empty and at column 1.
func wholeLine(frame Frame) site.Site {
	src, _ := os.ReadFile(frame.File)
	var line string
	if lines := bytes.SplitN(src, []byte("\n"), frame.Line+1); 0 < frame.Line && frame.Line <= len(lines) {
		line = string(lines[frame.Line-1])
	}
	text := strings.TrimSpace(line)
	column := 1 + strings.Index(line, text)
	return site.Site{
		File:      frame.File,
		Line:      frame.Line,
		Column:    column,
		EndLine:   frame.Line,
		EndColumn: column + len(text),
		Expr:      text,
	}
}
