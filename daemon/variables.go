package daemon

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/api"
)

// A Variable is a value in Go's syntax, cut short if it is large.
type Variable struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Value string `json:"value"`
}

// How much of a value is read for a list of variables, and for one alone.
var (
	listed  = proc.LoadConfig{FollowPointers: true, MaxStringLen: 120, MaxArrayValues: 8, MaxStructFields: 8}
	printed = proc.LoadConfig{FollowPointers: true, MaxVariableRecurse: 1, MaxStringLen: 4096, MaxArrayValues: 64, MaxStructFields: -1}
)

// Locals returns the parameters and variables of a frame of the last stop.
func (s *Session) Locals(frame int) ([]Variable, error) {
	frame, err := s.physical(frame)
	if err != nil {
		return nil, err
	}
	parameters, err := s.process.Debugger.FunctionArguments(s.stop.Goroutine, frame, 0, listed)
	if err != nil {
		return nil, err
	}
	locals, err := s.process.Debugger.LocalVariables(s.stop.Goroutine, frame, 0, listed)
	if err != nil {
		return nil, err
	}
	var variables []Variable
	for _, v := range slices.Concat(parameters, locals) {
		// The compiler's own variables have names that Go code cannot spell.
		if v.Flags&proc.VariableShadowed == 0 && strings.IndexAny(v.Name, ".~#") != 0 {
			variables = append(variables, newVariable(v.Name, v, api.PrettyShortenType))
		}
	}
	return variables, nil
}

// Eval evaluates a Go expression in a frame of the last stop. It calls none of
// the program's functions.
func (s *Session) Eval(frame int, expr string) (Variable, error) {
	frame, err := s.physical(frame)
	if err != nil {
		return Variable{}, err
	}
	v, err := s.process.Debugger.EvalVariableInScope(s.stop.Goroutine, frame, 0, expr, printed)
	if err != nil {
		if strings.Contains(err.Error(), "without using 'call'") { // a command of Delve's own prompt
			err = errors.New("an expression cannot call the program's functions")
		}
		return Variable{}, err
	}
	return newVariable(expr, v, api.PrettyShortenType|api.PrettyNewlines), nil
}

func newVariable(name string, v *proc.Variable, flags api.PrettyFlags) Variable {
	converted := api.ConvertVar(v)
	return Variable{Name: name, Type: converted.Type, Value: converted.StringWithOptions("", "", flags)}
}

// physical returns Delve's number for a frame of the last stop.
func (s *Session) physical(frame int) (int, error) {
	if err := s.inspectable(); err != nil {
		return 0, err
	}
	if frame < 0 || frame >= len(s.stop.Stack) {
		return 0, fmt.Errorf("there is no frame %d; the frames are 0 to %d", frame, len(s.stop.Stack)-1)
	}
	return s.stop.Stack[frame].depth, nil
}

func (s *Session) inspectable() error {
	switch {
	case s.process.Ended():
		return errExited
	case s.stop.Past:
		return errors.New("this match was made before the last step, and its goroutine has moved on")
	case len(s.stop.Stack) == 0:
		return errors.New("the program has not reached any Go code yet")
	}
	return nil
}
