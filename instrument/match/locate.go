package match

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// Locate moves the frames of a stack to their physical positions, where //line directives or an overlay have given them others.
func Locate(table *site.Table, stack []Frame) {
	for i := range stack {
		f := &stack[i]
		compiled := f.position()
		lines := table.Physical(f.Function, compiled)
		if len(lines) == 0 {
			continue
		}
		best := lines[0]
		if len(lines) > 1 && i > 0 {
			best = lineOfCall(lines, table.Calls(compiled.File, compiled.Line), stack[i-1].Function)
		}
		f.File, f.Line = best.File, best.Line
	}
}

func (f Frame) position() site.Position { return site.Position{File: f.File, Line: f.Line} }

// lineOfCall returns the likeliest of some lines to call a function.
func lineOfCall(lines []site.Position, calls []*site.Call, function string) site.Position {
	best, most := lines[0], -1
	for _, call := range calls {
		i := slices.IndexFunc(lines, func(at site.Position) bool { return spans(call, at) })
		if score := nameScore(call, function); i >= 0 && score > most {
			best, most = lines[i], score
		}
	}
	return best
}

func spans(call *site.Call, at site.Position) bool {
	return call.File == at.File && call.Line <= at.Line && at.Line <= call.EndLine
}

// nameScore is 2 for a call of a function by its name, 1 for a call of a function value, and else 0.
func nameScore(call *site.Call, function string) int {
	switch {
	case call.Name == "":
		return 1
	case strings.HasSuffix(strings.TrimSuffix(function, "[...]"), "."+call.Name):
		return 2
	}
	return 0
}

// A clue is what is known of a call that a frame has made.
type clue struct {
	compiled []site.Position // where the program may have the frame
	function string          // the one that was called
	argument *site.Site      // a site that has matched just before, or nil
	value    string          // the text that a hook has seen during the call
}

// pick returns the likeliest of the calls at a frame's line, or nil.
func pick(table *site.Table, frame Frame, c clue) (best *site.Call) {
	var calls []*site.Call
	var lines []site.Position
	for _, at := range c.compiled {
		calls = append(calls, table.Calls(at.File, at.Line)...)
		lines = append(lines, table.Physical(frame.Function, at)...)
	}
	var most []int
	for _, call := range calls {
		inFunction := slices.ContainsFunc(lines, func(at site.Position) bool { return spans(call, at) })
		score := []int{one(inFunction), nameScore(call, c.function), one(c.argument != nil && call.Holds(c.argument)), 0}
		if len(lines) > 1 {
			score[3] = literalsIn(c.value, call.Expr)
		}
		if slices.Compare(score, most) > 0 {
			best, most = call, score
		}
	}
	return best
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// literalsIn returns how many bytes of the string literals in an expression are found in a value.
// It takes each literal up to its first verb or escape.
func literalsIn(value, expr string) (n int) {
	for i, literal := range strings.Split(strings.ReplaceAll(expr, "`", `"`), `"`) {
		if end := strings.IndexAny(literal, `%\`); end >= 0 {
			literal = literal[:end]
		}
		if i%2 == 1 && strings.Contains(value, literal) {
			n += len(literal)
		}
	}
	return n
}
