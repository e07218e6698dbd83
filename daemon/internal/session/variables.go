package session

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
)

var (
	// loadBrief says how much is read of each value in a list of variables.
	loadBrief = proc.LoadConfig{FollowPointers: true, MaxStringLen: 120, MaxArrayValues: 8, MaxStructFields: 8}
	// loadDetailed says how much is read of a value that is shown alone.
	loadDetailed = proc.LoadConfig{
		FollowPointers: true, MaxVariableRecurse: 1, MaxStringLen: 4096, MaxArrayValues: 64, MaxStructFields: -1,
	}
)

// Locals returns the parameters and the local variables that are visible in a frame.
func (s *Session) Locals(scope api.Scope) ([]api.Variable, error) {
	goroutine, depths, err := s.resolveScope(scope)
	if err != nil {
		return nil, err
	}
	variables := []api.Variable{} // In JSON, no variables must be [] and not null.
	for _, depth := range depths {
		parameters, err := s.process.Debugger.FunctionArguments(goroutine, depth, 0, loadBrief)
		if err != nil {
			return nil, err
		}
		locals, err := s.process.Debugger.LocalVariables(goroutine, depth, 0, loadBrief)
		if err != nil {
			return nil, err
		}
		for _, v := range slices.Concat(parameters, locals) {
			hasSameName := func(inner api.Variable) bool { return inner.Name == v.Name }
			shadowed := v.Flags&proc.VariableShadowed != 0 || slices.ContainsFunc(variables, hasSameName)
			if !shadowed && !isGenerated(v.Name) {
				variables = append(variables, newVariable(v.Name, v, delve.PrettyShortenType))
			}
		}
	}
	return variables, nil
}

// isGenerated reports whether a variable was added by the compiler, which uses names that Go code
// cannot spell, or by the rewriter.
func isGenerated(name string) bool {
	return strings.IndexAny(name, ".~#") == 0 || strings.HasPrefix(name, site.NamePrefix)
}

// Eval evaluates a Go expression in a frame. The expression cannot call the program's functions.
func (s *Session) Eval(scope api.Scope, expr string) (api.Variable, error) {
	evaluatePart := func(part string) (string, error) {
		v, err := s.evalUnchecked(scope, part)
		return v.Value, err
	}
	var result api.Variable
	err := s.WithEvalTimeout(func() (err error) {
		if err := CheckCost(expr, evaluatePart); err != nil {
			return err
		}
		result, err = s.evalUnchecked(scope, expr)
		return err
	})
	return result, err
}

// Delve has no types for these two errors of an evaluation, so only their wording identifies them.
// TestLocalsAndEval and TestLoopBodySeesTheVariablesAroundIt fail if a release of Delve rewords them.
const (
	delveRefusesCall = "without using 'call'"
	delveLacksSymbol = "could not find symbol"
)

// evalUnchecked is like Eval, with no limit on the cost. It uses the innermost frame of the scope
// that has all of the expression's variables.
func (s *Session) evalUnchecked(scope api.Scope, expr string) (api.Variable, error) {
	goroutine, depths, err := s.resolveScope(scope)
	if err != nil {
		return api.Variable{}, err
	}
	for _, depth := range depths {
		var v *proc.Variable
		v, err = s.process.Debugger.EvalVariableInScope(goroutine, depth, 0, expr, loadDetailed)
		switch {
		case err == nil:
			return newVariable(expr, v, delve.PrettyShortenType|delve.PrettyNewlines), nil
		case strings.Contains(err.Error(), delveRefusesCall): // The advice names a command of Delve's own prompt.
			return api.Variable{}, errors.New("an expression cannot call the program's functions")
		case !strings.Contains(err.Error(), delveLacksSymbol):
			return api.Variable{}, err
		}
	}
	return api.Variable{}, err
}

// newVariable formats a value that Delve has read.
func newVariable(name string, v *proc.Variable, flags delve.PrettyFlags) api.Variable {
	converted := delve.ConvertVar(v)
	return api.Variable{
		Name:  name,
		Type:  cmp.Or(converted.Type, v.Kind.String()),
		Value: converted.StringWithOptions("", "", flags),
	}
}

// loopBodySuffix matches the end of the name of a function that the compiler has made from the body
// of a range over a function, such as main.show-range1.
var loopBodySuffix = regexp.MustCompile(`(-range\d+)+$`)

// resolveScope returns the goroutine of a scope, and Delve's indexes of the frames whose variables
// are visible in it, innermost first.
//
// That is usually one frame. But the body of a range over a function has a frame of its own, and also
// sees the variables of the loops and the function around it. Delve finds those frames by itself only
// if the body is at the very top of the stack, and at a match the agent is there.
func (s *Session) resolveScope(scope api.Scope) (goroutine int64, depths []int, _ error) {
	stop, err := s.LiveStack(scope.Goroutine)
	if err != nil {
		return 0, nil, err
	}
	first := stop.Focus
	if scope.Frame != nil {
		first = *scope.Frame
	}
	if first < 0 || first >= len(stop.Frames) {
		return 0, nil, fmt.Errorf("there is no frame %d; the frames are 0 to %d", first, len(stop.Frames)-1)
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
	return stop.Goroutine, depths, nil
}
