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
	if g.command != nil {
		if err := g.prepareCommandFor(q); err != nil {
			return err
		}
	}
	// A session that refuses a query keeps its old one. So nothing changes unless some session accepts.
	refusals := make(map[*Session]error)
	for _, s := range g.sessions {
		err := s.SetQuery(g.queryFor(s, q))
		if err != nil && s == g.First() && !isInapplicable(err) {
			return err
		}
		if err != nil {
			refusals[s] = err
		}
	}
	if len(refusals) == len(g.sessions) && !g.mayApplyLater(q) && !g.appliesInSeries(q) {
		return refusals[g.sessionWithFile(q.File)]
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

// sessionWithFile returns the session whose refusal of a file's line says most. There must be a session.
func (g *Group) sessionWithFile(path string) *Session {
	if g.command == nil {
		return g.First()
	}
	return g.sessions[max(0, slices.IndexFunc(g.sessions, func(s *Session) bool { return s.hasFile(path) }))]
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
	hasFile := func(s *Session) bool { return s.hasFile(q.File) }
	if g.command != nil {
		// A file that has been edited is about to be built again.
		isUpToDate := func(s *Session) bool { return hasFile(s) && !s.sources.edited(q.File) }
		return q.File == "" || !slices.ContainsFunc(g.sessions, isUpToDate)
	}
	if !process.FollowsChildren || !strings.HasSuffix(q.File, ".go") || strings.HasSuffix(q.File, "_test.go") {
		return false
	}
	if _, err := os.Stat(q.File); err != nil {
		return false
	}
	startsProcesses := func(s *Session) bool { return s.agent.StartsProcesses() }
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
	if muted {
		g.mutedLines[line] = true
	} else {
		delete(g.mutedLines, line)
	}
	for _, s := range g.sessions {
		g.muteIn(s, line, muted)
	}
}

// muteIn is like [Group.Mute], for one process.
func (g *Group) muteIn(s *Session, line api.Line, muted bool) {
	found := true
	if g.command != nil {
		line, found = g.command.LocateMute(s.Table(), line)
	}
	if found {
		s.Mute(line, muted)
	}
}

// SiteLine is like [Session.SiteLine], for a line in the binary of any process, or in another binary of the series.
func (g *Group) SiteLine(line api.Line) (api.Line, error) {
	var firstErr error
	for _, s := range slices.Concat([]*Session{g.current}, g.sessions) {
		if s == nil {
			continue
		}
		spelled, err := s.SiteLine(line)
		if err == nil {
			return spelled, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if spelled, found := g.siteLineInSeries(line); found {
		return spelled, nil
	}
	if g.command != nil {
		return g.siteLineInBuilds(line)
	}
	return line, firstErr
}
