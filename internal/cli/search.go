package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/advice"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/cli/takeover"
	"github.com/rtsearch/rtsearch/internal/render"
)

// searchFlags say which matches to report, and where.
type searchFlags struct {
	filter  api.Filter
	all     bool
	max     int
	timeout time.Duration
	output  outputFlags
}

func (f *searchFlags) add(flags *pflag.FlagSet) {
	flags.Var((*filterFlag)(&f.filter), "stop", "`WHERE` to stop: every match (the default with no prompt), distinct ones, new lines, or the text's origin")
	flags.BoolVar(&f.all, "all", false, "no prompt: report every match")
	flags.IntVar(&f.max, "max", 0, "no prompt: report the first `N` matches")
	flags.DurationVar(&f.timeout, "timeout", 0, "give up after `DURATION` with no match, such as 30s")
	f.output.add(flags)
}

// completeFilter gives a shell the values of --stop.
var completeFilter = cobra.FixedCompletions(
	[]cobra.Completion{string(api.Every), string(api.Distinct), string(api.New), string(api.Origin)}, cobra.ShellCompDirectiveNoFileComp)

func (f *searchFlags) check(flags *pflag.FlagSet) error {
	limited := flags.Changed("max")
	switch {
	case limited && f.all:
		return errors.New("--all and --max exclude each other")
	case limited && f.max < 1:
		return errors.New("--max must be at least 1")
	case f.timeout < 0:
		return errors.New("--timeout cannot be negative")
	}
	return nil
}

// withTimeout returns a context that ends after the duration of --timeout, if that flag was given.
func (f *searchFlags) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return withOptionalTimeout(ctx, f.timeout)
}

// withOptionalTimeout is like [context.WithTimeout], but takes 0 for no limit.
func withOptionalTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}

// A search is the state of a command that waits for matches, such as find or next.
type search struct {
	*connection
	*searchFlags
	query   *api.Query // nil to go on with the query that the daemon has
	pause   *api.Pause // if set, the daemon is to make its query from this
	scoped  bool       // --scope was given
	restart bool       // the program of another daemon is to be restarted first

	began     time.Time // when the query was set, or zero if the program has been searched from its start
	continued bool      // the user has let the program run with the search off

	matches  int                // how many matches have been reported
	timedOut bool               // --timeout has ended the wait for a match
	takeover *takeover.Takeover // nil unless the search was cut short
}

// runOnDaemon searches the program of a daemon in another process.
func (s *search) runOnDaemon(ctx context.Context, endpoint api.Endpoint) (err error) {
	s.connection, err = joinDaemon(ctx, endpoint)
	if err != nil {
		return err
	}
	defer s.disconnect()
	if s.query == nil && s.pause == nil && s.State().Query == nil {
		return errNoQuery
	}
	if !s.restart {
		s.began = time.Now()
	}
	return s.run(ctx)
}

// run searches without a prompt. It first starts the program, unless that is running already.
func (s *search) run(ctx context.Context) error {
	method, params := api.MethodStart, any(holdAtEntry)
	switch {
	case s.pause != nil:
		method, params = api.MethodBack, api.BackParams{Pause: s.pause, Prepare: true}
	case s.restart:
		method, params = api.MethodRestart, api.StartParams{Paused: true, Check: s.query}
	}
	state, err := s.startProgram(ctx, method, params, &s.output)
	if err != nil {
		return err
	}
	ctx, release := s.forwardInterrupts(ctx, state.Program)
	defer release()
	return s.output.write(func(out render.Output) error { return s.reportMatches(ctx, state, report.To(out)) })
}

// reportMatches reports matches until there are enough, or the search ends.
// The state is the daemon's answer to the request to start the program.
func (s *search) reportMatches(ctx context.Context, state *api.State, w report.Writer) error {
	if s.hosted == nil && s.query != nil {
		w.Joined(state)
	}
	render.Warn(w, state.Program.Warnings)
	if text, ok := w.(*report.Text); ok && s.hosted != nil {
		s.noteEachPackage(state, text.Text)
	}

	// The first request sets the query, if there is a new one. Each later request is a "next".
	next := api.NextParams{Filter: s.filter}
	method, params := api.MethodNext, any(next)
	if s.query != nil {
		method, params = api.MethodFind, api.FindParams{Query: *s.query, NextParams: next}
	}
	s.query = cmp.Or(s.query, state.Query)
	if s.query == nil {
		return errNoQuery
	}
	if s.hosted != nil && state.Stop == nil { // during the build, another client has asked for the program to run
		s.takeover = takeover.ByContinue
		if state.Searching {
			s.takeover = takeover.ByQuery
		}
		return s.conclude(w)
	}

	untilRestart, abort := context.WithCancel(ctx)
	defer abort()
	watcher := takeover.NewSearchWatcher(s.query, abort)
	s.observe(watcher.Observe)
	s.relay.Resume()
	stopReportingShown := func() {}
	if method == api.MethodFind && !s.began.IsZero() {
		stopReportingShown = s.reportShownWhileWaiting(ctx, w)
	}
	for over := false; !over && s.wantsMore(w); {
		var answer *api.State
		var err error
		if watcher.Takeover() == nil { // otherwise the request would resume a program that another client holds
			answer, err = s.awaitMatch(untilRestart, method, params)
		}
		stopReportingShown()
		s.takeover = watcher.Takeover()
		switch {
		case s.takeover.Lost(): // the takeover explains any error
		case err != nil && s.takeover != takeover.ByStop:
			return err
		case s.takeover != nil:
		case answer == nil:
			s.Close() // to disconnect turns the search off, unless a match has just come
		case answer.Status == api.Running: // another client searches for the same text, with another filter
			s.takeover = takeover.ByQuery
		}
		for _, stop := range watcher.TakeMatches() {
			if s.wantsMore(w) {
				s.reportMatch(ctx, w, stop)
			}
		}
		over = s.takeover != nil || answer == nil || answer.Stop == nil
		method, params = api.MethodNext, next
	}

	if !s.wantsMore(w) {
		s.takeover = nil // it came too late to matter
	}
	if s.takeover.Lost() && s.hosted != nil {
		s.letFinish(ctx, w)
	}
	// The reader of the results has left, as head does. The program of another daemon must not stay paused
	// for that.
	if w.Err() != nil && s.hosted == nil && (s.all || s.max > 1) {
		_, _ = s.Do(context.WithoutCancel(ctx), api.MethodContinue, nil) // nobody is left to tell of an error
	}
	if state.Program.Command != nil { // its builds have gone on meanwhile
		isOld := func(warning string) bool { return slices.Contains(state.Program.Warnings, warning) }
		s.relay.Pause()
		render.Warn(w, slices.DeleteFunc(slices.Clone(s.State().Program.Warnings), isOld))
	}
	return s.conclude(w)
}

// letFinish waits for a program that runs on but cannot be searched any more,
// as after exec. To end the program at this arbitrary point could harm its work.
func (s *search) letFinish(ctx context.Context, w report.Writer) {
	if s.State().Settled() {
		return
	}
	s.relay.Interject(func() { w.Warning("nothing more is searched, but the program runs on: " + s.takeover.Message) })
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	_, _ = s.Await(ctx, (*api.State).Settled) // the search has failed either way
}

var errNoQuery = errors.New("there is no text to search for; use 'rtsearch find TEXT' first")

// wantsMore reports whether another match is asked for, and can be written.
func (s *search) wantsMore(w report.Writer) bool {
	return w.Err() == nil && (s.all || s.matches < max(s.max, 1))
}

// reportMatch writes a match. It interrupts the output of the program only if the match goes to the same
// terminal.
func (s *search) reportMatch(ctx context.Context, w report.Writer, stop *api.Stop) {
	behind := s.behindOnlyMatch(ctx, stop)
	s.matches++
	if !s.wantsMore(w) {
		s.relay.Pause()
	}
	if s.output.onTerminal(os.Stdout) {
		s.relay.Interject(func() { w.Match(stop, behind) })
	} else {
		w.Match(stop, behind)
	}
}

// awaitMatch sends a "find" or a "next", and returns the answer. If it gives up,
// because of --timeout or because ctx is done, it returns neither a state nor an error.
func (s *search) awaitMatch(ctx context.Context, method string, params any) (*api.State, error) {
	ctx, cancel := s.withTimeout(ctx)
	defer cancel()
	state, err := s.Do(ctx, method, params)
	if err != nil && ctx.Err() != nil {
		s.timedOut = errors.Is(ctx.Err(), context.DeadlineExceeded)
		return nil, nil
	}
	return state, err
}

// conclude ends a daemon in this process, reports how the search went, and returns an [*exitError] with the
// exit code.
func (s *search) conclude(w report.Writer) error {
	state := s.State()
	if s.hosted != nil {
		last := s.endDaemon()
		state = &last
	}
	result := new(exitError)
	if s.takeover != nil {
		w.Interrupted(s.takeover.Cause, "the search for "+render.Quote(s.query.Exact())+" was cut short: "+s.takeover.Message)
	}
	switch {
	case s.takeover.Lost():
		result.code = exitTrouble
	case s.matches > 0:
	case s.takeover != nil:
		result.code = exitTrouble
	default:
		w.NotFound(state.Program.Sites, s.advice(state))
		result.code = exitNotFound
	}
	if state.Exit != nil {
		w.Exit(state.Exit)
	}
	if state.Exit != nil && state.Log != "" && !state.Program.Attached { // the daemon has ended, so status cannot name the log
		result.message = "its output is in " + state.Log
	}
	return result
}

// advice says what was searched in vain, and what the record knows of it.
func (s *search) advice(state *api.State) string {
	failure := advice.MissIn(state)
	failure.Query, failure.Began, failure.Run = s.query, s.began, runOf(state.Program)
	failure.Continued, failure.Scoped = s.continued, s.scoped
	failure.Interrupted = s.interrupted.Load()
	if s.hosted != nil {
		failure.Joinable = advice.JoinablePrograms()
	}
	if s.timedOut {
		failure.Timeout = s.timeout
	}
	failure.Consult(askRecord)
	return failure.String()
}
