// This file finds the call within which a match can be repeated.

package session

import (
	"go/ast"
	"slices"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/daemon/api"
)

// A callID identifies a call among the calls that are in progress. A later call can have the same id.
type callID struct {
	goroutine int64
	function  uint64 // the address of the function's first instruction
	offset    int64  // the frame's distance from the base of the stack, which stays the same if the stack moves
}

// callOf returns the id of a frame's call. An inlined call has the id of the call that it was inlined into.
func callOf(goroutine int64, frame *proc.Stackframe) callID {
	id := callID{goroutine: goroutine, offset: frame.FrameOffset()}
	if frame.Current.Fn != nil {
		id.function = frame.Current.Fn.Entry
	}
	return id
}

// framesOf returns a goroutine's stack as Delve has it, as far as it can be followed.
func framesOf(target *proc.Target, goroutine int64) []proc.Stackframe {
	g, err := proc.FindGoroutine(target, goroutine)
	if err != nil || g == nil {
		return nil
	}
	frames, _ := proc.GoroutineStacktrace(target, g, api.MaxFrames+maxAgentFrames, 0)
	return frames
}

// inProgress reports whether a call with the id is on its goroutine's stack, and has not only just begun.
func (id callID) inProgress(target *proc.Target) bool {
	return slices.ContainsFunc(framesOf(target, id.goroutine), func(frame proc.Stackframe) bool {
		return callOf(id.goroutine, &frame) == id && frame.Current.PC != id.function
	})
}

// enclosingCall returns the call that a match belongs to. That is the call of the match's own function, unless that
// function is only a part of its caller's work: the body of a loop over a function, an inlined call, or a helper that
// inspects a text. The route is then a hash of the lines that lead from the call to the match's function.
func (s *Session) enclosingCall(target *proc.Target, stop *Stop) (id callID, route uint64, ok bool) {
	frames := framesOf(target, stop.Goroutine)
	if len(stop.Depths) == 0 || slices.Max(stop.Depths) >= len(frames) {
		return callID{}, 0, false
	}
	i := 0
	for {
		frame := stop.Frames[i]
		caller := -1
		callers := stop.Frames[i+1:]
		if parent := loopBodySuffix.ReplaceAllString(frame.Function, ""); parent != frame.Function {
			caller = slices.IndexFunc(callers, func(f api.Frame) bool { return f.Function == parent })
		} else if frames[stop.Depths[i]].Inlined && len(callers) > 0 {
			caller = 0
		} else if stop.Match.Via == "" && s.search.repeats.inInspector(frame) {
			caller = slices.IndexFunc(callers, s.sources.inScope)
		}
		if caller < 0 {
			break
		}
		i += 1 + caller
		route = rt.Mix(route, uint64(stop.Frames[i].Line))
	}
	id = callOf(stop.Goroutine, &frames[stop.Depths[i]])
	return id, route, id.function != 0
}

// inInspector reports whether a frame's function is an inspector. See [isInspector].
func (r *repeats) inInspector(frame api.Frame) bool {
	line := api.Line{File: frame.File, Line: frame.Line}
	inside, known := r.inspectorLines[line]
	if !known {
		inside = !frame.Edited && lineInInspector(line)
		r.inspectorLines[line] = inside
	}
	return inside
}

// lineInInspector reports whether the innermost function around a line is an inspector.
func lineInInspector(line api.Line) (inside bool) {
	tree, lineOf, err := parseFile(line.File)
	if err != nil {
		return false
	}
	for n := range ast.Preorder(tree) {
		signature, body := functionParts(n)
		if body != nil && lineOf(body.Pos()) <= line.Line && line.Line <= lineOf(body.End()) {
			inside = isInspector(signature, body)
		}
	}
	return inside
}

// functionParts returns the signature and the body of a function, or nil if the node is no function.
func functionParts(n ast.Node) (*ast.FuncType, *ast.BlockStmt) {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Type, n.Body
	case *ast.FuncLit:
		return n.Type, n.Body
	}
	return nil, nil
}

// maxInspectorStatements is the size of the largest inspector. A lexer's method "next" has about eight statements.
const maxInspectorStatements = 12

// inspectorResults are the types that an inspector may return.
var inspectorResults = []string{"bool", "byte", "uint8", "rune", "int32", "int"}

// isInspector reports whether a function only tells its caller something about a text, as isSpace(s, i) or a lexer's
// peek does. Such a function is short, has no loop, and returns only truth values, characters and positions.
// A loop calls it for each character, so its calls are to a person what s[i] is.
func isInspector(signature *ast.FuncType, body *ast.BlockStmt) bool {
	if signature.Results.NumFields() == 0 {
		return false
	}
	for _, result := range signature.Results.List {
		name, ok := result.Type.(*ast.Ident)
		if !ok || !slices.Contains(inspectorResults, name.Name) {
			return false
		}
	}
	statements := 0
	for n := range ast.Preorder(body) {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return false
		case *ast.BlockStmt:
		case ast.Stmt:
			statements++
		}
	}
	return statements <= maxInspectorStatements
}
