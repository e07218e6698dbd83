// This file has what is special to the Group of a command, such as make or a reloader.
//
// The command's own process has no session, and its probed descendants come and go. They are put under the debugger
// only once there is a use for that, so a command that is only recorded needs no ptrace and loads no debug information.

package session

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A CommandConfig completes the [GroupConfig] of a command, which has no First, Binary or Series.
// Its functions are called as those of a GroupConfig are.
type CommandConfig struct {
	Process *process.Command // it must have the Tree's environment

	// Watched reports whether a client needs each process under the debugger even with no query, as for its breakpoints.
	Watched func() bool
	// Starting is called for each probed process before that joins the record.
	Starting func(*api.Process, *instrument.Binary)
	// Found is called for the binary of each process that is found running, and which may not have announced itself.
	Found func(*instrument.Binary)
	// Outlives is called at the end of a command that has succeeded, for each probed process that it leaves running.
	Outlives func(*api.Process)
	// LocateMute and LocateQuery return the position of a muted line, or of the query's line, in the build that has a table.
	LocateMute  func(*site.Table, api.Line) (_ api.Line, found bool)
	LocateQuery func(*site.Table, api.Line) api.Line
}

// A command is the state that only the Group of a command has.
type command struct {
	CommandConfig
	canDebug   bool             // the system is known to let this process debug the descendants
	resumed    bool             // the Group has run; until then, each probed process waits at its start
	passedOver bool             // a probed descendant may be running with no session
	started    map[int]bool     // the processes that Starting has been called for; some may have ended
	graceEnded <-chan time.Time // nil unless a process has been released in order to end
}

// ErrNoProcess is the error of an operation that needs a probed process, while a command has none.
var ErrNoProcess = api.Errorf(api.CodeState, "no probed process is running below the command")

// ErrProcessEnded reports that the process of a step has ended, and that the command runs on.
var ErrProcessEnded = errors.New("the process has ended")

// NewCommandGroup returns a Group that has taken over the command and the Tree.
func NewCommandGroup(config GroupConfig, commandConfig CommandConfig) *Group {
	config.Tree.SetCommand(commandConfig.Process)
	g := newGroup(config)
	g.command = &command{CommandConfig: commandConfig, started: make(map[int]bool)}
	return g
}

// noteStart is called for a process that has begun to run a probed binary.
func (c *command) noteStart(pid int, binary *instrument.Binary) {
	maps.DeleteFunc(c.started, func(pid int, _ bool) bool { return !process.Exists(pid) })
	c.started[pid] = true
	c.Starting(describeProcess(pid), binary)
}

// admitToCommand notes a descendant that has announced itself, and reports whether it is to get a session.
func (g *Group) admitToCommand(pid int) bool {
	cached, err := g.binaries.openRunning(pid)
	if err != nil {
		g.noteUnsearched(executablePath(pid), reasonOf(err))
		return false
	}
	g.command.noteStart(pid, cached.binary)
	wanted := g.query != nil || g.command.Watched()
	g.command.passedOver = g.command.passedOver || !wanted
	return wanted
}

// FollowRunning gives a session to each probed process of a command that has none yet. It
// fails if the system forbids that. The processes of any other program have their sessions already.
func (g *Group) FollowRunning() error {
	c := g.command
	if c == nil || c.Process.Ended() {
		return nil
	}
	if !c.canDebug {
		if err := c.Process.CheckDebugger(); err != nil {
			return api.Errorf(api.CodeFailed, "%v", err)
		}
		c.canDebug = true
	}
	if c.passedOver {
		g.followProbedDescendants()
	}
	return nil
}

// followProbedDescendants does the work of FollowRunning, and returns the new sessions.
func (g *Group) followProbedDescendants() (added []*Session) {
	g.command.passedOver = false
	for _, pid := range g.config.Tree.Descendants() {
		if g.hasProcess(pid) {
			continue
		}
		// Most descendants are shells and compilers, which nobody expects to be searched.
		cached, err := g.binaries.openRunning(pid)
		if err != nil {
			continue
		}
		g.command.Found(cached.binary)
		child := g.follow(pid, false)
		if child == nil {
			continue
		}
		added = append(added, child)
		if !g.command.started[pid] { // The process has been caught before it could announce itself, or cannot.
			g.command.noteStart(pid, cached.binary)
		}
	}
	return added
}

// prepareCommandFor checks a query as far as that needs no binary, and gives each probed process a session for it.
func (g *Group) prepareCommandFor(q *query.Compiled) error {
	if g.query == nil || g.query.Query != q.Query {
		if err := CheckPlaceInBinaries(nil, q); err != nil && !g.lacksSourceOf(q.File) {
			return err
		}
		g.command.passedOver = g.command.resumed // A process whose environment was cleared has not announced itself.
	}
	return g.FollowRunning()
}

// lacksSourceOf reports whether a binary that the command has run lately may have come from a file that is not on this machine.
func (g *Group) lacksSourceOf(path string) bool {
	for _, cached := range g.binaries {
		if mayBeAbsent(cached.binary.Table, path) {
			return true
		}
	}
	return false
}

// CheckPausable returns an error if there is no process in which the program could pause.
func (g *Group) CheckPausable() error {
	if err := g.FollowRunning(); err != nil {
		return err
	}
	if len(g.sessions) == 0 {
		return ErrNoProcess
	}
	return nil
}

// queryFor returns a query, which may be nil, with its line as the binary of a session has it.
func (g *Group) queryFor(s *Session, q *query.Compiled) *query.Compiled {
	if g.command == nil || q == nil || q.Line == 0 {
		return q
	}
	moved := *q
	moved.Line = g.command.LocateQuery(s.Table(), api.Line{File: q.File, Line: q.Line}).Line
	return &moved
}

// NoteEdit tells the Group that a new build has other source than the builds before it, and has the muted lines at new
// positions. The present processes keep the mutes that they have. As at a restart, no line counts as reported any more.
func (g *Group) NoteEdit(muted []api.Line) {
	clear(g.reported)
	clear(g.mutedLines)
	for _, line := range muted {
		g.mutedLines[line] = true
	}
}

// siteLineInBuilds is like [Session.SiteLine], for a line in a binary that a command has run lately.
func (g *Group) siteLineInBuilds(line api.Line) (api.Line, error) {
	if !isGo(line.File) && g.lacksSourceOf(line.File) { // It is an embedded file.
		return line, nil
	}
	if !isGo(line.File) {
		return sourceFileLine(line)
	}
	for _, cached := range slices.Backward(g.binaries) {
		if spelled, found := siteLine(cached.binary.Table, line); found {
			return spelled, nil
		}
	}
	if len(g.binaries) == 0 {
		return line, api.Errorf(api.CodeState, "the command has started no probed process yet, so it has no lines")
	}
	if g.lacksSourceOf(line.File) {
		return line, noSiteError(line)
	}
	return line, cmp.Or(requireFile(line.File), noSiteError(line))
}

// endingGrace is how long a process that has been asked to end stays outside the debugger.
const endingGrace = 5 * time.Second

// ReleaseEnding lets go of each process of a paused command that has been sent a signal to end. The sender
// may wait for that end, so neither a match nor a breakpoint may stop the process again on its way.
// A process that survives the signal gets a new session after a while.
func (g *Group) ReleaseEnding() {
	for _, child := range g.children() {
		if child.process.EndPending() {
			child.Close()
			g.remove(child)
			g.command.graceEnded = time.After(endingGrace)
		}
	}
}

// followSurvivors is called when the time that [Group.ReleaseEnding] allows is over. It returns the new sessions.
func (g *Group) followSurvivors() []*Session {
	g.command.graceEnded = nil
	return g.followProbedDescendants()
}

// closeCommand is [Group.Close] for a command.
func (g *Group) closeCommand() api.Exit {
	defer g.config.Tree.Close()
	if g.command.Process.Ended() && g.command.Process.Wait() == 0 { // After a failure or Ctrl-C, the others may be ending too.
		for _, pid := range g.outliving() {
			g.command.Outlives(describeProcess(pid))
		}
	}
	return g.command.Process.Close(func(ending bool) {
		if ending && g.current != nil && !g.current.Ended() {
			kill(g.current.Pid()) // The user has stopped the program at this line, so the next one must not run.
		}
		g.config.Tree.StopListening()
		for _, child := range g.sessions {
			child.Close()
		}
	})
}

// outliving returns the probed processes that are left of a command. A script may end
// just after it has put one in the background, so a process with no probes gets a moment to call exec.
func (g *Group) outliving() []int {
	const patience, interval = 200 * time.Millisecond, 20 * time.Millisecond
	isPlain := func(pid int) bool {
		_, err := g.binaries.openRunning(pid)
		return err != nil
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(interval) {
		left := g.config.Tree.Descendants()
		probed := slices.DeleteFunc(slices.Clone(left), isPlain)
		if len(left) == 0 || len(probed) > 0 || time.Now().After(deadline) {
			return probed
		}
	}
}

// abandonCommand is [Group.Abandon] for a command.
func (g *Group) abandonCommand(sessions []*Session) api.Exit {
	return g.command.Process.Close(func(bool) {
		g.config.Tree.StopListening()
		for _, child := range sessions {
			child.Abandon()
		}
	})
}

func kill(pid int) {
	if p, err := os.FindProcess(pid); err == nil {
		_ = p.Kill() // The process may have just ended.
		_ = p.Release()
	}
}
