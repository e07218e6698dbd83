// This file adds children to a Group, and removes them.

package session

import (
	"errors"
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
)

// followRunningChildren adds the probed descendants of a program that has been attached to.
func (g *Group) followRunningChildren() {
	for _, pid := range g.config.Tree.Descendants() {
		g.follow(pid, false)
	}
}

// admit is called for a descendant that waits at its start. It returns the process's new session, or nil if it gets none.
func (g *Group) admit(pid int) *Session {
	if g.command != nil && (g.hasProcess(pid) || !g.admitToCommand(pid)) {
		return nil
	}
	return g.follow(pid, true)
}

// hasProcess reports whether a process has a session.
func (g *Group) hasProcess(pid int) bool {
	return slices.ContainsFunc(g.sessions, func(s *Session) bool { return s.Pid() == pid })
}

// follow adds a descendant to the Group, and returns its session. announced says that the process
// waits at its start. If the process cannot be searched, follow notes why, and returns nil.
func (g *Group) follow(pid int, announced bool) *Session {
	// A process can be found among the descendants while its announcement is on its way.
	if g.hasProcess(pid) {
		return nil
	}
	child, err := g.attach(pid, announced)
	if err != nil {
		g.noteUnsearched(executablePath(pid), reasonOf(err))
		return nil
	}
	g.setSessions(append(slices.Clip(g.sessions), child))
	g.configureChild(child)
	return child
}

// attach returns a session for a descendant. It does not touch a process that has no probes.
func (g *Group) attach(pid int, announced bool) (*Session, error) {
	if _, err := g.binaries.openRunning(pid); err != nil {
		return nil, err
	}
	p, err := g.config.Tree.Attach(pid, announced)
	if err != nil {
		return nil, err
	}
	// The process may have called exec before it was stopped.
	cached, err := g.binaries.openRunning(pid)
	if err != nil {
		p.Close()
		return nil, err
	}
	return New(p, cached.binary)
}

// configureChild gives a child's new session the settings of the Group.
func (g *Group) configureChild(child *Session) {
	child.child = describeProcess(child.Pid())
	child.launched = g.command != nil
	g.connect(child)
	_ = child.SetAttended(g.attended) // A process that cannot be written to is gone, which the next resume reports.
	refusal := child.SetQuery(g.queryFor(child, g.query))
	g.finishSetQuery(child, refusal)
	if g.command != nil && isInapplicable(refusal) && child.Table().InScope(g.query.File) { // No client has been refused the line.
		g.noteUnsearched(executablePath(child.Pid()), refusal.Error())
	}
}

func describeProcess(pid int) *api.Process {
	return &api.Process{PID: pid, Command: process.CommandLine(pid)}
}

// handleChildError deals with the error that has ended a child's run. If the child has called exec on a binary
// with probes, it returns the child's new session. Otherwise the child leaves the Group, and the result is nil.
func (g *Group) handleChildError(child *Session, err error) *Session {
	if errors.Is(err, ErrReplaced) {
		var next *Session
		next, err = child.FollowExec()
		if next != nil {
			g.replace(child, next)
			if g.command != nil { // A process that is under the debugger does not announce itself.
				g.command.noteStart(next.Pid(), next.binary)
			}
			g.configureChild(next)
			return next
		}
		if err == nil {
			g.noteUnfollowed(child.Pid())
		}
	}
	path := executablePath(child.Pid())
	if exit := child.Close(); err != nil && exit.Detached {
		g.noteUnsearched(path, reasonOf(err))
	}
	g.remove(child)
	return nil
}

// remove takes a child that has ended or has been released out of the Group.
func (g *Group) remove(child *Session) {
	g.endedRepeats += child.TakeRepeats()
	g.setSessions(slices.DeleteFunc(slices.Clone(g.sessions), func(s *Session) bool { return s == child }))
}
