package trace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/tracefile"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/recordstore"
)

// A Config says what to trace.
type Config struct {
	Binary *instrument.Binary
	Query  *query.Compiled
	Args   []string
	Dir    string // the folder to run in; the current folder if empty
	// Recording is the record that the program adds to. It is nil if the run keeps none.
	Recording *recordstore.Recording

	// These are the program's standard streams. A nil stream is the null device.
	Stdin, Stdout, Stderr *os.File
	// Terminal, if set, becomes the program's controlling terminal.
	// That works only on Linux, and in an executable that calls ctty.Intercept.
	Terminal *os.File
	// Signals are passed on to the program.
	Signals <-chan os.Signal

	// OnlyOrigins leaves out the steps that are not origins.
	OnlyOrigins bool
	// MaxSteps, if set, ends the program when the route has that many steps.
	MaxSteps int
	// IdleTimeout, if set, ends the program when there has been no new step for that long.
	IdleTimeout time.Duration
	// IdleSince, if set, is when that wait began, for a trace that goes on from another program.
	IdleSince time.Time
	// Seen, if set, is called with each step as soon as it is found. The step has no count or change yet.
	Seen func(*Step)
}

// An Exit says how a traced program ended.
type Exit struct {
	Code     int  // the exit code, or 128 plus the number of the signal that ended the program
	Stopped  bool // rtsearch killed the program
	TimedOut bool // [Config.IdleTimeout] has passed
}

// Run runs a program to its end, or kills it when ctx is done. Either way it returns the route so far.
// Killing the program also kills its descendants. If it ends by itself, they go on, as they would with no trace.
//
// A route with no step proves that the text did not appear. If matches may be missing from such a
// route, Run returns an error.
func Run(ctx context.Context, config Config) (*Route, Exit, error) {
	file, err := tracefile.Create(config.Query)
	if err != nil {
		return nil, Exit{}, fmt.Errorf("cannot make room for the trace: %w", err)
	}
	defer file.Close()
	options := child.Options{KeepOrphans: true, Terminal: config.Terminal, Recording: config.Recording}
	process, err := child.Start(config.command(file), options)
	if err != nil {
		return nil, Exit{}, err
	}
	defer process.Close()

	t := newTracer(config, file)
	exit := t.follow(ctx, process)
	t.collect(true)
	if len(t.programs) == 0 && !exit.Stopped && file.Err() == nil {
		const format = "the program has ended with exit code %d, and did not join the trace; " +
			"one that is setuid or setgid cannot"
		return nil, exit, fmt.Errorf(format, exit.Code)
	}
	route, err := t.finish()
	return route, exit, err
}

// command returns the command that runs the program, with the given file for its matches.
func (c *Config) command(file *tracefile.File) *exec.Cmd {
	cmd := exec.Command(c.Binary.Path, c.Args...)
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), agent.TraceVariable+"="+file.Path)
	// A nil *os.File in these fields would not be a nil interface.
	if c.Stdin != nil {
		cmd.Stdin = c.Stdin
	}
	if c.Stdout != nil {
		cmd.Stdout = c.Stdout
	}
	if c.Stderr != nil {
		cmd.Stderr = c.Stderr
	}
	return cmd
}

// A tracer chooses the steps of the route while the program runs, and decides when to end the program.
type tracer struct {
	Config
	reader
	kept map[stepKey]bool // the steps that the route is to have
}

func newTracer(config Config, file *tracefile.File) *tracer {
	return &tracer{
		Config: config,
		reader: reader{file: file, query: config.Query, binary: config.Binary},
		kept:   make(map[stepKey]bool),
	}
}

// finish returns the route of the steps that have been kept. It fails if there are none, and matches may be missing.
func (t *tracer) finish() (*Route, error) {
	route := t.route(func(s *Step) bool { return t.kept[s.key()] })
	if route.Incomplete && len(route.Steps) == 0 {
		return nil, fmt.Errorf("cannot tell whether the text appeared: %s", strings.Join(t.gaps, "; "))
	}
	return route, nil
}

// pollPeriod is how often the trace file is read. A new program waits up to that long to be admitted.
const pollPeriod = 10 * time.Millisecond

// These errors are the tracer's own reasons to end a trace.
var (
	errIdle        = errors.New("there has been no new step for too long")
	errEnoughSteps = errors.New("the route has enough steps")
)

// newCheck returns a function that collects the new steps, and returns a reason to end the trace if there is one.
func (t *tracer) newCheck() func() error {
	lastStep := cmp.Or(t.IdleSince, time.Now())
	return func() error {
		if t.collect(false) {
			lastStep = time.Now()
		}
		switch {
		case t.IdleTimeout > 0 && time.Since(lastStep) > t.IdleTimeout:
			return errIdle
		case t.hasEnoughSteps():
			return errEnoughSteps
		}
		return nil
	}
}

// follow collects steps until the program ends, or has to be killed.
func (t *tracer) follow(ctx context.Context, process *child.Process) Exit {
	reason := process.Watch(ctx, child.Limits{Check: t.newCheck(), CheckPeriod: pollPeriod, Signals: t.Signals})
	process.Kill()
	exit := process.Wait()
	return Exit{Code: exit.Code, Stopped: exit.Killed, TimedOut: errors.Is(reason, errIdle)}
}

func (t *tracer) hasEnoughSteps() bool { return t.MaxSteps > 0 && len(t.kept) >= t.MaxSteps }

// collect reads what is new in the trace file, and reports whether it has kept a new step.
// The argument says whether the program has ended.
func (t *tracer) collect(ended bool) (found bool) {
	t.admit()
	for !t.hasEnoughSteps() {
		s := t.next(ended)
		if s == nil {
			break
		}
		if t.kept[s.key()] || t.OnlyOrigins && !s.Origin {
			continue
		}
		t.kept[s.key()] = true
		found = true
		if t.Seen != nil {
			t.Seen(s)
		}
	}
	return found
}
