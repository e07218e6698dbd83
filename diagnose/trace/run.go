package trace

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/arena"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/ctty"
)

// A Config says what to trace.
type Config struct {
	Binary *instrument.Binary
	Query  *query.Compiled
	Args   []string
	Dir    string // the folder to run in; the current one if empty

	// The program's streams. One that is nil is the null device.
	Stdin, Stdout, Stderr *os.File
	// Terminal, if set, is one of those streams, and becomes the program's controlling terminal.
	// That works only on Linux, and in an executable that calls [ctty.Intercept].
	Terminal *os.File
	// Signals are passed on to the program.
	Signals <-chan os.Signal

	// OnlyOrigins leaves all other steps out.
	OnlyOrigins bool
	// MaxSteps, if set, ends the program when there are so many.
	MaxSteps int
	// Patience, if set, ends the program when there has been no new step for so long.
	Patience time.Duration
	// Seen, if set, is told of each step at once. That has no count or change yet.
	Seen func(*Step)
}

// An Exit says how a traced program ended.
type Exit struct {
	Code     int  // 128 plus the number of the signal that ended it
	Stopped  bool // the trace ended it
	TimedOut bool // for want of patience
}

// Run runs a program to its end, or kills it when ctx is done. Either way it returns the route so far.
// A route with no step is complete: if matches may be missing from it, the result is an error.
func Run(ctx context.Context, config Config) (*Route, Exit, error) {
	file, err := arena.Open(config.Query)
	if err != nil {
		return nil, Exit{}, fmt.Errorf("cannot make room for the trace: %w", err)
	}
	defer file.Close()

	cmd := exec.Command(config.Binary.Path, config.Args...)
	cmd.Dir, cmd.SysProcAttr = config.Dir, child.Dependent()
	cmd.Env = append(cmd.Environ(), agent.TraceVariable+"="+file.Path)
	if config.Stdin != nil {
		cmd.Stdin = config.Stdin
	}
	if config.Stdout != nil {
		cmd.Stdout = config.Stdout
	}
	if config.Stderr != nil {
		cmd.Stderr = config.Stderr
	}
	release, err := start(cmd, config.Terminal)
	if err != nil {
		return nil, Exit{}, err
	}
	defer release()
	t := &tracer{Config: config, reader: reader{file: file, arena: file.Contents, query: config.Query, binary: config.Binary}, kept: make(map[place]bool)}
	exit := t.follow(ctx, cmd)
	t.collect(true)
	if len(t.programs) == 0 && !exit.Stopped && file.Err() == nil {
		return nil, exit, fmt.Errorf("the program has ended with exit code %d, and did not join the trace; one that is setuid or setgid cannot", exit.Code)
	}
	route := t.route(func(s *Step) bool { return t.kept[s.place()] })
	if route.Incomplete && len(route.Steps) == 0 {
		return nil, exit, fmt.Errorf("cannot tell whether the text appeared: %s", strings.Join(t.gaps, "; "))
	}
	return route, exit, nil
}

// start starts a command, with a controlling terminal if one is given. The caller calls release when the command has ended.
func start(cmd *exec.Cmd, terminal *os.File) (release func(), _ error) {
	if terminal == nil {
		return func() {}, cmd.Start()
	}
	return ctty.Start(cmd, terminal)
}

type tracer struct {
	Config
	reader
	kept map[place]bool
}

// pollPeriod is how long a new binary waits to be admitted, and a new step to be shown.
const pollPeriod = 10 * time.Millisecond

func (t *tracer) follow(ctx context.Context, cmd *exec.Cmd) (exit Exit) {
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // its state says how
		close(ended)
	}()
	for latest, tick := time.Now(), time.Tick(pollPeriod); ; {
		select {
		case <-ended:
			code, signaled := child.ExitCode(cmd.ProcessState)
			exit.Code, exit.Stopped = code, exit.Stopped && signaled // it may have been quicker
			return exit
		case signal := <-t.Signals:
			exit.Stopped = exit.Stopped || signal == os.Kill
			_ = cmd.Process.Signal(signal) // which fails only if it has ended
		case <-tick:
		}
		if t.collect(false) {
			latest = time.Now()
		}
		exit.TimedOut = exit.TimedOut || t.Patience > 0 && time.Since(latest) > t.Patience
		if exit.TimedOut || t.full() || ctx.Err() != nil {
			exit.Stopped = true
			_ = cmd.Process.Kill()
		}
	}
}

func (t *tracer) full() bool { return t.MaxSteps > 0 && len(t.kept) >= t.MaxSteps }

// collect reads what is new in the arena, and reports whether that had a step.
func (t *tracer) collect(final bool) (found bool) {
	for t.admit(); !t.full(); {
		s := t.next(final)
		if s == nil {
			break
		} else if t.kept[s.place()] || t.OnlyOrigins && !s.Origin {
			continue
		}
		if t.kept[s.place()], found = true, true; t.Seen != nil {
			t.Seen(s)
		}
	}
	return found
}
