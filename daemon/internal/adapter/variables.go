package adapter

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// scopes lets Delve list the groups of variables in a frame.
func (a *adapter) scopes(arguments dap.ScopesArguments) (any, error) {
	if arguments.FrameId >= firstPastFrameID {
		return dap.ScopesResponseBody{Scopes: []dap.Scope{}}, nil
	}
	var body json.RawMessage
	err := a.engine.Inspect(func(s *session.Session) error { return a.askDelve(s, "scopes", arguments, &body) })
	return body, err
}

// variables lets Delve list variables, and leaves out the variables that the rewriter has added.
func (a *adapter) variables(r request) (any, error) {
	var body dap.VariablesResponseBody
	err := a.engine.Inspect(func(s *session.Session) error {
		return s.WithEvalTimeout(func() error { return a.askDelve(s, r.Command, r.Arguments, &body) })
	})
	body.Variables = slices.DeleteFunc(body.Variables, func(v dap.Variable) bool {
		return strings.HasPrefix(v.Name, site.NamePrefix)
	})
	return body, err
}

// delveCommand matches the input that Delve takes for a command of its own, which could resume the program.
var delveCommand = regexp.MustCompile(`^\s*(call|dlv)\s+\S`)

// evaluate lets Delve evaluate an expression, within the session's limits on its cost. In the debug
// console, input that starts with a slash is a search instead, and "<" goes to the line behind the text.
func (a *adapter) evaluate(arguments dap.EvaluateArguments) (any, error) {
	if text, ok := strings.CutPrefix(arguments.Expression, "/"); ok && arguments.Context == "repl" {
		return a.searchFromConsole(text)
	}
	if found := backCommand.FindStringSubmatch(arguments.Expression); found != nil && arguments.Context == "repl" {
		return a.backFromConsole(found[1])
	}
	if delveCommand.MatchString(arguments.Expression) {
		return nil, errors.New("an expression cannot call the program's functions, or Delve's commands")
	}
	var body json.RawMessage
	err := a.engine.Inspect(func(s *session.Session) (err error) {
		// Given no frame that it knows, Delve would choose the innermost, which may be the agent's.
		if arguments.FrameId == 0 || arguments.FrameId >= firstPastFrameID {
			arguments.FrameId, err = a.focusFrameID(s)
			if err != nil {
				return err
			}
		}
		evaluatePart := func(part string) (string, error) {
			var result dap.EvaluateResponseBody
			err := a.askDelve(s, "evaluate", dap.EvaluateArguments{Expression: part, FrameId: arguments.FrameId}, &result)
			return result.Result, err
		}
		return s.WithEvalTimeout(func() error {
			if err := session.CheckCost(arguments.Expression, evaluatePart); err != nil {
				return err
			}
			return a.askDelve(s, "evaluate", arguments, &body)
		})
	})
	return body, err
}

// focusFrameID returns Delve's id for the user's innermost frame at the present stop.
func (a *adapter) focusFrameID(s *session.Session) (int, error) {
	stop, err := s.LiveStack(0)
	if err != nil {
		return 0, err
	}
	ids, err := a.frameIDs(s, stop, stop.Focus+1)
	if err != nil {
		return 0, err
	}
	return ids[stop.Focus], nil
}
