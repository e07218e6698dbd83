package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/debugger"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/daemon/internal/where"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A start is a request for a new program.
type start struct {
	before  api.State       // the state to go back to if the build fails and there is an old program
	ctx     context.Context // the context of the build
	cancel  context.CancelCauseFunc
	outcome *Outcome
	check   *query.Compiled // the new program must have the place of this query; it may be nil
}

// requestStart makes the owner's loop start a new program, unless a start is under way.
func (e *Engine) requestStart() {
	if e.starting != nil {
		return
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	e.starting = &start{before: e.State(), ctx: ctx, cancel: cancel, outcome: newOutcome()}
}

// start builds and launches the program that e.starting asks for. It ends the old program only if the
// build succeeds.
func (e *Engine) start() {
	request := e.starting
	series, err := e.awaitSeries(request.ctx)
	e.starting = nil
	request.cancel(nil)
	if err == nil {
		err = e.checkBuilt(series, request.check)
		if err != nil {
			series.Close()
		}
	}
	built := err == nil
	if built {
		e.closeSession()
		err = series.ExplainLaunch(e.launchFirst(series))
	}
	if err == nil {
		e.publishNewProgram()
	}
	e.finishStart(request, built, err)
}

// finishStart deals with the failure of a start, if err is not nil, and gives the clients its outcome.
// built says that the start has come far enough to end the old program.
func (e *Engine) finishStart(request *start, built bool, err error) {
	switch {
	case err == nil:
	case e.quit:
		e.endProgram(nil)
	case built || e.session == nil:
		e.endProgram(err)
	default:
		e.returnToOldProgram(request.before, err)
	}
	request.outcome.resolve(e.State(), err)
}

// checkBuilt returns an error if the old program is to stay although the build has succeeded. q may be nil.
func (e *Engine) checkBuilt(series *instrument.Series, q *query.Compiled) error {
	if err := series.CheckDebugger(); err != nil {
		return err
	}
	if q != nil && e.session != nil {
		if err := session.CheckPlaceInBinaries(series.Binaries, q); err != nil {
			return err
		}
	}
	return e.input.checkRepeatable() // More of a pipe may have been passed on during the build.
}

// publishNewProgram tells the clients of a program that has just been launched. It pauses the program
// if no run has been asked for.
func (e *Engine) publishNewProgram() {
	muted, muteWarnings := e.carryOverMutes()
	program := &api.Program{
		PID:      e.session.First().Pid(),
		Attached: e.config.PID != 0,
		Tested:   e.series.Binary().Table.Tested(),
		Warnings: append(e.series.Warnings(), muteWarnings...),
		Record:   e.recording.Run().Path,

		Unsearched: e.session.Unsearched(),
	}
	if e.recordErr != nil {
		program.Warnings = append(program.Warnings, e.recordErr.Error())
	}
	program.Packages, program.Sites, program.Unprobed = e.series.Count()
	if len(e.series.Binaries) > 1 {
		program.Position = 1
	}
	e.answers.Store(where.NewRun(program, e.WhereOptions()))
	e.publish(func(s *api.State) {
		s.Program = program
		s.Muted = muted
		if e.run != nil {
			s.Status = api.Running
		}
	})
	if e.run == nil {
		e.handleStop(e.session.Pause())
	}
}

// returnToOldProgram lets the old program carry on as it was before a restart whose build has failed.
func (e *Engine) returnToOldProgram(before api.State, failure error) {
	failed := e.takeRun()
	if before.Status == api.Running {
		e.run = newRun(continuing)
		if before.Searching && e.query != nil {
			e.run.mode = searching
			e.run.filter = before.Filter
		}
	}
	state := e.publish(func(s *api.State) {
		s.Status = before.Status
		s.Stop = before.Stop
		s.Error = failure.Error()
	})
	failed.finish(state, failure)
}

// await has another goroutine call work, and performs operations until that is
// done. Any old program stays stopped meanwhile, because only the owner could follow it.
func (e *Engine) await(work func()) {
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		work()
	}()
	for {
		untilNextOperation := e.queue.drain()
		select {
		case <-untilNextOperation.Done():
		case <-finished:
			return
		}
	}
}

// awaitSeries obtains the binaries through [Engine.await]. If ctx is done, the error is its cause.
func (e *Engine) awaitSeries(ctx context.Context) (series *instrument.Series, err error) {
	e.await(func() { series, err = e.obtainSeries(ctx) })
	if ctx.Err() == nil {
		return series, err
	}
	if err == nil {
		series.Close()
	}
	return nil, context.Cause(ctx)
}

// obtainSeries opens or builds the configured binaries. Any goroutine may call it.
func (e *Engine) obtainSeries(ctx context.Context) (*instrument.Series, error) {
	if err := debugger.Check(); err != nil {
		return nil, err
	}
	switch {
	case e.config.PID != 0:
		return openBinaryOfProcess(e.config.PID)
	case e.config.Exec != "":
		return openBinary(e.config.Exec, e.config.Exec)
	}
	compiled := 0
	options := e.config.Options
	options.Progress = func(pkg string) {
		compiled++
		e.publisher.publishProgress(api.Progress{Compiled: compiled, Package: pkg})
	}
	series, err := instrument.BuildSeries(ctx, e.config.Packages, options)
	return series, withCause(err)
}

// openBinaryOfProcess opens the probed binary that a process runs.
func openBinaryOfProcess(pid int) (*instrument.Series, error) {
	path, err := process.Executable(pid)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no process %d", pid)
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("cannot attach to process %d: it belongs to another user", pid)
	case err != nil:
		return nil, fmt.Errorf("cannot attach to process %d: %w", pid, err)
	}
	return openBinary(path, fmt.Sprint("process ", pid))
}

// openBinary opens a probed binary. If the binary has no probes, the error calls it by the given name.
func openBinary(path, name string) (*instrument.Series, error) {
	binary, err := instrument.Open(path)
	if errors.Is(err, site.ErrNoTable) {
		return nil, fmt.Errorf("%s has no probes; build it with 'rtsearch build -o BINARY', and run that", name)
	}
	if err != nil {
		return nil, err
	}
	return instrument.SeriesOf(binary), nil
}

// launchFirst takes over a series, begins its record, and launches its first binary.
// The caller must close the session, even after a failure.
func (e *Engine) launchFirst(series *instrument.Series) error {
	e.series = series.Begin()
	if e.config.PID == 0 {
		e.recording, e.recordErr = e.config.BeginRecording(series)
	}
	return e.launch()
}

// launch puts the present binary of the series under the debugger, and sets e.session.
func (e *Engine) launch() (err error) {
	e.session, err = e.newGroup(e.series.Binary())
	if err != nil {
		return err
	}
	return e.configureSession()
}

// launchOrAttach returns the stopped process of the configured program.
func (e *Engine) launchOrAttach(binary *instrument.Binary, tree *process.Tree) (*process.Process, error) {
	if e.config.PID != 0 {
		return process.Attach(e.config.PID)
	}
	dir := cmp.Or(binary.WorkDir, e.config.Dir)
	stdin, release, err := e.input.open()
	if err != nil {
		return nil, err
	}
	defer release()
	command := slices.Concat([]string{binary.Path}, binary.Flags, e.config.Args)
	return process.Launch(command, dir, tree.Environ(e.recording.Environ(e.config.Env)), stdin, e.config.Streams)
}

// configureSession gives a new session the settings that outlast a program: whether a person is watching, and the query.
func (e *Engine) configureSession() error {
	attendErr := e.session.SetAttended(e.attendees > 0)
	queryErr := e.session.SetQuery(e.query)
	return errors.Join(attendErr, queryErr)
}
