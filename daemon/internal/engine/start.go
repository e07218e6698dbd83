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
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A start is a request for a new program.
type start struct {
	before  api.State       // the state to go back to if the build fails and there is an old program
	ctx     context.Context // the context of the build
	cancel  context.CancelCauseFunc
	outcome *Outcome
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
	binary, err := e.awaitBinary(request.ctx)
	e.starting = nil
	request.cancel(nil)
	built := err == nil
	if built {
		e.closeSession()
		err = e.launch(binary)
	}
	switch {
	case err == nil:
		e.publishNewProgram()
	case e.quit:
		e.endProgram(nil)
	case built || e.session == nil:
		e.endProgram(err)
	default:
		e.returnToOldProgram(request.before, err)
	}
	request.outcome.resolve(e.State(), err)
}

// publishNewProgram tells the clients of a program that has just been launched. It pauses the program
// if no run has been asked for.
func (e *Engine) publishNewProgram() {
	muted, muteWarnings := e.carryOverMutes()
	table := e.binary.Table
	program := &api.Program{
		PID:      e.session.First().Pid(),
		Attached: e.config.PID != 0,
		Packages: len(table.Packages()),
		Warnings: append(table.Warnings(), muteWarnings...),
		Record:   e.recording.Run().Path,

		Unsearched: e.session.Unsearched(),
	}
	if e.recordErr != nil {
		program.Warnings = append(program.Warnings, e.recordErr.Error())
	}
	program.Sites, program.Unprobed = table.Count()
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

// awaitBinary has another goroutine obtain the binary, and performs operations until that is done. Any
// old program stays stopped meanwhile, because only the owner could follow it. If ctx is done, the
// error is its cause.
func (e *Engine) awaitBinary(ctx context.Context) (*instrument.Binary, error) {
	var binary *instrument.Binary
	var err error
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		binary, err = e.obtainBinary(ctx)
	}()
	for waiting := true; waiting; {
		untilNextOperation := e.queue.drain()
		select {
		case <-untilNextOperation.Done():
		case <-finished:
			waiting = false
		}
	}
	if ctx.Err() == nil {
		return binary, err
	}
	if err == nil {
		binary.Close()
	}
	return nil, context.Cause(ctx)
}

// obtainBinary opens or builds the configured binary. Any goroutine may call it.
func (e *Engine) obtainBinary(ctx context.Context) (*instrument.Binary, error) {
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
	binary, err := instrument.Build(ctx, e.config.Package, options)
	return binary, withCause(err)
}

// openBinaryOfProcess opens the probed binary that a process runs.
func openBinaryOfProcess(pid int) (*instrument.Binary, error) {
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
func openBinary(path, name string) (*instrument.Binary, error) {
	binary, err := instrument.Open(path)
	if errors.Is(err, site.ErrNoTable) {
		return nil, fmt.Errorf("%s has no probes; build it with 'rtsearch build -o BINARY', and run that", name)
	}
	return binary, err
}

// launch puts the program under the debugger, and sets e.session. It takes over binary, even if it fails.
// There may be a session after a failure too, which the caller must close.
func (e *Engine) launch(binary *instrument.Binary) error {
	var err error
	e.session, err = e.newGroup(binary)
	if err != nil {
		e.recording.Discard()
		e.recording = nil
		binary.Close()
		return err
	}
	e.binary = binary
	return e.configureSession()
}

// launchOrAttach returns the stopped process of the configured program. A launch sets e.recording.
func (e *Engine) launchOrAttach(binary *instrument.Binary, tree *process.Tree) (*process.Process, error) {
	if e.config.PID != 0 {
		return process.Attach(e.config.PID)
	}
	dir := e.config.Dir
	if e.config.Options.Test { // As under "go test", tests run in their package's folder.
		dir = binary.PackageDir
	}
	if !e.config.Streams.NoInput {
		e.rewindStdin()
	}
	command := append([]string{binary.Path}, e.config.Args...)
	e.recording, e.recordErr = e.config.BeginRecording(binary)
	return process.Launch(command, dir, tree.Environ(e.recording.Environ(e.config.Env)), e.config.Streams)
}

// rewindStdin lets a restarted program read standard input again, if that is a file.
func (e *Engine) rewindStdin() {
	info, err := os.Stdin.Stat()
	if err == nil && info.Mode().IsRegular() {
		_, _ = os.Stdin.Seek(e.stdinOffset, io.SeekStart)
	}
}

// configureSession gives a new session the settings that outlast a program: whether a person is watching, and the query.
func (e *Engine) configureSession() error {
	attendErr := e.session.SetAttended(e.attendees > 0)
	queryErr := e.session.SetQuery(e.query)
	return errors.Join(attendErr, queryErr)
}
