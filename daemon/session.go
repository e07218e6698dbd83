package daemon

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/daemon/internal/remote"
	"github.com/rtsearch/rtsearch/instrument"
)

// Streams say where a program's input and output go.
type Streams = process.Streams

// A Config says how to run a program.
type Config struct {
	Binary  *instrument.Binary
	Args    []string
	Dir     string
	Streams Streams

	// Attended makes the program stop at a panic, and at runtime.Breakpoint.
	Attended bool
}

// A Session is a program under the debugger. The program runs only during a
// call that takes a context, and pauses when that context is done. A Session is
// not safe for concurrent use.
type Session struct {
	config  Config
	process *process.Process
	agent   *remote.Agent
	folders map[string]bool // those with source in scope
	search  *search         // nil if there is no query
	stop    *Stop           // the last one that was handed out
}

var errExited = errors.New("the program has ended")

// Launch starts a program, and holds it before its first instruction.
func Launch(config Config) (*Session, error) {
	p, err := process.Launch(append([]string{config.Binary.Path}, config.Args...), config.Dir, config.Streams)
	if err != nil {
		return nil, err
	}
	s := &Session{config: config, process: p, folders: make(map[string]bool), stop: &Stop{Reason: Paused}}
	for _, pkg := range config.Binary.Table.Packages() {
		for _, file := range pkg.Files {
			s.folders[filepath.Dir(file.Path)] = true
		}
	}
	if s.agent, err = remote.Find(p.Debugger); err != nil {
		p.Kill()
		return nil, fmt.Errorf("cannot reach the probes in the program: %w", err)
	}
	return s, nil
}

// Close ends the program, if it has not ended, and returns its exit code.
func (s *Session) Close() (exitCode int) { return s.process.Kill() }

// Continue runs the program without searching, until it stops for another reason.
func (s *Session) Continue(ctx context.Context) (*Stop, error) {
	if err := s.disarm(); err != nil {
		return nil, err
	}
	if s.search != nil {
		s.search.queue = nil
	}
	for {
		if stop, err := s.run(ctx, api.Continue); stop != nil || err != nil {
			return s.handOut(stop, err)
		}
	}
}

func (s *Session) handOut(stop *Stop, err error) (*Stop, error) {
	if err == nil {
		s.stop = stop
	}
	return stop, err
}

// run gives Delve a command that resumes the program. It returns a stop only
// if something other than a match or the end of a step stopped the program.
func (s *Session) run(ctx context.Context, command string) (*Stop, error) {
	err := s.process.Run(ctx, command)
	if err == nil {
		var stop *Stop
		if stop, err = s.inspect(ctx); err == nil {
			return stop, nil
		}
		err = s.process.Explain(err)
	}
	if exit, ok := errors.AsType[process.Exit](err); ok {
		return &Stop{Reason: Exited, ExitCode: int(exit)}, nil
	}
	return nil, err
}

// inspect looks at a program that has just stopped.
func (s *Session) inspect(ctx context.Context) (*Stop, error) {
	group, unlock := s.process.Debugger.LockTargetGroup()
	defer unlock()
	target := group.Selected
	if err := s.collect(target); err != nil {
		return nil, err
	}
	if s.config.Attended {
		for _, thread := range target.ThreadList() {
			if stop := s.crash(target, thread); stop != nil {
				return stop, nil
			}
		}
	}
	if ctx.Err() != nil || s.config.Attended && target.StopReason == proc.StopHardcodedBreakpoint {
		return s.anywhere(target, Paused), nil
	}
	return nil, nil
}
