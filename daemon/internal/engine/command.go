// This file runs a program that is a command, such as make or a reloader, whose probed processes come and go.

package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/daemon/internal/where"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// A commandRun is what the engine knows of one run of a command.
type commandRun struct {
	path   string                   // the executable
	builds *instrument.Interception // nil if the builds cannot be given probes
	env    []string                 // the environment in which they are

	parts  *recordParts
	counts map[packageKey]siteCount // of the latest build of each package
	probed int                      // how many probed processes have announced themselves

	outliving []*api.Process // the probed processes that run on after the command's end

	mu   sync.Mutex // guards the fields below, since builds report from other goroutines
	live bool       // the run's Program has been published, and its end has not
	held []string   // the warnings that have come at other times
}

type packageKey struct{ path, dir string }

type siteCount struct{ probed, unprobed int }

// isCommand reports whether the program is a command. Any goroutine may call it.
func (e *Engine) isCommand() bool { return len(e.config.Command) > 0 }

// startCommand is [Engine.start] for a command. It ends the old command only if the new one can be found.
func (e *Engine) startCommand() {
	request := e.starting
	var next *commandRun
	var err error
	e.await(func() { next, err = e.prepareCommand(request.ctx) })
	e.starting = nil
	if err == nil && request.ctx.Err() != nil {
		next.close()
		err = context.Cause(request.ctx)
	}
	request.cancel(nil)
	prepared := err == nil
	if prepared {
		e.closeSession()
		err = e.launchCommand(next)
	}
	if err == nil && e.run == nil { // The command runs all the same, but each probed process waits at its start.
		e.publishStop(api.Stop{Reason: api.AtEntry})
	}
	e.finishStart(request, prepared, err)
}

// prepareCommand returns a run that has not been launched. Any goroutine may call it.
func (e *Engine) prepareCommand(ctx context.Context) (_ *commandRun, err error) {
	c := &commandRun{env: e.config.Env, counts: make(map[packageKey]siteCount)}
	notify := func(notice instrument.Notice) {
		if notice.Warning {
			e.warn(c, notice.Text)
		} else if e.config.Remark != nil {
			e.config.Remark(notice.Text)
		}
	}
	c.builds, err = instrument.InterceptBuilds(context.WithoutCancel(ctx), e.config.Options, notify)
	if err != nil { // The command may run binaries that have probes already.
		e.warn(c, "the command's builds get no probes: "+err.Error())
	} else {
		c.env = c.builds.Environ(c.env)
	}
	c.path, err = process.LookCommand(e.config.Command[0], e.config.Dir, c.env)
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// close ends the run, and returns the probed binaries that its builds have left.
func (c *commandRun) close() (left []string) {
	c.setLive(false)
	if c.builds == nil {
		return nil
	}
	defer c.builds.Close()
	return c.builds.Left()
}

// launchCommand takes over a run, begins its record, sets e.session, and tells the clients.
// The caller must close the session, even after a failure.
func (e *Engine) launchCommand(c *commandRun) error {
	e.command = c
	e.recording, e.recordErr = e.config.BeginRecording(nil)
	c.parts = newRecordParts(e.recording)
	stdin, release, err := e.input.open()
	if err != nil {
		return err
	}
	defer release()
	tree := process.NewTree()
	env := e.recording.Environ(c.env)
	if process.FollowsCommands {
		env = tree.Environ(env)
	}
	started, err := process.StartCommand(c.path, e.config.Command, e.config.Dir, env, stdin, e.config.Streams)
	if err != nil {
		tree.Close()
		return err
	}
	e.session = session.NewCommandGroup(
		session.GroupConfig{Tree: tree, Prepare: e.prepareSession, UnsearchedChanged: e.publishUnsearched},
		session.CommandConfig{
			Process:     started,
			Watched:     func() bool { return len(e.onLaunch) > 0 },
			Starting:    e.noteStarting,
			Found:       func(binary *instrument.Binary) { e.noteBuild(binary.Table, nil) },
			Outlives:    func(p *api.Process) { c.outliving = append(c.outliving, p) },
			LocateMute:  e.locateMute,
			LocateQuery: e.locateQuery,
		})
	e.session.NoteEdit(e.State().Muted)
	e.publishNewCommand()
	return e.configureSession()
}

// publishNewCommand is [Engine.publishNewProgram] for a command.
func (e *Engine) publishNewCommand() {
	program := &api.Program{PID: e.session.Pid(), Command: e.config.Command, Record: e.recording.Run().Path}
	if e.recordErr != nil {
		program.Warnings = []string{e.recordErr.Error()}
	}
	e.answers.Store(where.NewRun(program, e.WhereOptions()))
	e.publish(func(s *api.State) {
		s.Program = program
		if e.run != nil {
			s.Status = api.Running
		}
	})
	e.warn(e.command, e.command.setLive(true)...)
}

// setLive sets c.live. If that is true, it takes the warnings that have been held.
func (c *commandRun) setLive(live bool) (held []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.live = live
	if live {
		held, c.held = c.held, nil
	}
	return held
}

// maxWarnings limits the warnings of a command, which are a part of each state that clients get. The latest are kept.
const maxWarnings = 32

// warn adds to the warnings of a command's run. Any goroutine may call it.
func (e *Engine) warn(c *commandRun, warnings ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.live {
		c.held = append(c.held, warnings...)
		return
	}
	for _, warning := range warnings {
		if !slices.Contains(e.State().Program.Warnings, warning) {
			e.changeProgram(func(p *api.Program) {
				p.Warnings = append(slices.Clone(p.Warnings[max(0, len(p.Warnings)+1-maxWarnings):]), warning)
			})
		}
	}
}

// noteStarting is called for each probed process of the command, before that joins the record.
func (e *Engine) noteStarting(p *api.Process, binary *instrument.Binary) {
	e.command.probed++
	e.command.parts.admit(p.PID, binary.Table)
	e.noteBuild(binary.Table, p)
}

// noteBuild tells the clients of a binary that the command runs, and of the process that is starting it if that is not nil.
func (e *Engine) noteBuild(table *site.Table, starting *api.Process) {
	c := e.command
	e.followEdits(table)
	e.publishQueryLine(table)
	e.warn(c, table.Warnings()...)
	for _, p := range table.Packages() {
		var count siteCount
		for i := range p.Sites {
			if p.Sites[i].Unprobed == "" {
				count.probed++
			} else {
				count.unprobed++
			}
		}
		c.counts[packageKey{p.Path, p.Dir}] = count
	}
	e.changeProgram(func(p *api.Program) {
		p.Packages, p.Sites, p.Unprobed = len(c.counts), 0, 0
		for _, count := range c.counts {
			p.Sites += count.probed
			p.Unprobed += count.unprobed
		}
		if starting != nil {
			p.Probed, p.Latest = c.probed, starting
		}
	})
}

// checkPausedProcesses lets the processes of a paused command end if they have been asked to, as a
// reloader asks before it starts a new build. If the process that has the stop is gone, the command runs on.
func (e *Engine) checkPausedProcesses() {
	if e.State().Status != api.Paused {
		return
	}
	e.session.ReleaseEnding()
	if paused := e.session.Current(); paused != nil && paused.Ended() {
		e.runOnWithout(paused)
	}
}

// runOnWithout resumes a command whose paused or stepping process has ended. It searches
// if it did before the pause, so that a search outlasts a rebuild. It counts as no client's doing.
func (e *Engine) runOnWithout(ended *session.Session) {
	step := e.takeRun()
	e.run = newRun(continuing)
	notice := fmt.Sprintf("process %d has ended or is ending; the command runs on", ended.Pid())
	if e.lastFilter != "" && e.query != nil {
		e.run.mode, e.run.filter = searching, e.lastFilter
		notice += ", and so does the search"
	}
	state := e.publish(func(s *api.State) { s.Status, s.Stop, s.Notice = api.Running, nil, notice })
	step.finish(state, nil)
}

// closeCommand ends the run of a command whose processes have been closed. It completes exit, unless that is nil.
func (e *Engine) closeCommand(exit *api.Exit) {
	c := e.command
	e.command = nil
	left := c.close()
	if exit == nil {
		return
	}
	warnings := c.held
	for _, p := range c.outliving {
		warnings = append(warnings, fmt.Sprintf("the command has left process %d running; to pause it, use 'rtsearch attach %[1]d'", p.PID))
	}
	// Only on Linux do the processes of a command announce themselves, but the processes of any system join the record.
	record := e.recording.Run().Path
	if c.probed+len(c.outliving) == 0 && (recordfile.IsUnused(record) || record == "" && process.FollowsCommands) {
		warnings = append(warnings, explainNoProcess(exit, left))
	}
	if len(left)+len(warnings) > 0 {
		exit.Builds = &api.Builds{Left: left, Warnings: warnings}
	}
}

// explainNoProcess returns the warning for a command that has started no probed process, and has left some probed binaries.
// Only if nothing else explains that does the warning suggest that the command's builds have got past rtsearch.
func explainNoProcess(exit *api.Exit, left []string) string {
	const firstSignalCode = 129
	switch {
	case !exit.Stopped && 0 < exit.Code && exit.Code < firstSignalCode:
		return "no probed process has run before the command failed"
	case len(left) > 0:
		return "no probed process has run; to search a binary that has probes, start it with 'rtsearch exec' too"
	}
	return api.NoProbedProcess
}
