package cli

// This file explains a search that has found nothing, from what the record of the run says of its text.

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/cli/answers"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/shell"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A failedSearch describes a search that has found nothing.
type failedSearch struct {
	query   *api.Query
	filter  api.Filter
	timeout time.Duration // zero unless --timeout has ended the search
	began   time.Time     // zero if the search began with the program

	packages int // how many packages are in scope
	sites    int // how many sites have a probe
	unprobed int // how many sites have no probe

	unsearched []api.UnsearchedChild

	muted     bool // some lines are muted
	continued bool // the user has let the program run with the search off
	traced    bool // the search was a trace, which follows child processes
	scoped    bool // this command was given --scope

	interrupted bool     // the user has pressed Ctrl-C
	joinable    []string // the running programs of the module, if this command has started one beside them

	run    recordstore.Run  // zero if the run has no record
	exit   *api.Exit        // nil if the program goes on
	result *api.WhereResult // what the record says of the text; nil if it was not asked, or could not answer
}

// startupTime is how soon a program has to fail for that to count as a failure at start-up.
const startupTime = 3 * time.Second

// consultRecord asks the record of the run for the text of the query. A record cannot be asked for a pattern.
func (s *failedSearch) consultRecord() {
	if s.run.Path != "" && !s.query.Regexp && s.query.At.Line == 0 {
		s.result, _ = askRecord(s.run.Path, s.query.Exact()) // with no answer, the advice is only less precise
	}
}

// advice says what was searched, what the run has shown, and what to try next.
func (s *failedSearch) advice() string {
	if s.query.At.Line != 0 {
		return strings.Join(append([]string{s.summary()}, describeUnsearched(s.unsearched)...), "\n  ")
	}
	lines := []string{s.summary() + "."}
	lines = append(lines, s.startupFailure()...)
	if s.result != nil {
		lines = append(lines, s.findings()...)
	}
	lines = append(lines, describeUnsearched(s.unsearched)...)
	for _, tip := range s.tips() {
		lines = append(lines, "Try "+tip+".")
	}
	return strings.Join(lines, "\n  ")
}

// startupFailure says so if the program may have failed at start-up. A second copy
// of a server does, since its port is taken, so the sentences also say how to search the first.
func (s *failedSearch) startupFailure() (sentences []string) {
	// A test that fails says so itself, and a program that is interrupted has not failed.
	if !exitedWithError(s.exit) || s.run.Test || s.interrupted || s.exit.Code == instrument.InterruptCode || s.wasShown() {
		return nil
	}
	if took := s.run.Ended.Sub(s.run.Started); took > 0 && took < startupTime {
		const format = "The program may have failed at start-up: it ended with exit code %d after %v."
		sentences = append(sentences, fmt.Sprintf(format, s.exit.Code, took.Round(time.Millisecond)))
	}
	names := render.Escape(strings.Join(s.joinable, ", "))
	switch {
	case len(sentences) == 0:
	case len(s.joinable) == 1:
		sentences = append(sentences, names+" is running already in this module. To search it, give no PACKAGE, build flags or ARGS.")
	case len(s.joinable) > 1:
		sentences = append(sentences, names+" are running already in this module. To search one, give --name, and no PACKAGE, build flags or ARGS.")
	}
	return sentences
}

// joinablePrograms returns the names of the module's running programs that a search can join.
func joinablePrograms() (names []string) {
	endpoints, _ := client.List(".") // with no list, the advice is only less precise
	for _, endpoint := range endpoints {
		if !endpoint.Private {
			names = append(names, endpoint.Name)
		}
	}
	return names
}

// summary says what was searched for, and where.
func (s *failedSearch) summary() (summary string) {
	at, text := s.query.At, s.query.Exact()
	switch {
	case text == "":
		summary = fmt.Sprintf("%s:%d was not reached", at.File, at.Line)
	case at.Line != 0:
		summary = fmt.Sprintf("%s was not found on %s:%d", render.Quote(text), at.File, at.Line)
	default:
		summary = fmt.Sprintf("%s was not found at %s in %s",
			render.Quote(text), render.Count(s.sites, "site"), render.Count(s.packages, "package"))
	}
	if s.timeout > 0 {
		summary += fmt.Sprintf(" within %v", s.timeout)
	}
	return summary
}

// wasShown reports whether the record has the text.
func (s *failedSearch) wasShown() bool { return s.result != nil && s.result.Found() }

// wasShownEarlier reports whether the record has the text from a time before the search.
func (s *failedSearch) wasShownEarlier() bool {
	return s.wasShown() && s.shownAt().Before(s.began)
}

// shownAt returns when the text of the record's first answer was written out, or else made or read.
func (s *failedSearch) shownAt() time.Time {
	if s.result.Output != nil {
		return s.result.Output.Time
	}
	return s.result.Answers[0].Time
}

// findings returns the sentences that tell what the record says of the text.
func (s *failedSearch) findings() []string {
	notShown := "The run did not show it"
	if len(s.result.Gaps) > 0 {
		notShown = "The record of the run does not have it"
	} else if s.exit == nil {
		notShown = "The program has not shown it so far"
	}
	if len(s.result.Answers) == 0 {
		return append([]string{notShown + ", or anything like it."}, s.gaps()...)
	}
	best := s.result.Answers[0]
	dir, _ := os.Getwd() // without it, the path stays absolute
	place := fmt.Sprintf("%s:%d", render.Escape(source.Name(dir, best.File)), best.Line)
	if best.Uncertain {
		place += " (uncertain)"
	}
	more := "For more, run: " + shell.Join(append([]string{"rtsearch", "where"}, answers.TextArgs(s.query.Exact())...)...)
	switch {
	case !best.Near:
		return []string{s.whyMissed(), "It comes from " + place + ". " + more}
	case !answers.Differs(s.result):
		return append([]string{notShown + ", but it is in " + answers.Holder(&best) + ", at " + place + ".", more}, s.gaps()...)
	case best.Time.IsZero():
		return append([]string{notShown + ". The nearest text is in " + answers.Holder(&best) + ", at " + place + ".", more}, s.gaps()...)
	}
	nearest := fmt.Sprintf("%s. The nearest text is %s, from %s.", notShown, render.Quote(answers.Nearest(s.result)), place)
	return append([]string{nearest, more}, s.gaps()...)
}

// whyMissed says why the search has not seen a text that the run has shown.
func (s *failedSearch) whyMissed() string {
	shown := "It was shown"
	if s.result.Output == nil {
		shown = "It was made or read"
	}
	switch {
	case s.wasShownEarlier():
		return shown + " at " + render.Clock(s.shownAt(), time.Now()) + ", before this search began."
	case s.continued || s.muted || s.query.WholeWord || s.filter == api.Origin:
		return shown + ", but this search passed over some matches."
	case s.query.Fixed:
		return shown + ", but no value held just these bytes: colours, tags or white space may come between."
	}
	return shown + ", but no one value or stream held all of it: it may have come together only on the screen."
}

// gaps returns the ways in which the record may lack the text.
func (s *failedSearch) gaps() (sentences []string) {
	for _, gap := range s.result.Gaps {
		sentences = append(sentences, render.Escape(gap))
	}
	return sentences
}

// tips returns the changes to the search that could make it succeed, given what is known of the run.
func (s *failedSearch) tips() (tips []string) {
	unknown := s.result == nil
	mayHavePassed := unknown || s.wasShown() && !s.wasShownEarlier()
	onlyCaseDiffers := !unknown && answers.Differs(s.result) && strings.EqualFold(answers.Nearest(s.result), s.query.Exact())
	// A shortcut can only lose a text that stays in memory. The hook of a write would have seen any other.
	mayBeInMemory := !unknown && mayHavePassed && s.result.Output == nil
	mayBeInDependency := unknown || mayHavePassed && (s.result.Answers[0].Outside || s.result.Answers[0].Kind == api.KindWritten)
	for _, tip := range []struct {
		applies bool
		text    string
	}{
		{!s.wasShown() && !s.query.Regexp && looksLikePattern(s.query.Exact()), "-E, if the text is meant as a regular expression"},
		{mayHavePassed && s.query.Fixed, "without -F, to allow for colours, markup and escapes"},
		{unknown, "a shorter piece of it, since its parts may be written separately"},
		{onlyCaseDiffers && !s.query.IgnoreCase, "-i, to ignore case"},
		{mayHavePassed && s.query.WholeWord, "without -w, to match inside words"},
		{mayHavePassed && s.filter == api.Origin, "--stop every, to see more than origins"},
		{mayHavePassed && s.muted, "'unmute', to search the muted lines too"},
		{mayBeInDependency && !s.scoped, "starting the program with --scope PATTERN or --scope all, to search dependencies too"},
		{mayBeInMemory && !s.query.NoShortcuts, "--exact, if another process or a C thread writes it into a long buffer"},
		{!s.wasShown() && s.timeout > 0, "a longer --timeout"},
		{!s.wasShown() && s.unprobed > 0, "'rtsearch sites', to see the " + render.Count(s.unprobed, "site") + " with no probe"},
	} {
		if tip.applies {
			tips = append(tips, tip.text)
		}
	}
	return tips
}

// patternSyntax matches what is common in regular expressions and rare in other text. A lone dot, bracket or bar is not.
var patternSyntax = lazy.Regexp(`\.[*+]|\\[bdswDSW.(\[]|\[\^?(\w-\w)+\]|\][*+]|\w\|\w|\(\?[i:]|^\^\w|\w\$$`)

// looksLikePattern reports whether a text may be meant as a regular expression.
func looksLikePattern(text string) bool {
	_, err := regexp.Compile(text)
	return err == nil && patternSyntax().MatchString(text)
}
