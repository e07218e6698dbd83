// This file has the operations that lead from a match, or from an answer, to the line behind a text.

package engine

import (
	"context"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/daemon/internal/where"
	"github.com/rtsearch/rtsearch/internal/source"
)

// WhereOptions describes the engine's program to package where. Any goroutine may call it.
func (e *Engine) WhereOptions() where.Options {
	return where.Options{
		Test:     e.config.Options.Test,
		Keyboard: e.config.Streams.Terminal != "" || !e.config.Streams.NoInput && term.IsTerminal(int(os.Stdin.Fd())),
	}
}

// noteMatch makes a stop the latest match if it is at a match, and gives it the birth of its error.
func (e *Engine) noteMatch(stop *session.Stop) {
	if stop.Match == nil {
		return
	}
	paused := e.session.Current()
	if e.command != nil {
		e.answers.Load().UseRecord(e.command.parts.of(paused.Pid()))
	}
	stop.Birth = e.answers.Load().At(&stop.Stop, paused.WholeStack(stop), paused.Table(), paused.NumberInRecord()).Birth
}

// LatestMatch returns the latest match of the program that was started last, or nil. Any goroutine may call it.
func (e *Engine) LatestMatch() *where.Match { return e.answers.Load().Latest() }

// Back searches for a pause, and first restarts the program if only that makes the pause's line run again.
func (e *Engine) Back(params api.BackParams) (Reply, error) {
	pause, err := e.choosePause(params)
	if err != nil {
		return Reply{}, err
	}
	q := pause.Query()
	q.At = e.resolveLine(q.At)
	if slices.Contains(e.State().Muted, q.At) {
		if _, err := e.Unmute(q.At); err != nil {
			return Reply{}, err
		}
	}
	return e.control(func() (*Outcome, error) {
		if e.isCommand() {
			q, err = e.followPause(q, pause.Checksum)
			if err != nil {
				return nil, err
			}
		}
		sameQuery := e.hasQuery(q)
		restart := e.session == nil || pause.Trigger == "" && e.config.PID == 0
		var change func(*api.State)
		if restart {
			change, err = e.restartWith(q)
		} else {
			change, err = e.setQuery(q, api.Every)
		}
		switch {
		case err != nil:
			return nil, err
		case !params.Prepare:
			return e.search(api.Every, sameQuery && !restart, change), nil
		case restart:
			e.setRun(nil, change)
			return e.starting.outcome, nil
		}
		e.endSearch(change)
		return nil, nil
	})
}

// restartWith is like setQuery, and also requests a new program. The query's line may have moved since the old program
// was built. So restartWith follows it, and unlike [Engine.Restart] does not mind if the old program refuses the query.
func (e *Engine) restartWith(q api.Query) (change func(*api.State), err error) {
	if err := e.input.checkRepeatable(); err != nil {
		return nil, err
	}
	if e.config.Exec == "" && !e.isCommand() {
		q.At, err = e.snapshot.lineOnDisk(q.At)
		if err != nil {
			return nil, err
		}
	}
	compiled, err := session.CompileQuery(q)
	if err != nil {
		return nil, err
	}
	e.anchorQuery(q.At)
	// The old program carries on if the build fails, and must not then search for the old query.
	if e.session != nil && e.session.SetQuery(compiled) != nil {
		if err := e.session.SetQuery(nil); err != nil {
			return nil, err
		}
	}
	e.query = compiled
	e.requestStart()
	return func(s *api.State) { s.Query, s.Filter = &q, api.Every }, nil
}

// choosePause returns the pause that the parameters of Back stand for.
func (e *Engine) choosePause(params api.BackParams) (*api.Pause, error) {
	if params.Pause != nil {
		return params.Pause, nil
	}
	result, err := e.LatestMatch().Behind(context.Background())
	if err != nil {
		return nil, err
	}
	chosen, err := result.Choose(params.Answer)
	if err != nil {
		return nil, err
	}
	return chosen.Pause, nil
}

// lineOnDisk converts a line of the compiled text to the same line in the file as it is now.
func (s snapshot) lineOnDisk(line api.Line) (api.Line, error) {
	compiled := s[line.File].text
	now, err := os.ReadFile(line.File)
	if compiled == "" || err != nil || string(now) == compiled {
		return line, nil //nolint:nilerr // The build reports a file that is gone.
	}
	number, ok := source.FollowLine(compiled, string(now), line.Line)
	if !ok {
		return line, api.Errorf(api.CodeInvalidParams, "%s:%d has been edited since the build; restart, and search again", line.File, line.Line)
	}
	return api.Line{File: line.File, Line: number}, nil
}
