package session

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/value"
)

// A Local is a parameter or a local variable.
type Local struct {
	value.Value
	Shadowed bool // an inner block has another variable of the same name
}

// Locals returns the parameters and the local variables that are visible in a frame.
func (s *Session) Locals(scope api.Scope) ([]api.Variable, error) {
	locals, _, err := s.FrameVariables(scope)
	variables := []api.Variable{} // In JSON, no variables must be [] and not null.
	for _, local := range locals {
		if !local.Shadowed {
			structure := local.Read(value.Brief)
			variables = append(variables,
				api.Variable{Name: local.Name, Type: local.Type(), Value: value.Line(structure), Structure: structure})
		}
	}
	return variables, err
}

// FrameVariables is like [Session.Locals], but returns handles, and includes the variables that are shadowed.
// It also reports whether the frame's function is optimised, so that variables may be missing.
func (s *Session) FrameVariables(scope api.Scope) (locals []Local, optimized bool, _ error) {
	frames, err := s.evalScopes(scope)
	if err != nil {
		return nil, false, err
	}
	for _, frame := range frames {
		variables, err := frame.Locals(0, "")
		if err != nil {
			return nil, false, err
		}
		inner := locals
		for _, v := range variables {
			if value.IsGenerated(v.Name) {
				continue
			}
			hasSameName := func(local Local) bool { return local.Name == v.Name }
			shadowed := v.Flags&proc.VariableShadowed != 0 || slices.ContainsFunc(inner, hasSameName)
			locals = append(locals, Local{Value: value.New(frame, v), Shadowed: shadowed})
		}
		optimized = optimized || frame.Fn.Optimized()
	}
	return locals, optimized, nil
}

// Eval evaluates a Go expression in a frame. The expression cannot call the program's functions.
func (s *Session) Eval(scope api.Scope, expr string) (result api.Variable, _ error) {
	err := s.WithEvalTimeout(func() error {
		v, err := s.Evaluate(scope, expr)
		if err != nil {
			return err
		}
		structure := v.Read(value.Detailed)
		result = api.Variable{Name: expr, Type: v.Type(), Value: value.Lines(structure), Structure: structure}
		return nil
	})
	return result, err
}

// Evaluate is like [Session.Eval], but returns a handle. Call it within [Session.WithEvalTimeout].
func (s *Session) Evaluate(scope api.Scope, expr string) (value.Value, error) {
	evaluatePart := func(part string) (string, error) {
		v, err := s.evalUnchecked(scope, part)
		if err != nil {
			return "", err
		}
		return value.Line(v.Read(value.Brief)), nil
	}
	if err := CheckCost(expr, evaluatePart); err != nil {
		return value.Value{}, err
	}
	return s.evalUnchecked(scope, expr)
}

// Delve has no types for these errors of an evaluation, so only their wording identifies them.
// TestLocalsAndEval and TestLoopBodySeesTheVariablesAroundIt fail if a release of Delve rewords them.
const (
	delveRefusesCall      = "without using 'call'"
	delveRefusesOptimized = "can not call optimized function"
	delveLacksSymbol      = "could not find symbol"
)

// evalUnchecked is like Evaluate, with no limit on the cost. It uses the innermost frame of the scope
// that has all of the expression's variables.
func (s *Session) evalUnchecked(scope api.Scope, expr string) (value.Value, error) {
	frames, err := s.evalScopes(scope)
	for _, frame := range frames {
		var v value.Value
		v, err = value.Eval(frame, expr)
		switch {
		case err == nil:
			return v, nil
		case strings.Contains(err.Error(), delveRefusesCall), strings.Contains(err.Error(), delveRefusesOptimized):
			// Delve's wording suggests that a call would work with another command, or another build.
			return value.Value{}, errors.New("an expression cannot call the program's functions")
		case !strings.Contains(err.Error(), delveLacksSymbol):
			return value.Value{}, err
		}
	}
	return value.Value{}, err
}

// evalScopes returns Delve's scopes for the frames that resolveScope names. They stay usable
// without Delve's lock, because only the session's own goroutine uses the debugger.
func (s *Session) evalScopes(scope api.Scope) (frames []*proc.EvalScope, _ error) {
	stop, depths, err := s.resolveScope(scope)
	if err != nil {
		return nil, err
	}
	target, unlock := s.process.Lock()
	defer unlock()
	for _, depth := range depths {
		frame, err := proc.ConvertEvalScope(target, stop.Goroutine, depth, 0)
		if err != nil {
			return nil, err
		}
		if depth == stop.agentFrames && stop.followsAssignment() {
			frame.Line++ // Delve shows a variable only from the line after its declaration.
		}
		frames = append(frames, frame)
	}
	return frames, nil
}

// followsAssignment reports whether a stop is at a match in the result of a call that has been assigned already,
// as in "res, err := client.Do(req)". The same probe also searches parameters and arguments, which are no calls.
func (stop *Stop) followsAssignment() bool {
	return stop.afterResult && stop.Match != nil && strings.HasSuffix(stop.Match.Expr, ")")
}

// loopBodySuffix matches the end of the name of a function that the compiler has made from the body
// of a range over a function, such as main.show-range1.
var loopBodySuffix = regexp.MustCompile(`(-range\d+)+$`)

// resolveScope returns the stack of a scope's goroutine, and Delve's indexes of the frames whose variables
// are visible in it, innermost first.
//
// That is usually one frame. But the body of a range over a function has a frame of its own, and also
// sees the variables of the loops and the function around it. Delve finds those frames by itself only
// if the body is at the very top of the stack, and at a match the agent is there.
func (s *Session) resolveScope(scope api.Scope) (_ *Stop, depths []int, _ error) {
	stop, err := s.LiveStack(scope.Goroutine)
	if err != nil {
		return nil, nil, err
	}
	first := stop.Focus
	if scope.Frame != nil {
		first = *scope.Frame
	}
	if first < 0 || first >= len(stop.Frames) {
		return nil, nil, fmt.Errorf("there is no frame %d; the frames are 0 to %d", first, len(stop.Frames)-1)
	}
	enclosing := loopBodySuffix.ReplaceAllString(stop.Frames[first].Function, "")
	for i := first; i < len(stop.Frames); i++ {
		function := stop.Frames[i].Function
		if loopBodySuffix.ReplaceAllString(function, "") == enclosing {
			depths = append(depths, stop.Depths[i])
		}
		if function == enclosing {
			break
		}
	}
	return stop, depths, nil
}
