// This file handles a query that waits for a line to fail, as the flag --failing does.

package session

import (
	"errors"
	"go/constant"
	"slices"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
	"github.com/rtsearch/rtsearch/daemon/internal/remote"
	"github.com/rtsearch/rtsearch/daemon/internal/value"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A failureWatch stops the program when a line yields an error, or panics. A line may succeed a million times before
// it fails, so it gets no breakpoint of its own. The probes of its errors call a function that has one.
type failureWatch struct {
	line        api.Line
	sites       []site.ID // the error sites to watch, sorted
	agent       *remote.Agent
	breakpoints []*delve.Breakpoint
}

// The names of the breakpoints of a failureWatch.
const (
	errorBreakpointName = ownBreakpointPrefix + "Error"
	panicBreakpointName = ownBreakpointPrefix + "Panic"
)

// newFailureWatch returns a watch that is not set yet.
func (s *Session) newFailureWatch(at api.Line) (*failureWatch, error) {
	w := &failureWatch{line: at, agent: s.agent}
	isOnLine := func(e *site.Site) bool { return e.Line == at.Line && sameFile(e.File, at.File) }
	isWanted := isOnLine
	if mention := sentinelMention(s.binary.Table, at); mention != nil {
		isWanted = func(e *site.Site) bool {
			return !isOnLine(e) && mention.MatchString(e.Expr) && !s.binary.Table.OnlyMentions(e)
		}
	}
	for _, p := range s.binary.Table.Packages() {
		for i := range p.Errors {
			if isWanted(&p.Errors[i]) {
				w.sites = append(w.sites, site.FirstID(p.Path)+site.ID(i))
			}
		}
	}
	slices.Sort(w.sites)
	if len(w.sites) == 0 && !s.hasCode(api.Line{File: s.CompiledName(at.File), Line: at.Line}) {
		return nil, api.Errorf(api.CodeInvalidParams, "nothing at %s:%d can yield an error or panic", at.File, at.Line)
	}
	return w, nil
}

// set sets the breakpoints, unless they are set already.
func (w *failureWatch) set(d *debugger.Debugger) error {
	if w.breakpoints != nil {
		return nil
	}
	requests := []*delve.Breakpoint{{Name: panicBreakpointName, FunctionName: "runtime.gopanic"}}
	if len(w.sites) > 0 {
		if err := w.agent.SetFailingSites(w.sites); err != nil {
			return err
		}
		requests = append(requests, &delve.Breakpoint{Name: errorBreakpointName, FunctionName: remote.ErrorTrap})
	}
	for _, request := range requests {
		breakpoint, err := d.CreateBreakpoint(request, "", nil, false)
		if err != nil {
			return errors.Join(err, w.clear(d))
		}
		w.breakpoints = append(w.breakpoints, breakpoint)
	}
	return nil
}

// clear removes the breakpoints, if they are set.
func (w *failureWatch) clear(d *debugger.Debugger) (all error) {
	if w.breakpoints != nil && len(w.sites) > 0 {
		all = w.agent.SetFailingSites(nil)
	}
	for _, breakpoint := range w.breakpoints {
		_, err := d.ClearBreakpoint(breakpoint)
		all = errors.Join(all, err)
	}
	w.breakpoints = nil
	return all
}

// describeArrival implements [lineWatch].
func (w *failureWatch) describeArrival(s *Session, target *proc.Target, thread proc.Thread, breakpoint string) *Stop {
	if breakpoint != errorBreakpointName && breakpoint != panicBreakpointName {
		return nil
	}
	stop := s.describeThread(target, thread, api.AtMatch)
	scope, err := proc.ThreadScope(target, thread)
	if err != nil || len(stop.Frames) == 0 {
		return nil
	}
	stop.inLibrary = stop.Focus > 0
	stop.Frames, stop.Depths, stop.Focus = stop.Frames[stop.Focus:], stop.Depths[stop.Focus:], 0
	top := &stop.Frames[0]
	m := match.AtLine(match.Frame(*top))
	if breakpoint == panicBreakpointName {
		if top.Line != w.line.Line || !sameFile(top.File, w.line.File) {
			return nil
		}
		m.Type, m.Value = match.Panic, describeFailure(scope, "e")
	} else {
		if at := s.trappedSite(scope); at != nil {
			m.Line, m.Column, m.EndLine, m.EndColumn, m.Expr = at.Line, at.Column, at.EndLine, at.EndColumn, at.Expr
			top.Line = at.Line
		}
		m.Type, m.Value = match.Error, describeFailure(scope, "*err")
	}
	if q := s.search.query; q.Text != "" {
		var found bool
		m.Start, m.End, found = q.Locate(m.Value)
		if !found {
			return nil
		}
	}
	m.Offset, m.Length, m.Origin, m.Edited = m.Start, len(m.Value), true, top.Edited
	stop.Match = (*api.Match)(m)
	return stop
}

// trappedSite returns the error site for which a thread has called [remote.ErrorTrap], or nil.
func (s *Session) trappedSite(scope *proc.EvalScope) *site.Site {
	argument, err := scope.EvalExpression("site", proc.LoadConfig{})
	if err != nil || argument.Value == nil {
		return nil
	}
	id, _ := constant.Uint64Val(argument.Value)
	return s.binary.Table.ErrorSite(site.ID(id))
}

// failureLimits say how much is read of an error. They reach the fields of an error that is wrapped once.
var failureLimits = value.Limits{Values: 48, Elements: 4, Fields: 12, Pointers: 2, Text: 512}

// describeFailure returns an error or the value of a panic, as a list of variables would show it.
func describeFailure(scope *proc.EvalScope, expr string) string {
	// Delve loads its table of types through the memory of the first interface that it reads after
	// a stop. That fails for an interface in registers, so it is given one in ordinary memory first.
	_, _ = scope.EvalExpression("runtime.memoryError", proc.LoadConfig{})
	v, err := value.Eval(scope, expr)
	if err != nil {
		return value.Line(&api.Value{Kind: api.KindUnreadable, Reason: err.Error()})
	}
	return value.Line(v.Read(failureLimits))
}
