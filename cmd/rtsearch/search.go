package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/cmd/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/instrument"
)

// A search is a find command at work.
type search struct {
	*findFlags
	compiled *query.Compiled
	binary   *instrument.Binary
	session  *daemon.Session // nil between a build and its launch

	matches  int // of all queries and runs
	timedOut bool
}

// build builds the program. Only if that succeeds does it end the one before.
func (s *search) build(ctx context.Context) error {
	progress, options := s.output.progress(), s.options
	options.Progress = progress.Compiled
	binary, err := instrument.Build(ctx, s.pattern, options)
	progress.Stop()
	if err != nil {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	}
	s.close()
	s.binary = binary
	return nil
}

func (s *search) launch(streams daemon.Streams, attended bool) (err error) {
	config := daemon.Config{Binary: s.binary, Args: s.args, Streams: streams, Attended: attended}
	if s.options.Test {
		config.Dir = s.binary.PackageDir
	}
	if s.session, err = daemon.Launch(config); err != nil {
		return err
	}
	return s.session.Search(s.compiled)
}

func (s *search) close() {
	if s.session != nil {
		s.session.Close()
	}
	if s.binary != nil {
		s.binary.Close()
	}
	s.session, s.binary = nil, nil
}

// next waits for a match, for as long as --timeout allows.
func (s *search) next(ctx context.Context, filter daemon.Filter) (*daemon.Stop, error) {
	if s.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.timeout)
		defer cancel()
	}
	stop, err := s.session.Next(ctx, filter)
	if err != nil {
		return nil, err
	}
	if stop.Reason == daemon.Matched {
		s.matches++
	}
	s.timedOut = stop.Reason == daemon.Paused && errors.Is(ctx.Err(), context.DeadlineExceeded)
	return stop, nil
}

// conclude ends the program, unless it has exited, and says how the search went.
func (s *search) conclude(report render.Report, exited bool) (err error) {
	code := s.session.Close()
	if s.matches == 0 {
		probed, _ := s.binary.Table.Count()
		report.NotFound(probed, s.advice())
		err = errNotFound
	}
	report.Exit(code, !exited)
	return err
}

// advice says what was searched in vain, and what to try next.
func (s *search) advice() string {
	var b strings.Builder
	probed, unprobed := s.binary.Table.Count()
	fmt.Fprintf(&b, "%s was not found at %s in %s", render.Quote(s.compiled.Text),
		render.Count(probed, "site"), render.Count(len(s.binary.Table.Packages()), "package"))
	if s.timedOut {
		fmt.Fprintf(&b, " within %v", s.timeout)
	}
	b.WriteString(". Try:\n  - a shorter piece of it: a library such as fmt may have put it together")
	for _, tip := range []struct {
		applies bool
		text    string
	}{
		{!s.compiled.IgnoreCase, "-i, to ignore case"},
		{s.compiled.WholeWord, "without -w, to match inside words"},
		{s.filter == daemon.Origin, "--stop every, to see more than origins"},
		{len(s.options.Scope) == 0, "--scope PATTERN or --scope all, to search dependencies too"},
		{unprobed > 0, "'rtsearch sites', to see the " + render.Count(unprobed, "site") + " with no probe"},
	} {
		if tip.applies {
			b.WriteString("\n  - " + tip.text)
		}
	}
	return b.String()
}
