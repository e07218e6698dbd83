// This file runs the processes of a Group together, and pauses them all when one has a stop.

package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
)

// A result is what a session has returned from a call that resumes its process. It has a stop or an error.
type result struct {
	session *Session
	stop    *Stop
	err     error
}

// A resumeFunc runs one process, in the manner of [Session.Continue].
type resumeFunc func(*Session, context.Context) (*Stop, error)

// Next returns the next match that filter accepts in any process, or any other stop that comes first.
func (g *Group) Next(ctx context.Context, filter api.Filter) (*Stop, error) {
	if g.query == nil {
		return nil, errNoQuery
	}
	g.current = g.First()
	if stop := g.queuedMatch(filter); stop != nil {
		return stop, nil
	}
	if len(g.pending) == 0 && !g.Searchable() {
		return nil, ErrReplaced
	}
	g.run(ctx, func(s *Session, ctx context.Context) (*Stop, error) {
		if s.search == nil || s.calledExec {
			return s.runUnarmed(ctx)
		}
		return s.Next(ctx, filter)
	})
	// A child may have matched just as the first process ended, and the end would lose that match.
	if len(g.pending) > 0 && g.pending[0].err != nil {
		if stop := g.queuedMatch(filter); stop != nil {
			return stop, nil
		}
	}
	return g.takeResult()
}

// queuedMatch returns a match that a process has stopped at already, or nil if there is none that filter accepts.
func (g *Group) queuedMatch(filter api.Filter) *Stop {
	for _, s := range g.sessions {
		if s.search == nil || s.calledExec {
			continue
		}
		if stop := s.queuedMatch(filter); stop != nil {
			g.current = s
			return stop
		}
	}
	return nil
}

// Continue runs all processes without searching, until one stops for another reason.
func (g *Group) Continue(ctx context.Context) (*Stop, error) {
	g.current = g.First()
	g.run(ctx, (*Session).Continue)
	return g.takeResult()
}

// BeginStep prepares a step in the process in which the program has paused.
func (g *Group) BeginStep(goroutine int64, direction api.Direction) error {
	if g.current == nil {
		return ErrNoProcess
	}
	if g.current.Ended() {
		return fmt.Errorf("process %d has ended", g.current.Pid())
	}
	return g.current.BeginStep(goroutine, direction)
}

// Step takes the step that [Group.BeginStep] has prepared. The other processes run meanwhile, since the
// step may have to wait for one of them. If the step's process is a child and ends, the program pauses.
// Below a command, the error is then [ErrProcessEnded].
func (g *Group) Step(ctx context.Context) (*Stop, error) {
	stepper := g.current
	if !stepper.Ended() {
		g.run(ctx, func(s *Session, ctx context.Context) (*Stop, error) {
			if s == stepper {
				return s.Step(ctx)
			}
			return s.runUnarmed(ctx)
		})
	}
	// The end of the step must not be left for a later call, which is no longer about that step.
	if i := slices.IndexFunc(g.pending, func(r result) bool { return r.session == stepper }); i > 0 {
		g.pending[0], g.pending[i] = g.pending[i], g.pending[0]
	}
	switch {
	case len(g.pending) > 0 || slices.Contains(g.sessions, stepper):
		return g.takeResult()
	case g.command != nil && g.current.Ended():
		return nil, ErrProcessEnded
	}
	return g.Pause()
}

// Pause cancels any step, and describes where its process stands. With no step, it describes the
// first process, or the latest probed process of a command.
func (g *Group) Pause() (*Stop, error) {
	if err := g.CheckPausable(); err != nil {
		return nil, err
	}
	if g.current == nil || g.current.Ended() {
		g.current = cmp.Or(g.First(), g.sessions[len(g.sessions)-1])
	}
	return g.current.Pause()
}

// takeResult returns the oldest pending result, and makes its session the current one. It returns nil, nil if there is none.
func (g *Group) takeResult() (*Stop, error) {
	if len(g.pending) == 0 {
		return nil, nil
	}
	r := g.pending[0]
	g.pending = g.pending[1:]
	g.current = r.session
	return r.stop, r.err
}

// run calls resume for each session, and for each child that announces itself meanwhile, all at once. When
// one call has a result for the program, or ctx is done, it stops all processes. The results go to g.pending.
// If a result is pending already, run resumes nothing.
func (g *Group) run(ctx context.Context, resume resumeFunc) {
	g.pending = slices.DeleteFunc(g.pending, result.isObsolete)
	if len(g.pending) > 0 {
		return
	}
	if g.command != nil {
		g.command.resumed = true
	}
	ctx, stopAll := context.WithCancel(ctx)
	defer stopAll()
	// The Tree's lock lets only one goroutine at a time use the Group and its sessions.
	tree := g.config.Tree
	finished := make(chan struct{})
	running := 0
	start := func(s *Session) {
		running++
		go func() {
			tree.Lock()
			g.runSession(ctx, s, resume, stopAll)
			tree.Unlock()
			finished <- struct{}{}
		}()
	}
	for _, s := range g.sessions {
		start(s)
	}
	// A command runs on even while it has no probed process.
	for running > 0 || g.command != nil && ctx.Err() == nil {
		var events runEvents // A child that starts during a pause waits, like the other processes.
		if ctx.Err() == nil {
			events = g.runEvents(ctx)
		}
		select {
		case <-finished:
			running--
		case <-events.stopped:
		case <-events.commandEnded:
			tree.Lock()
			g.pending = append(g.pending, result{err: g.command.Process.Wait()})
			tree.Unlock()
			stopAll()
		case <-events.graceEnded:
			tree.Lock()
			children := g.followSurvivors()
			tree.Unlock()
			for _, child := range children {
				start(child)
			}
		case announcement := <-events.announcements:
			tree.Lock()
			child := g.admit(announcement.Pid)
			tree.Unlock()
			announcement.Close()
			if child != nil {
				start(child)
			}
		}
	}
}

// runEvents has the channels that [Group.run] waits on, besides its sessions. A nil channel never has an event.
type runEvents struct {
	announcements <-chan process.Announcement
	stopped       <-chan struct{}
	commandEnded  <-chan struct{}
	graceEnded    <-chan time.Time // see [Group.ReleaseEnding]
}

func (g *Group) runEvents(ctx context.Context) runEvents {
	events := runEvents{announcements: g.config.Tree.Announcements(), stopped: ctx.Done()}
	if g.command != nil {
		events.commandEnded, events.graceEnded = g.command.Process.Done(), g.command.graceEnded
	}
	return events
}

// runSession calls resume, and then stopAll. But a child that ends or calls
// exec does not stop the other processes, unless it was taking a step.
func (g *Group) runSession(ctx context.Context, s *Session, resume resumeFunc, stopAll func()) {
	for s != nil {
		stop, err := resume(s, ctx)
		stepping := s == g.current
		isGone := err != nil && s != g.First() && (errors.Is(err, ErrReplaced) || s.CheckKilled() || s.Ended())
		if err == nil || s == g.First() || stepping && !isGone {
			if stop != nil || err != nil {
				g.pending = append(g.pending, result{session: s, stop: stop, err: err})
			}
			stopAll()
			return
		}
		if stepping {
			stopAll()
		}
		s = g.handleChildError(s, err)
	}
}

// isObsolete reports whether a result is a stop whose process has been killed since, or whose breakpoint is gone.
func (r result) isObsolete() bool {
	if r.stop == nil {
		return false
	}
	return r.session.Ended() || r.stop.Breakpoint != 0 && r.session.Debugger().FindBreakpoint(r.stop.Breakpoint) == nil
}
