package adapter

import (
	"cmp"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// A breakpointList replaces the breakpoints of one source, or with no source those on functions.
type breakpointList struct {
	Source      *dap.Source      `json:"source,omitempty"`
	Breakpoints []map[string]any `json:"breakpoints"`

	firstID int
}

func (a *adapter) setBreakpoints(list breakpointList) (any, error) {
	for _, breakpoint := range list.Breakpoints {
		condition, _ := breakpoint["condition"].(string)
		if err := session.CheckCost(condition, nil); err != nil {
			return nil, err
		}
	}
	var body dap.SetBreakpointsResponseBody
	err := a.engine.Adjust(func(s *session.Session) (err error) {
		var key string
		if list.Source != nil {
			key = list.Source.Path
		}
		list.firstID = a.lastID + 1
		a.lastID += len(list.Breakpoints)
		a.breakpoints[key] = list
		body, err = a.apply(s, list)
		return err
	})
	return body, err
}

func (a *adapter) apply(s *session.Session, list breakpointList) (body dap.SetBreakpointsResponseBody, err error) {
	for _, breakpoint := range list.Breakpoints {
		delete(breakpoint, "logMessage") // which only Delve's own run control could print
	}
	switch {
	case s == nil: // they are set when a program starts
		body.Breakpoints = make([]dap.Breakpoint, len(list.Breakpoints))
	case list.Source == nil:
		err = a.ask(s, "setFunctionBreakpoints", list, &body)
	default:
		compiled := breakpointList{Source: &dap.Source{Path: s.CompiledName(list.Source.Path)}, Breakpoints: list.Breakpoints}
		err = a.ask(s, "setBreakpoints", compiled, &body)
	}
	for i := range body.Breakpoints {
		breakpoint := &body.Breakpoints[i]
		if breakpoint.Verified {
			a.ids.Store(breakpoint.Id, list.firstID+i)
		}
		breakpoint.Id, breakpoint.Source = list.firstID+i, cmp.Or(list.Source, breakpoint.Source)
	}
	return body, err
}

// restoreBreakpoints gives a new program the client's breakpoints.
func (a *adapter) restoreBreakpoints(s *session.Session) {
	a.ids.Clear()
	for _, list := range a.breakpoints {
		body, err := a.apply(s, list)
		if err != nil {
			a.event("output", dap.OutputEventBody{Category: "important", Output: "rtsearch: " + err.Error() + "\n"})
		}
		for _, breakpoint := range body.Breakpoints {
			a.event("breakpoint", dap.BreakpointEventBody{Reason: "changed", Breakpoint: breakpoint})
		}
	}
}

func (a *adapter) clearBreakpoints(s *session.Session) {
	for _, list := range a.breakpoints {
		_, _ = a.apply(s, breakpointList{Source: list.Source}) // nobody is left to tell
	}
	clear(a.breakpoints)
}
