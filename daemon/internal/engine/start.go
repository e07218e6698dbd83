package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Program is a daemon.Program, which describes it.
type Program struct {
	PID           int
	Exec, Package string
	Options       instrument.Options
	Args          []string
	Streams       process.Streams
}

// A start is a request for a new program.
type start struct {
	before  api.State // what holds again if it fails
	cancel  context.CancelCauseFunc
	ctx     context.Context
	outcome *Outcome
}

// beginStart asks for a new program, unless one is on its way.
func (e *Engine) beginStart() {
	if e.starting == nil {
		e.starting = &start{before: e.State(), outcome: newOutcome()}
		e.starting.ctx, e.starting.cancel = context.WithCancelCause(context.Background())
	}
}

// start builds the program. Only if that succeeds does it end the one before.
func (e *Engine) start() {
	binary, err := e.build(e.starting.ctx)
	attempt := e.starting
	e.starting = nil
	attempt.cancel(nil)
	if err == nil {
		e.release()
		if err = e.launch(binary); err != nil && e.session == nil {
			binary.Close()
		}
	}
	switch {
	case err == nil:
		muted, dropped := e.carryMutes()
		e.publish(func(s *api.State) {
			s.Program = describe(e.session, binary.Table, e.config.PID != 0)
			s.Muted, s.Program.Warnings = muted, append(s.Program.Warnings, dropped...)
			if e.motion != nil {
				s.Status = api.Running
			}
		})
		if e.motion == nil {
			e.settle(e.session.Pause())
		}
	case e.quit:
		e.end(nil)
	case e.session == nil || binary != nil:
		e.end(err)
	default:
		e.resumeOld(attempt.before, err)
	}
	attempt.outcome.resolve(e.State(), err)
}

// resumeOld goes back to the program that a failed build was to replace.
func (e *Engine) resumeOld(before api.State, failure error) {
	failed := e.motion
	e.motion = nil
	if before.Status == api.Running {
		e.motion = &motion{outcome: newOutcome()}
		if before.Searching && e.query != nil {
			e.motion.kind, e.motion.filter = searching, before.Filter
		}
	}
	failed.finish(e.publish(func(s *api.State) { s.Status, s.Stop, s.Error = before.Status, before.Stop, failure.Error() }), failure)
}

// build answers the mail meanwhile. The old program stays stopped, since this
// goroutine is the one that would have to follow it.
func (e *Engine) build(ctx context.Context) (binary *instrument.Binary, err error) {
	built := make(chan struct{})
	go func() {
		defer close(built)
		binary, err = e.obtain(ctx)
	}()
	for {
		select {
		case <-e.mail.drain().Done():
			continue
		case <-built:
		}
		if ctx.Err() == nil {
			return binary, err
		} else if err == nil {
			binary.Close()
		}
		return nil, context.Cause(ctx)
	}
}

func (e *Engine) obtain(ctx context.Context) (*instrument.Binary, error) {
	path, name := e.config.Exec, e.config.Exec
	if pid := e.config.PID; pid != 0 {
		var err error
		if path, err = process.Executable(pid); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there is no process %d", pid)
		} else if errors.Is(err, fs.ErrPermission) {
			return nil, fmt.Errorf("cannot attach to process %d: it belongs to another user", pid)
		} else if err != nil {
			return nil, fmt.Errorf("cannot attach to process %d: %w", pid, err)
		}
		name = fmt.Sprint("process ", pid)
	}
	if path != "" {
		binary, err := instrument.Open(path)
		if errors.Is(err, site.ErrNoTable) {
			err = fmt.Errorf("%s has no probes; build it with 'rtsearch build -o BINARY', and run that", name)
		}
		return binary, err
	}
	options, compiled := e.config.Options, 0
	options.Progress = func(pkg string) {
		compiled++
		e.view.progress(api.Progress{Compiled: compiled, Package: pkg})
	}
	binary, err := instrument.Build(ctx, e.config.Package, options)
	return binary, withCause(err)
}

// launch starts a session, and gives it the query and the hooks, which outlast a program.
func (e *Engine) launch(binary *instrument.Binary) (err error) {
	var p *process.Process
	if e.config.PID != 0 {
		p, err = process.Attach(e.config.PID)
	} else {
		var dir string
		if e.config.Options.Test {
			dir = binary.PackageDir
		}
		if info, err := os.Stdin.Stat(); err == nil && info.Mode().IsRegular() && !e.config.Streams.NoInput {
			_, _ = os.Stdin.Seek(e.input, io.SeekStart) // a restart reads it again
		}
		p, err = process.Launch(append([]string{binary.Path}, e.config.Args...), dir, e.config.Streams)
	}
	if err != nil {
		return err
	}
	if e.session, err = session.New(p, binary); err != nil {
		return err
	}
	e.binary = binary
	for hook := range e.hooks {
		(*hook)(e.session)
	}
	return errors.Join(e.session.Attend(e.attended()), e.session.Search(e.query))
}

func describe(s *session.Session, table *site.Table, attached bool) *api.Program {
	p := &api.Program{PID: s.Debugger().ProcessPid(), Attached: attached, Packages: len(table.Packages()), Warnings: table.Warnings()}
	p.Sites, p.Unprobed = table.Count()
	return p
}
