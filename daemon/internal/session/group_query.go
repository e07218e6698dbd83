// This file gives one query, and one set of muted lines, to processes that may run different binaries.

package session

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
)

// SetQuery replaces the query of all present and later processes, or clears it if q is nil.
// A process whose binary lacks the line that q names runs without a search.
func (g *Group) SetQuery(q *query.Compiled) error {
	if q == nil {
		g.query = nil
		return g.forEach(func(s *Session) error { return s.SetQuery(nil) })
	}
	// A session that refuses a query keeps its old one. So nothing changes unless some session accepts.
	refusals := make(map[*Session]error)
	for _, s := range g.sessions {
		err := s.SetQuery(q)
		if err != nil && s == g.First() && !isInapplicable(err) {
			return err
		}
		if err != nil {
			refusals[s] = err
		}
	}
	if len(refusals) == len(g.sessions) && !g.mayApplyLater(q) && !g.appliesInSeries(q) {
		return refusals[g.First()]
	}
	if g.query == nil || g.query.Query != q.Query {
		g.reported = make(map[Place]bool)
	}
	g.query = q
	for _, s := range g.sessions {
		g.finishSetQuery(s, refusals[s])
	}
	return nil
}

// finishSetQuery is called after a session has been given the Group's query, with the error of that.
func (g *Group) finishSetQuery(s *Session, refusal error) {
	if refusal != nil {
		_ = s.SetQuery(nil) // A process that cannot be written to is gone, which the next resume reports.
	}
	if refusal != nil && !isInapplicable(refusal) {
		g.noteUnsearched(executablePath(s.Pid()), refusal.Error())
	}
	if s.search != nil {
		s.search.reported = g.reported
	}
}

// isInapplicable reports whether an error of [Session.SetQuery] only says that the query
// cannot match in that process, which lacks the query's line or has no probes any more.
func isInapplicable(err error) bool {
	refusal, ok := errors.AsType[*api.Error](err)
	return ok && (refusal.Code == api.CodeInvalidParams || refusal.Code == api.CodeReplaced)
}

// mayApplyLater reports whether a query names a line that may be in a binary which the program has yet to start.
func (g *Group) mayApplyLater(q *query.Compiled) bool {
	if !process.FollowsChildren || !strings.HasSuffix(q.File, ".go") || strings.HasSuffix(q.File, "_test.go") {
		return false
	}
	if _, err := os.Stat(q.File); err != nil {
		return false
	}
	startsProcesses := func(s *Session) bool { return s.agent.StartsProcesses() }
	hasFile := func(s *Session) bool { return s.hasFile(q.File) }
	return slices.ContainsFunc(g.sessions, startsProcesses) && !slices.ContainsFunc(g.sessions, hasFile)
}

// hasFile reports whether a source file is in scope, or has code in the binary.
func (s *Session) hasFile(path string) bool {
	compiled := s.CompiledName(path)
	target, unlock := s.process.Lock()
	defer unlock()
	return s.binary.Table.InScope(path) || slices.Contains(target.BinInfo().Sources, compiled)
}

// Mute sets whether searches skip the matches on a line, in all present and later processes.
func (g *Group) Mute(line api.Line, muted bool) {
	for _, s := range g.sessions {
		s.Mute(line, muted)
	}
}

// SiteLine is like [Session.SiteLine], for a line in the binary of any process, or in another binary of the series.
func (g *Group) SiteLine(line api.Line) (api.Line, error) {
	var firstErr error
	for _, s := range slices.Concat([]*Session{g.current}, g.sessions) {
		spelled, err := s.SiteLine(line)
		if err == nil {
			return spelled, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if spelled, found := g.siteLineInSeries(line); found {
		return spelled, nil
	}
	return line, firstErr
}
