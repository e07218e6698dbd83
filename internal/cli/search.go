package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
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
	takeover *takeover // nil unless another client has cut the search short
}

// unattended reports matches until there are enough, or the program ends. The state is
// the answer to the request that has started the program, or found it running.
func (s *search) unattended(ctx context.Context, state *api.State, report render.Report) error {
	if s.own == nil && s.query != nil {
		report.Joined(state)
	}
	warn(report, state.Program.Warnings)
	method, params := api.MethodNext, any(api.NextParams{Filter: s.filter})
	if s.query != nil {
		method, params = api.MethodFind, api.FindParams{Query: *s.query, NextParams: api.NextParams{Filter: s.filter}}
	}
	s.query = cmp.Or(s.query, state.Query)
	if s.query == nil {
		return errNoQuery
	}
	if s.own != nil && state.Stop == nil { // it was let go during the build
		s.takeover = takenByContinue
		if state.Searching {
			s.takeover = takenByQuery
		}
		return s.conclude(report)
	}

	wanted, abort := context.WithCancel(ctx)
	defer abort()
	watcher := &searchWatcher{query: s.query, abort: abort}
	s.observe(watcher.observe)
	s.relay.Resume()
	for over := false; !over && s.wantsMore(report); {
		var answer *api.State
		var err error
		if watcher.taken() == nil { // or the request would resume a program that another client holds
			answer, err = s.await(wanted, method, params)
		}
		s.takeover = watcher.taken()
		switch {
		case s.takeover.lost():
		case err != nil && s.takeover != takenByStop:
			return err
		case s.takeover != nil:
		case answer == nil:
			s.Close() // which turns the search off, unless a match has just come
		case answer.Status == api.Running: // for the same text, with another filter
			s.takeover = takenByQuery
		}
		for _, stop := range watcher.takeMatches() {
			if s.wantsMore(report) {
				s.reportMatch(report, stop)
			}
		}
		over = s.takeover != nil || answer == nil || answer.Stop == nil
		method, params = api.MethodNext, api.NextParams{Filter: s.filter}
	}
	if !s.wantsMore(report) {
		s.takeover = nil // it came too late to matter
	}
	if s.takeover.lost() && s.own != nil {
		s.letFinish(ctx, report)
	}
	if report.Err() != nil && s.own == nil && (s.all || s.max > 1) { // as under head
		_, _ = s.Do(context.WithoutCancel(ctx), api.MethodContinue, nil) // nobody is left to tell
	}
	return s.conclude(report)
}

// letFinish waits for a program that runs on with no search, as after exec. To end it at this point could harm its work.
func (s *search) letFinish(ctx context.Context, report render.Report) {
	if s.State().Settled() {
		return
	}
	s.relay.Interject(func() { report.Warning("nothing more is searched, but the program runs on: " + s.takeover.message) })
	ctx, cancel := s.patience(ctx)
	defer cancel()
	_, _ = s.Await(ctx, (*api.State).Settled) // the search has failed either way
}

var errNoQuery = errors.New("there is no text to search for; use 'rtsearch find TEXT' first")

func (s *search) wantsMore(report render.Report) bool {
	return report.Err() == nil && (s.all || s.matches < max(s.max, 1))
}

// reportMatch takes the screen from the program only if the match is written there.
func (s *search) reportMatch(report render.Report, stop *api.Stop) {
	s.matches++
	if !s.wantsMore(report) {
		s.relay.Pause()
	}
	if s.output.onTerminal(os.Stdout) {
		s.relay.Interject(func() { report.Match(stop) })
	} else {
		report.Match(stop)
	}
}

// await performs a search. It returns no state if it gives up.
func (s *search) await(ctx context.Context, method string, params any) (*api.State, error) {
	ctx, cancel := s.patience(ctx)
	defer cancel()
	state, err := s.Do(ctx, method, params)
	if err != nil && ctx.Err() != nil {
		s.timedOut = errors.Is(ctx.Err(), context.DeadlineExceeded)
		return nil, nil
	}
	return state, err
}

// conclude ends a program of this command's own, and says how the search went.
func (s *search) conclude(report render.Report) error {
	state := s.State()
	if s.own != nil {
		state = new(s.end())
	}
	result := new(exitError)
	if s.takeover != nil {
		report.Interrupted(s.takeover.cause, "the search for "+render.Quote(s.query.Exact())+" was cut short: "+s.takeover.message)
	}
	switch {
	case s.takeover.lost():
		result.code = exitTrouble
	case s.matches > 0:
	case s.takeover != nil:
		result.code = exitTrouble
	default:
		report.NotFound(state.Program.Sites, s.advice(s.query, state))
		result.code = exitNotFound
	}
	if state.Exit != nil {
		report.Exit(state.Exit)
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
