// Package engine lets many clients share one program.
//
// One goroutine, called the owner, holds the program's sessions. Every operation of a client is queued
// for the owner. If the program is running, the owner stops it, performs the operation, and resumes
// it. Clients do not notice that, because they see only the states that the owner publishes.
//
// An exported method of [Engine] may be called from any goroutine but the owner. Unless its comment
// says otherwise, an unexported method must be called by the owner.
//
// # Files
//
//   - engine.go has the Engine type and the owner's loop, and queue.go carries operations to the owner.
//   - control.go, search.go, back.go, trace.go, mute.go, access.go and stop.go have the operations that clients call.
//   - start.go builds and launches a program, run.go runs it until it stops or ends, and exec.go
//     follows it into another program. children.go sets up the following of its child processes,
//     and input.go gives it its standard input.
//   - place.go completes and checks the lines that clients name.
//   - command.go runs a program that is a command, such as make. command_record.go divides its
//     record, and command_lines.go follows lines through its builds.
//   - series.go goes on from one package's tests to the next package's tests.
//   - publisher.go tells clients of each state, and outcome.go lets them wait for an operation's result.
//   - snapshot.go keeps the compiled source for mute.go, and errors.go has the errors that clients act on.
package engine

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
	"github.com/rtsearch/rtsearch/daemon/internal/where"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// A Config says what an engine runs.
type Config struct {
	Program
	Name, Log string       // the values of the same fields in each [api.State]
	Linger    bool         // keep the engine alive when the program ends, or fails to start
	Remark    func(string) // see daemon.Config
	// BeforeLastState is called once, just before the engine publishes its last state. It must be set.
	BeforeLastState func()
	// BeginRecording is called just before each start, and must be set. Its error is only a warning. A command has no series.
	BeginRecording func(*instrument.Series) (*recordstore.Recording, error)
}

// A Program says where a process comes from. Its fields are described at daemon.Program.
type Program struct {
	PID      int
	Exec     string
	Command  []string
	Packages []string
	Options  instrument.Options
	Args     []string
	Dir      string
	Env      []string
	Streams  process.Streams
}

// An Engine starts and controls one program at a time. It is safe for concurrent use.
type Engine struct {
	config    Config
	queue     *operationQueue
	publisher *publisher
	done      chan struct{}
	doneOnce  sync.Once // guards the closing of done

	controlCount  atomic.Uint64                 // see ControlCount
	sharedSession atomic.Pointer[session.Group] // a copy of session, for use if the owner is stuck
	answers       atomic.Pointer[where.Run]     // answers for the matches of the program that was started last

	// Only the owner uses the fields below.
	session   *session.Group         // the sessions of the program's processes; nil if there is no program
	series    *instrument.Cursor     // the binaries of the program, and the one that was launched for session
	recording *recordstore.Recording // the record of session's run; nil if it keeps none
	recordErr error                  // why the last launch could not begin a record
	snapshot  snapshot               // the source of the program that was started last
	query     *query.Compiled        // nil if there is no query
	setAside  *setAsideQuery         // nil unless the session has the query of a trace
	starting  *start                 // nil unless a start has been requested, and is not finished
	run       *run                   // nil unless the program is to run
	input     *input
	stopCount uint64
	attendees int // how many clients have a person watching
	onLaunch  map[*func(*session.Session)]bool
	quit      bool // the owner is to return

	// These fields serve a program that is a command.
	command    *commandRun // takes the place of series
	versions   versions    // the source of its builds
	anchor     queryAnchor // what the line of the query refers to
	lastFilter api.Filter  // the filter of the last run that was no step, or "" if that was no search

	// These fields hold what is left of the binaries of the series that have ended.
	lastExit          *api.Exit
	earlierRepeats    int
	earlierUnsearched []api.UnsearchedChild
}

// New returns an engine that has not started its program. The caller must end it with [Engine.Stop].
func New(config Config) *Engine {
	config.BeforeLastState = sync.OnceFunc(config.BeforeLastState)
	e := &Engine{
		config:    config,
		queue:     newOperationQueue(),
		publisher: newPublisher(api.State{Name: config.Name, Status: api.Idle, Daemon: os.Getpid(), Log: config.Log}),
		done:      make(chan struct{}),
		snapshot:  make(snapshot),
		versions:  make(versions),
		input:     newInput(os.Stdin, config.Program),
		onLaunch:  make(map[*func(*session.Session)]bool),
	}
	go e.loop()
	return e
}

// Done returns a channel that is closed when the engine has ended.
func (e *Engine) Done() <-chan struct{} { return e.done }

// loop is the body of the owner. It alternates between performing the queued operations, and doing
// what they have asked for until more operations arrive.
func (e *Engine) loop() {
	defer e.doneOnce.Do(func() { close(e.done) })
	defer e.queue.close()
	defer e.input.close()
	defer e.closeSession() // Even after a panic, an attached program must be left with no breakpoints.
	for {
		e.sharedSession.Store(e.session)
		untilNextOperation := e.queue.drain()
		e.restoreQuery()
		switch {
		case e.starting != nil && e.isCommand():
			e.startCommand()
		case e.starting != nil: // This precedes quit, because clients wait for the outcome of a cancelled start too.
			e.start()
		case e.quit:
			return
		case e.run != nil:
			e.resume(untilNextOperation)
		default:
			e.idle(untilNextOperation)
		}
	}
}

// pollInterval is how often the owner checks on a paused program.
const pollInterval = 200 * time.Millisecond

// idle waits until ctx is done, or until it is time to check on a paused program. There are two
// reasons to check. If the program is killed, its parent does not hear of that until the debugger has.
// And Ctrl-C at the program's terminal has no effect until the program is resumed.
func (e *Engine) idle(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(pollInterval):
		e.checkKilled()
		if e.session != nil && e.config.Streams.Foreground && e.session.InterruptPending() {
			e.setRun(newRun(continuing), nil)
		}
	}
}

// checkKilled publishes the end of the program if something else has killed it while it was stopped.
func (e *Engine) checkKilled() {
	switch {
	case e.starting != nil || e.session == nil:
	case e.session.CheckKilled():
		e.endProgram(nil)
	case e.command != nil:
		e.checkPausedProcesses()
	}
}

// do has the owner perform an operation while the program is stopped, and waits for the operation's
// error. Any goroutine but the owner may call it.
func (e *Engine) do(operation func() error) error {
	return e.queue.do(func() error {
		e.checkKilled()
		if e.quit {
			return ErrEnded
		}
		return operation()
	})
}

// State returns the present state, without disturbing the program. The owner may call it too.
func (e *Engine) State() api.State { return e.publisher.current() }

// Subscribe gives the listener the present state, and then each notification in order.
func (e *Engine) Subscribe(listener Listener) (unsubscribe func()) {
	return e.publisher.subscribe(listener)
}

// changeProgram publishes a change of the program's description. Any goroutine may call it.
func (e *Engine) changeProgram(change func(*api.Program)) {
	e.publisher.publish(func(s *api.State) {
		s.Program = new(*s.Program) // Earlier states share the original.
		change(s.Program)
	})
}

// publish applies a change to the state, and tells the clients. It keeps the state's Searching and Trace in
// step with e.run, and its MovedTo with e.anchor.
func (e *Engine) publish(change func(*api.State)) api.State {
	return e.publisher.publish(func(s *api.State) {
		change(s)
		s.Searching = e.run.is(searching)
		if s.Status != api.Running {
			s.Notice = ""
		}
		s.MovedTo = 0
		if s.Query != nil && s.Query.At.Line != e.anchor.latest {
			s.MovedTo = e.anchor.latest
		}
		s.Trace = nil
		if e.run.is(tracing) {
			s.Trace = &e.run.trace.params
		}
	})
}
