package adapter

import (
	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// A breakpointList replaces the breakpoints of one source, or with no source those on functions.
type breakpointList struct {
	Source      *dap.Source      `json:"source,omitempty"`
	Breakpoints []map[string]any `json:"breakpoints"`
}

func (a *adapter) setBreakpoints(list breakpointList) (any, error) {
	var body dap.SetBreakpointsResponseBody
	err := a.engine.Adjust(func(s *session.Session) (err error) {
		var key string
		if list.Source != nil {
			key = list.Source.Path
		}
		a.breakpoints[key] = list
		body, err = a.apply(s, list)
		return err
	})
	return body, err
}

func (a *adapter) apply(s *session.Session, list breakpointList) (body dap.SetBreakpointsResponseBody, _ error) {
	if s == nil { // they are set when a program starts
		body.Breakpoints = make([]dap.Breakpoint, len(list.Breakpoints))
		return body, nil
	}
	for _, breakpoint := range list.Breakpoints {
		delete(breakpoint, "logMessage") // which only Delve's own run control could print
	}
	source := list.Source
	if source == nil {
		return body, a.ask(s, "setFunctionBreakpoints", list, &body)
	}
	list.Source = &dap.Source{Path: s.CompiledName(source.Path)}
	err := a.ask(s, "setBreakpoints", list, &body)
	for i := range body.Breakpoints {
		body.Breakpoints[i].Source = source
	}
	return body, err
}

// restoreBreakpoints gives a new program the client's breakpoints.
func (a *adapter) restoreBreakpoints(s *session.Session) {
	for _, list := range a.breakpoints {
		if _, err := a.apply(s, list); err != nil {
			a.event("output", dap.OutputEventBody{Category: "important", Output: "rtsearch: " + err.Error() + "\n"})
		}
	}
}

func (a *adapter) clearBreakpoints(s *session.Session) {
	for _, list := range a.breakpoints {
		_, _ = a.apply(s, breakpointList{Source: list.Source}) // nobody is left to tell
	}
	clear(a.breakpoints)
}
