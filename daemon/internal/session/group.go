package session

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/instrument"
)

// A Group holds a [Session] for a program's first process, and one for each of its probed descendants, which
// are called children here. They share a query and muted lines, and they run and pause together. The program
// ends when its first process does. If that is a command with no session (group_command.go), all sessions are children.
//
// A method that has the name of a method of Session does the same for the whole program.
// A Group is not safe for concurrent use.
type Group struct {
	config   GroupConfig
	command  *command   // nil unless the first process is a command
	sessions []*Session // in the order in which they were added, so the first process comes first
	current  *Session   // the session that has made the last stop, or the result of First if the program runs freely
	pending  []result   // what sessions have returned, and the Group has not passed on yet

	// sharedSessions is a copy of sessions, for [Group.Abandon].
	sharedSessions atomic.Pointer[[]*Session]

	attended     bool
	query        *query.Compiled // nil if there is no query
	mutedLines   map[api.Line]bool
	reported     map[Place]bool
	endedRepeats int // the repeats since the last stop in sessions that have left the Group

	binaries   binaryCache
	commands   map[string]bool // the paths of the executables that processes have started
	unsearched []api.UnsearchedChild
}

// A GroupConfig says what a [Group] is made of. The Group calls
// its functions one at a time, during calls of the Group's methods.
type GroupConfig struct {
	Tree   *process.Tree // if the process was launched, it must have the Tree's environment
	First  *process.Process
	Binary *instrument.Binary   // what First runs
	Series []*instrument.Binary // all binaries that the search runs one after the other, including Binary

	// Prepare is called for each session, before its process is resumed.
	Prepare func(*Session)
	// UnsearchedChanged is called when the result of [Group.Unsearched] has changed.
	UnsearchedChanged func()
}

// NewGroup returns a Group that has taken over the process and the Tree. If it fails, it closes both.
func NewGroup(config GroupConfig) (*Group, error) {
	config.Tree.SetRoot(config.First)
	first, err := New(config.First, config.Binary)
	if err != nil {
		config.Tree.Close()
		return nil, err
	}
	g := newGroup(config)
	g.current = first
	g.setSessions([]*Session{first})
	g.binaries.addRunning(first.Pid(), config.Binary)
	g.connect(first)
	if config.First.Attached() {
		g.followRunningChildren()
	}
	return g, nil
}

// newGroup returns a Group with no session.
func newGroup(config GroupConfig) *Group {
	g := &Group{config: config, mutedLines: make(map[api.Line]bool), commands: make(map[string]bool)}
	g.setSessions(nil)
	return g
}

// connect makes a session use what the Group's sessions share, except for the query.
func (g *Group) connect(s *Session) {
	for line := range g.mutedLines {
		g.muteIn(s, line, true)
	}
	s.onCommand = g.noteCommand
	g.config.Prepare(s)
}

// setSessions replaces the list of sessions. Nobody may change the new list afterwards.
func (g *Group) setSessions(sessions []*Session) {
	g.sessions = sessions
	g.sharedSessions.Store(&sessions)
}

// replace puts next in the place of a session whose process has called exec.
func (g *Group) replace(old, next *Session) {
	g.endedRepeats += old.TakeRepeats()
	sessions := slices.Clone(g.sessions)
	sessions[slices.Index(sessions, old)] = next
	g.setSessions(sessions)
	if g.current == old {
		g.current = next
	}
}

// First returns the session of the program's first process, or nil if that is a command.
func (g *Group) First() *Session {
	if g.command != nil {
		return nil
	}
	return g.sessions[0]
}

// Pid returns the id of the program's first process.
func (g *Group) Pid() int {
	if g.command != nil {
		return g.command.Process.Pid()
	}
	return g.First().Pid()
}

// children returns all sessions but the result of [Group.First].
func (g *Group) children() []*Session {
	if g.command != nil {
		return g.sessions
	}
	return g.sessions[1:]
}

// Current returns the session of the process in which the program has paused.
// It is nil for a command that has been held since its start.
func (g *Group) Current() *Session { return g.current }

// Sessions returns the sessions of the processes that have not ended, starting with the first process.
func (g *Group) Sessions() []*Session {
	return slices.DeleteFunc(slices.Clone(g.sessions), (*Session).Ended)
}

// Close kills or releases the first process. It releases each child that survives that.
func (g *Group) Close() api.Exit {
	if g.command != nil {
		return g.closeCommand()
	}
	exit := g.First().Close()
	g.config.Tree.StopListening()
	endedByItself := !exit.Stopped && !exit.Detached
	for _, child := range g.children() {
		path := executablePath(child.Pid())
		if child.Close().Detached && endedByItself {
			g.noteUnsearched(path, reasonOutlived)
		}
	}
	g.noteUnannounced()
	g.config.Tree.Close()
	return exit
}

// Abandon is like [Session.Abandon], and may be called while another goroutine is stuck in the Group.
func (g *Group) Abandon() api.Exit {
	sessions := *g.sharedSessions.Load()
	if g.command != nil {
		return g.abandonCommand(sessions)
	}
	exit := sessions[0].Abandon()
	g.config.Tree.StopListening()
	for _, child := range sessions[1:] {
		child.Abandon()
	}
	return exit
}

// CheckKilled reports whether the first process has been killed while it
// was stopped. It also lets the parent of a killed child hear of that.
func (g *Group) CheckKilled() bool {
	for _, child := range g.children() {
		if child.CheckKilled() {
			g.remove(child)
		}
	}
	if g.command != nil {
		return g.command.Process.Ended()
	}
	return g.First().CheckKilled()
}

// InterruptPending reports whether Ctrl-C has sent a signal to the first process while it was stopped.
func (g *Group) InterruptPending() bool { return g.command == nil && g.First().InterruptPending() }

// Ended reports whether the first process has ended, or the debugger has lost it.
func (g *Group) Ended() bool {
	if g.command != nil {
		return g.command.Process.Ended()
	}
	return g.First().Ended()
}

// SetAttended says whether a person is watching.
func (g *Group) SetAttended(on bool) error {
	g.attended = on
	return g.forEach(func(s *Session) error { return s.SetAttended(on) })
}

// Disarm turns the search off in all processes.
func (g *Group) Disarm() error { return g.forEach((*Session).Disarm) }

// forEach calls f for each process that has not ended, and returns the errors.
// An error does not count if it has come about because a child was killed.
func (g *Group) forEach(f func(*Session) error) (all error) {
	for _, s := range g.Sessions() {
		err := f(s)
		if err != nil && s != g.First() && s.CheckKilled() {
			g.remove(s)
		} else {
			all = errors.Join(all, err)
		}
	}
	return all
}

// FollowExec carries on after [ErrReplaced]. It reports whether the first process has a new
// session, which has no query yet and is unattended. See [Session.FollowExec].
func (g *Group) FollowExec() (followed bool, _ error) {
	next, err := g.First().FollowExec()
	if next != nil {
		g.replace(g.First(), next)
		g.connect(next)
	} else if err == nil {
		g.noteUnfollowed(g.First().Pid())
	}
	return next != nil, err
}

// Searchable reports whether any process still runs a binary with probes, or a command may yet start one.
func (g *Group) Searchable() bool {
	return g.command != nil || !g.First().calledExec || len(g.children()) > 0
}

// Repeats returns how many repeats the search has passed over since the last stop.
func (g *Group) Repeats() int {
	count := g.endedRepeats
	for _, s := range g.sessions {
		count += s.Repeats()
	}
	return count
}

// TakeRepeats is like [Group.Repeats], and starts the count again.
func (g *Group) TakeRepeats() int {
	count := g.endedRepeats
	g.endedRepeats = 0
	for _, s := range g.sessions {
		count += s.TakeRepeats()
	}
	return count
}
