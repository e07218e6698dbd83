package adapter

import (
	"errors"
	"slices"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// A breakpointList holds the arguments of "setBreakpoints", which replace all breakpoints in one source
// file. With no Source, it holds the arguments of "setFunctionBreakpoints".
type breakpointList struct {
	Source      *dap.Source        `json:"source,omitempty"`
	Breakpoints []wantedBreakpoint `json:"breakpoints"`

	file    string // the path of Source
	firstID int    // the id that the client has for the first breakpoint; the others follow in order
}

// A wantedBreakpoint is a breakpoint on a line, or on the function with a name.
type wantedBreakpoint struct {
	Line         int    `json:"line,omitempty"`
	Name         string `json:"name,omitempty"`
	Condition    string `json:"condition,omitempty"`
	HitCondition string `json:"hitCondition,omitempty"`
	LogMessage   string `json:"logMessage,omitempty"`
}

// A breakpointKey identifies a breakpoint that Delve has set. Each process has ids of its own.
type breakpointKey struct {
	child   int // the id of the process, or zero for the first process
	delveID int
}

// keyOf returns the key of a breakpoint in a child, or in the first process if child is nil.
func keyOf(child *api.Process, delveID int) breakpointKey {
	if child == nil {
		return breakpointKey{delveID: delveID}
	}
	return breakpointKey{child: child.PID, delveID: delveID}
}

// setBreakpoints stores a list for later processes, and gives it to the present ones.
// A breakpoint is verified if the binary of any process has its place.
func (a *adapter) setBreakpoints(list breakpointList) (any, error) {
	for i := range list.Breakpoints {
		wanted := &list.Breakpoints[i]
		if err := session.CheckCost(wanted.Condition, nil); err != nil {
			return nil, err
		}
		wanted.Line = a.client.lineFromOne(wanted.Line)
		if wanted.LogMessage != "" { // Delve prints a logpoint only when it resumes the program itself.
			a.sender.sendWarning("there are no logpoints, so a breakpoint with a message pauses the program")
			wanted.LogMessage = ""
		}
	}
	if list.Source != nil {
		var err error
		list.file, err = a.client.file(list.Source)
		if err != nil {
			return nil, err
		}
	}
	var body dap.SetBreakpointsResponseBody
	err := a.engine.WithSessions(func(sessions []*session.Session) (err error) {
		list.firstID = a.lastBreakpointID + 1
		a.lastBreakpointID += len(list.Breakpoints)
		a.breakpoints[list.file] = list
		if len(sessions) == 0 {
			body, err = a.applyBreakpoints(nil, list)
			return err
		}
		body, err = a.applyBreakpoints(sessions[0], list)
		for _, child := range sessions[1:] {
			inChild, _ := a.applyBreakpoints(child, list) // A child that Delve cannot answer for verifies nothing.
			for i, breakpoint := range inChild.Breakpoints {
				if breakpoint.Verified && i < len(body.Breakpoints) && !body.Breakpoints[i].Verified {
					body.Breakpoints[i] = breakpoint
				}
			}
		}
		return err
	})
	return body, err
}

// applyBreakpoints has Delve set a list of breakpoints, and returns the result with the client's ids
// and paths. If s is nil, there is no program yet, and the result says that none is verified.
func (a *adapter) applyBreakpoints(s *session.Session, list breakpointList) (dap.SetBreakpointsResponseBody, error) {
	var body dap.SetBreakpointsResponseBody
	var err error
	if s != nil {
		hide := a.showOwnBreakpoints(s)
		defer hide()
	}
	switch {
	case a.noDebug.Load():
		refused := dap.Breakpoint{Message: `the program runs with "noDebug"`}
		body.Breakpoints = slices.Repeat([]dap.Breakpoint{refused}, len(list.Breakpoints))
	case s == nil:
		body.Breakpoints = make([]dap.Breakpoint, len(list.Breakpoints))
	case list.Source == nil:
		err = a.askDelve(s, "setFunctionBreakpoints", list, &body)
	default:
		compiled := &dap.Source{Path: s.CompiledName(list.file)}
		err = a.askDelve(s, "setBreakpoints", breakpointList{Source: compiled, Breakpoints: list.Breakpoints}, &body)
	}
	for i := range body.Breakpoints {
		breakpoint := &body.Breakpoints[i]
		clientID := list.firstID + i
		if breakpoint.Verified {
			a.breakpointIDs.Store(keyOf(s.Child(), breakpoint.Id), clientID)
		}
		breakpoint.Id = clientID
		breakpoint.Line = a.client.line(breakpoint.Line)
		if list.Source != nil {
			breakpoint.Source = list.Source
		} else if breakpoint.Source != nil {
			breakpoint.Source = a.client.source(breakpoint.Source.Path)
		}
	}
	return body, err
}

// restoreBreakpoints gives a new process the client's breakpoints, and tells the client where they are.
func (a *adapter) restoreBreakpoints(s *session.Session) {
	isFirst := s.Child() == nil
	if isFirst {
		a.breakpointIDs.Clear()
	}
	for _, list := range a.breakpoints {
		body, err := a.applyBreakpoints(s, list)
		if err != nil {
			a.sender.sendWarning(err.Error())
		}
		for _, breakpoint := range body.Breakpoints {
			if isFirst || breakpoint.Verified { // A breakpoint that a child lacks may be set in another process.
				a.sender.sendEvent("breakpoint", dap.BreakpointEventBody{Reason: "changed", Breakpoint: breakpoint})
			}
		}
	}
}

// clearBreakpoints removes the breakpoints of a client that is leaving.
func (a *adapter) clearBreakpoints(sessions []*session.Session) {
	for _, s := range sessions {
		for _, list := range a.breakpoints {
			_, _ = a.applyBreakpoints(s, breakpointList{Source: list.Source, file: list.file}) // The client is not there to hear of an error.
		}
	}
	clear(a.breakpoints)
}

// panicFilter is the id of the only exception breakpoint, which stops at panics and fatal errors.
const panicFilter = "panic"

func (a *adapter) setExceptionBreakpoints(arguments dap.SetExceptionBreakpointsArguments) (any, error) {
	return nil, a.caller.Attend(!a.noDebug.Load() && slices.Contains(arguments.Filters, panicFilter))
}

func (a *adapter) exceptionInfo(request) (any, error) {
	stop := a.engine.State().Stop
	if stop == nil || stop.Reason != api.AtPanic {
		return nil, errors.New("the program is not at a panic")
	}
	return dap.ExceptionInfoResponseBody{ExceptionId: panicFilter, Description: stop.Message, BreakMode: "unhandled"}, nil
}
