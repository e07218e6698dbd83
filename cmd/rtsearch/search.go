package main

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/cmd/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/daemon/api"
)

// searchFlags say which matches to report.
type searchFlags struct {
	filter  api.Filter
	all     bool
	max     int
	timeout time.Duration
	output  outputFlags
}

func (f *searchFlags) add(flags *pflag.FlagSet) {
	flags.Var((*filterFlag)(&f.filter), "stop", "`WHERE` to stop: every match (the default), new lines, or the text's origin")
	flags.BoolVar(&f.all, "all", false, "no prompt: report every match")
	flags.IntVar(&f.max, "max", 0, "no prompt: report the first `N` matches")
	flags.DurationVar(&f.timeout, "timeout", 0, "give up after `DURATION` with no match, such as 30s")
	f.output.add(flags)
}

func (f *searchFlags) check(flags *pflag.FlagSet) error {
	switch limited := flags.Changed("max"); {
	case limited && f.all:
		return errors.New("--all and --max exclude each other")
	case limited && f.max < 1:
		return errors.New("--max must be at least 1")
	case f.timeout < 0:
		return errors.New("--timeout cannot be negative")
	}
	return nil
}

// patience returns a context that ends when --timeout says.
func (f *searchFlags) patience(ctx context.Context) (context.Context, context.CancelFunc) {
	if f.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, f.timeout)
}

// A search is a command that waits for matches.
type search struct {
	*link
	*searchFlags
	query    *api.Query // nil to go on with the daemon's
	scoped   bool       // --scope was given
	matches  int
	timedOut bool
}

// unattended reports matches until there are enough, or the program ends.
func (s *search) unattended(ctx context.Context, program *api.Program, report render.Report) error {
	warn(report, program.Warnings)
	method, params := api.MethodNext, any(api.NextParams{Filter: s.filter})
	if s.query != nil {
		method, params = api.MethodFind, api.FindParams{Query: *s.query, NextParams: api.NextParams{Filter: s.filter}}
	}
	for report.Err() == nil && (s.all || s.matches < max(s.max, 1)) {
		state, err := s.await(ctx, method, params, report)
		if err != nil {
			return err
		} else if state == nil {
			// To leave turns the search off, unless a match has just come.
			if s.Close(); s.answers(s.State()) {
				s.matches++
				report.Match(s.State().Stop)
			}
			break
		} else if !s.answers(state) {
			if state.Status != api.Ended {
				return s.displaced(state)
			}
			break
		}
		s.matches++
		report.Match(state.Stop)
		method, params = api.MethodNext, api.NextParams{Filter: s.filter}
	}
	if report.Err() != nil && s.own == nil && (s.all || s.max > 1) { // as under head
		_, _ = s.Do(context.WithoutCancel(ctx), api.MethodContinue, nil) // nobody is left to tell
	}
	return s.conclude(report)
}

// await performs a search. It returns no state if it gives up.
func (s *search) await(ctx context.Context, method string, params any, report render.Report) (*api.State, error) {
	ctx, cancel := s.patience(ctx)
	defer cancel()
	state, err := s.Do(ctx, method, params)
	// To give up would end the program, which another client is looking at.
	if err == nil && s.own != nil && !s.answers(state) {
		if state.Status != api.Ended {
			report.Warning("another client has taken over; matches are reported here when it searches for " + render.Quote(s.query.Exact()))
		}
		after := state.Seq
		state, err = s.Await(ctx, func(now *api.State) bool { return now.Status == api.Ended || now.Seq > after && s.answers(now) })
	}
	if err != nil && ctx.Err() != nil {
		s.timedOut = errors.Is(ctx.Err(), context.DeadlineExceeded)
		return nil, nil
	}
	return state, err
}

// answers reports whether a state is at a match of this search.
func (s *search) answers(state *api.State) bool {
	return state.Stop != nil && state.Stop.Match != nil && (s.query == nil || state.Query != nil && s.query.Equal(*state.Query))
}

// displaced says what has come between a search and its match.
func (s *search) displaced(state *api.State) error {
	cause := "another client has changed the search"
	if state.Stop != nil {
		cause = "the program is paused for another reason (" + string(state.Stop.Reason) + "); 'rtsearch stack' shows where"
	}
	if s.matches > 0 {
		return &exitError{0, cause}
	}
	return &exitError{exitNotFound, cause}
}

// conclude ends a program of this command's own, and says how the search went.
func (s *search) conclude(report render.Report) error {
	state := s.State()
	if s.own != nil {
		state = new(s.own.Close())
	}
	if q := cmp.Or(s.query, state.Query); s.matches == 0 && q != nil {
		report.NotFound(state.Program.Sites, s.advice(q, state))
	}
	if state.Exit != nil {
		report.Exit(state.Exit)
	}
	result := new(exitError)
	if s.matches == 0 {
		result.code = exitNotFound
	}
	if state.Exit != nil && state.Log != "" && !state.Program.Attached { // which status can no longer name
		result.message = "its output is in " + state.Log
	}
	return result
}

// advice says what was searched in vain, and what to try next.
func (s *search) advice(q *api.Query, state *api.State) string {
	p := state.Program
	vain := vainSearch{
		query: q, filter: state.Filter, sites: p.Sites, unprobed: p.Unprobed, packages: p.Packages,
		muted: len(state.Muted) > 0, own: s.own != nil, scoped: s.scoped,
	}
	if s.timedOut {
		vain.timeout = s.timeout
	}
	return vain.advice()
}

func warn(report render.Report, warnings []string) {
	for _, warning := range warnings {
		report.Warning(warning)
	}
}
