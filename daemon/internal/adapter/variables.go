// This file answers for variables and expressions. Delve's DAP server could do that too, but
// package value shows them as the prompt does.

package adapter

import (
	"errors"
	"fmt"
	"math"
	"regexp"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/daemon/internal/value"
)

// A container is what a client can unfold: the variables of a frame, or else the parts of a value.
type container struct {
	locals []session.Local
	value  *value.Value
}

var errStaleID = errors.New("the id is not from the present stop")

// scopes returns the one group of variables that a frame has. A frame that its goroutine has left has none.
func (a *adapter) scopes(arguments dap.ScopesArguments) (any, error) {
	body := dap.ScopesResponseBody{Scopes: []dap.Scope{}}
	if arguments.FrameId >= firstPastFrameID {
		return body, nil
	}
	err := a.engine.Inspect(func(s *session.Session) error {
		scope, err := a.scopeOf(arguments.FrameId)
		if err != nil {
			return err
		}
		locals, optimized, err := s.FrameVariables(scope)
		if err != nil {
			return err
		}
		name := "Locals"
		if optimized {
			name += " (warning: optimized function)"
		}
		id := a.containers.add(a.engine.State().Stop, container{locals: locals})
		body.Scopes = append(body.Scopes, dap.Scope{Name: name, PresentationHint: "locals", VariablesReference: id})
		return nil
	})
	return body, err
}

// scopeOf returns the frame with an id. With no id, or the id of a frame that has no
// variables, it returns the user's innermost frame.
func (a *adapter) scopeOf(frameID int) (api.Scope, error) {
	if frameID == 0 || frameID >= firstPastFrameID {
		return api.Scope{}, nil
	}
	scope, ok := a.frames.get(a.engine.State().Stop, frameID)
	if !ok {
		return api.Scope{}, errStaleID
	}
	return scope, nil
}

// variables lists what a container holds.
func (a *adapter) variables(arguments dap.VariablesArguments) (any, error) {
	body := dap.VariablesResponseBody{Variables: []dap.Variable{}}
	err := a.engine.Inspect(func(s *session.Session) error {
		c, ok := a.containers.get(a.engine.State().Stop, arguments.VariablesReference)
		if !ok {
			return errStaleID
		}
		return s.WithEvalTimeout(func() error {
			for _, local := range c.locals {
				variable := a.newVariable(local.Value, value.Line(local.Read(value.Brief)))
				if local.Shadowed {
					variable.Name = "(" + variable.Name + ")"
					variable.EvaluateName = ""
				}
				body.Variables = append(body.Variables, variable)
			}
			if c.value != nil {
				body.Variables = append(body.Variables, a.listParts(*c.value, arguments)...)
			}
			return nil
		})
	})
	return body, err
}

// maxParts is how many parts of a value one response has at most. A client can page through the others.
const maxParts = 256

// listParts returns the parts of a value that a request asks for.
func (a *adapter) listParts(v value.Value, arguments dap.VariablesArguments) (variables []dap.Variable) {
	if arguments.Filter == "named" && v.IsCollection() || arguments.Filter == "indexed" && !v.IsCollection() {
		return nil
	}
	start := int64(arguments.Start)
	wanted := v.NumParts() - start
	if arguments.Count > 0 {
		wanted = min(wanted, int64(arguments.Count))
	}
	for _, part := range v.Parts(start, min(wanted, maxParts)) {
		variable := a.newVariable(part.Value, value.Line(part.Read(value.Brief)))
		if part.Key != nil {
			variable.Name = value.Key(part.Key.Read(value.Brief))
		}
		variables = append(variables, variable)
	}
	if omitted := wanted - int64(len(variables)); omitted > 0 {
		variables = append(variables, dap.Variable{Name: "...", Value: fmt.Sprintf("+%d more", omitted)})
	}
	return variables
}

// newVariable converts a value with some text to DAP's form. If it has parts, the client can unfold it.
func (a *adapter) newVariable(v value.Value, text string) dap.Variable {
	variable := dap.Variable{Name: v.Name, EvaluateName: v.Expr, Value: text}
	if a.client.SupportsVariableType {
		variable.Type = v.Type()
	}
	if parts := v.NumParts(); parts > 0 {
		variable.VariablesReference = a.containers.add(a.engine.State().Stop, container{value: &v})
		if v.IsCollection() && a.client.SupportsVariablePaging {
			variable.IndexedVariables = int(min(parts, math.MaxInt32))
		}
	}
	return variable
}

// delveCommand matches the input that Delve's own debug console takes for a command.
var delveCommand = regexp.MustCompile(`^\s*(call|dlv)\s+\S`)

// evaluate evaluates an expression, within the session's limits on its cost.
func (a *adapter) evaluate(arguments dap.EvaluateArguments) (any, error) {
	if delveCommand.MatchString(arguments.Expression) {
		return nil, errors.New("an expression cannot call the program's functions, or Delve's commands")
	}
	var body dap.EvaluateResponseBody
	err := a.engine.Inspect(func(s *session.Session) error {
		scope, err := a.scopeOf(arguments.FrameId)
		if err != nil {
			return err
		}
		return s.WithEvalTimeout(func() error {
			v, err := s.Evaluate(scope, arguments.Expression)
			if err != nil {
				return err
			}
			result := a.newVariable(v, textFor(v, arguments.Context))
			body = dap.EvaluateResponseBody{
				Result:             result.Value,
				Type:               result.Type,
				VariablesReference: result.VariablesReference,
				IndexedVariables:   result.IndexedVariables,
			}
			return nil
		})
	})
	return body, err
}

// textFor returns the text of an expression's value, for the place in which the client shows it.
func textFor(v value.Value, context string) string {
	switch context {
	case "clipboard", "variables": // An editor uses the second for copying too.
		return value.Lines(v.Read(value.Detailed))
	case "hover", "repl", "": // There is room for a long text, and the client can unfold the parts.
		limits := value.Brief
		limits.Text = value.Detailed.Text
		return value.Line(v.Read(limits))
	}
	return value.Line(v.Read(value.Brief))
}
