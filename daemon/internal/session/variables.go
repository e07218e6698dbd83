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

// How much of a value is read for a list of variables, and for one alone.
var (
	listed  = proc.LoadConfig{FollowPointers: true, MaxStringLen: 120, MaxArrayValues: 8, MaxStructFields: 8}
	printed = proc.LoadConfig{FollowPointers: true, MaxVariableRecurse: 1, MaxStringLen: 4096, MaxArrayValues: 64, MaxStructFields: -1}
)

// Locals returns the parameters and variables of a frame.
func (s *Session) Locals(scope api.Scope) ([]api.Variable, error) {
	goroutine, depths, err := s.frames(scope)
	if err != nil {
		return nil, err
	}
	variables := []api.Variable{}
	for _, depth := range depths {
		parameters, err := s.process.Debugger.FunctionArguments(goroutine, depth, 0, listed)
		if err != nil {
			return nil, err
		}
		locals, err := s.process.Debugger.LocalVariables(goroutine, depth, 0, listed)
		if err != nil {
			return nil, err
		}
		for _, v := range slices.Concat(parameters, locals) {
			shadowed := v.Flags&proc.VariableShadowed != 0 || slices.ContainsFunc(variables, func(inner api.Variable) bool { return inner.Name == v.Name })
			// The compiler's own variables have names that Go code cannot spell.
			if !shadowed && strings.IndexAny(v.Name, ".~#") != 0 && !strings.HasPrefix(v.Name, site.NamePrefix) {
				variables = append(variables, newVariable(v.Name, v, delve.PrettyShortenType))
			}
		}
	}
	return variables, nil
}

// Eval evaluates a Go expression in a frame. It calls none of the program's functions.
func (s *Session) Eval(scope api.Scope, expr string) (v api.Variable, _ error) {
	preview := func(part string) (string, error) {
		v, err := s.eval(scope, part)
		return v.Value, err
	}
	err := s.Limit(func() (err error) {
		if err := CheckCost(expr, preview); err != nil {
			return err
		}
		v, err = s.eval(scope, expr)
		return err
	})
	return v, err
}

func (s *Session) eval(scope api.Scope, expr string) (api.Variable, error) {
	goroutine, depths, err := s.frames(scope)
	for _, depth := range depths {
		var v *proc.Variable
		if v, err = s.process.Debugger.EvalVariableInScope(goroutine, depth, 0, expr, printed); err == nil {
			return newVariable(expr, v, delve.PrettyShortenType|delve.PrettyNewlines), nil
		} else if strings.Contains(err.Error(), "without using 'call'") { // a command of Delve's own prompt
			return api.Variable{}, errors.New("an expression cannot call the program's functions")
		} else if !strings.Contains(err.Error(), "could not find symbol") {
			break
		}
	}
	return api.Variable{}, err
}

func newVariable(name string, v *proc.Variable, flags delve.PrettyFlags) api.Variable {
	converted := delve.ConvertVar(v)
	return api.Variable{Name: name, Type: cmp.Or(converted.Type, v.Kind.String()), Value: converted.StringWithOptions("", "", flags)}
}

// loopBody ends the name of the function that holds the body of a range over a function.
var loopBody = regexp.MustCompile(`(-range\d+)+$`)

// frames returns Delve's numbers for a frame. The body of a loop is followed by the
// frames around it, which Delve finds only from the very top of a stack.
func (s *Session) frames(scope api.Scope) (goroutine int64, depths []int, _ error) {
	stop, err := s.Inspectable(scope.Goroutine)
	if err != nil {
		return 0, nil, err
	}
	n := stop.Focus
	if scope.Frame != nil {
		n = *scope.Frame
	}
	if n < 0 || n >= len(stop.Frames) {
		return 0, nil, fmt.Errorf("there is no frame %d; the frames are 0 to %d", n, len(stop.Frames)-1)
	}
	outermost := loopBody.ReplaceAllString(stop.Frames[n].Function, "")
	for ; n < len(stop.Frames); n++ {
		if function := stop.Frames[n].Function; loopBody.ReplaceAllString(function, "") == outermost {
			if depths = append(depths, stop.Depths[n]); function == outermost {
				break
			}
		}
	}
	return stop.Goroutine, depths, nil
}

// Inspectable is like [Session.Stack], but fails unless the frames have variables.
func (s *Session) Inspectable(goroutine int64) (*Stop, error) {
	switch stop, err := s.Stack(goroutine); {
	case err != nil:
		return nil, err
	case stop.Past:
		return nil, errors.New("this match was made before the last step, and its goroutine has moved on")
	case len(stop.Frames) == 0:
		return nil, errors.New("the program has not reached any Go code yet")
	default:
		return stop, nil
	}
}
