package match

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// MaxFrames limits the length of a stack.
const MaxFrames = 200

// A Frame is a call in progress.
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Edited   bool   `json:"edited,omitempty"` // File is in scope, and has changed since the build
}

func (f Frame) position() site.Position { return site.Position{File: f.File, Line: f.Line} }

// Locate moves the frames of a stack to their physical positions, where //line
// directives or an overlay have given them other positions. The first frame is the innermost.
func Locate(table *site.Table, stack []Frame) {
	for i := range stack {
		frame := &stack[i]
		lines := table.Physical(frame.Function, frame.position())
		if len(lines) == 0 {
			continue
		}
		best := lines[0]
		if len(lines) > 1 && i > 0 {
			callee := stack[i-1].Function
			best = lineThatCalls(lines, table.Calls(frame.File, frame.Line), callee)
		}
		frame.File = best.File
		frame.Line = best.Line
	}
}

// lineThatCalls returns the line whose call is the likeliest to be a call of callee.
// If none of the calls is on any of the lines, it returns the first line.
func lineThatCalls(lines []site.Position, calls []*site.Call, callee string) site.Position {
	best, bestScore := lines[0], -1
	for _, call := range calls {
		i := slices.IndexFunc(lines, func(line site.Position) bool { return spansLine(call, line) })
		if score := nameScore(call, callee); i >= 0 && score > bestScore {
			best, bestScore = lines[i], score
		}
	}
	return best
}

// FunctionName spells the symbol of a function as a traceback does, with "[...]" for its type arguments.
func FunctionName(symbol string) string {
	start, end := strings.Index(symbol, "["), strings.LastIndex(symbol, "]")
	if start < 0 || end < start {
		return symbol
	}
	return symbol[:start] + "[...]" + symbol[end+1:]
}
