// Package advice explains a search that has found nothing, from what the record of the run says of its text.
package advice

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/cli/answers"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/shell"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A Miss describes a search that has found nothing.
type Miss struct {
	Query   *api.Query
	Filter  api.Filter
	Timeout time.Duration // zero unless --timeout has ended the search
	Began   time.Time     // zero if the search began with the program

	Packages int // how many packages are in scope
	Sites    int // how many sites have a probe
	Unprobed int // how many sites have no probe

	Unsearched []api.UnsearchedChild
	NoProcess  bool // the program is a command that has started no probed process

	Muted     bool // some lines are muted
	Continued bool // the user has let the program run with the search off
	Traced    bool // the search was a trace, which follows child processes
	Scoped    bool // this command was given --scope

	Interrupted bool     // the user has pressed Ctrl-C
	Joinable    []string // the running programs of the module, if this command has started one beside them

	Run    recordstore.Run  // zero if the run has no record
	Exit   *api.Exit        // nil if the program goes on
	Result *api.WhereResult // what the record says of the text; nil if it was not asked, or could not answer

	Dir      string // the folder that files are named from; empty for the current one
	ForAgent bool   // the reader has the tools of 'rtsearch mcp', and not the command line
}

// MissIn returns what a daemon's state, which must have a program, knows of its search.
func MissIn(state *api.State) *Miss {
	return &Miss{
		Query:      state.Query,
		Filter:     state.Filter,
		Packages:   state.Program.Packages,
		Sites:      state.Program.Sites,
		Unprobed:   state.Program.Unprobed,
		Unsearched: state.Program.Unsearched,
		NoProcess:  state.Program.Command != nil && state.Program.Probed == 0,
		Muted:      len(state.Muted) > 0,
		Exit:       state.Exit,
	}
}

// startupTime is how soon a program has to fail for that to count as a failure at start-up.
const startupTime = 3 * time.Second

// Consult has ask put the text of the query to the record of the run. A record cannot be asked for a pattern.
func (m *Miss) Consult(ask func(path, text string) (*api.WhereResult, error)) {
	if m.Run.Path != "" && !m.Query.Regexp && m.Query.At.Line == 0 {
		m.Result, _ = ask(m.Run.Path, m.Query.Exact()) // with no answer, the advice is only less precise
	}
}

// String says what was searched, what the run has shown, and what to try next.
func (m *Miss) String() string { return strings.Join(append(m.Findings(), m.Tips()...), "\n  ") }

// Findings returns the sentences that say what was searched, and what the run has shown. They may quote the program.
func (m *Miss) Findings() []string {
	if m.NoProcess {
		return append([]string{m.summary() + ".", "The command has started no probed process, so nothing was searched."}, describeUnsearched(m.Unsearched)...)
	}
	if m.Query.At.Line != 0 {
		return append([]string{m.summary()}, describeUnsearched(m.Unsearched)...)
	}
	lines := []string{m.summary() + "."}
	if !m.ForAgent { // An agent gets the exit code and the output with the advice.
		lines = append(lines, m.startupFailure()...)
	}
	if m.Result != nil {
		lines = append(lines, m.recordFindings()...)
	}
	return append(lines, describeUnsearched(m.Unsearched)...)
}

// startupFailure says so if the program may have failed at start-up. A second copy
// of a server does, since its port is taken, so the sentences also say how to search the first.
func (m *Miss) startupFailure() (sentences []string) {
	hasFailed := m.Exit != nil && !m.Exit.Stopped && m.Exit.Code != 0
	// A test that fails says so itself, and a program that is interrupted has not failed.
	if !hasFailed || m.Run.Test || m.Interrupted || m.Exit.Code == instrument.InterruptCode || m.WasShown() {
		return nil
	}
	if took := m.Run.Ended.Sub(m.Run.Started); took > 0 && took < startupTime {
		const format = "The program may have failed at start-up: it ended with exit code %d after %v."
		sentences = append(sentences, fmt.Sprintf(format, m.Exit.Code, took.Round(time.Millisecond)))
	}
	names := render.Escape(strings.Join(m.Joinable, ", "))
	switch {
	case len(sentences) == 0:
	case len(m.Joinable) == 1:
		sentences = append(sentences, names+" is running already in this module. To search it, give no PACKAGE, build flags or ARGS.")
	case len(m.Joinable) > 1:
		sentences = append(sentences, names+" are running already in this module. To search one, give --name, and no PACKAGE, build flags or ARGS.")
	}
	return sentences
}

// JoinablePrograms returns the names of the module's running programs that a search can join.
func JoinablePrograms() (names []string) {
	endpoints, _ := client.List(".") // with no list, the advice is only less precise
	for _, endpoint := range endpoints {
		if !endpoint.Private {
			names = append(names, endpoint.Name)
		}
	}
	return names
}

// summary says what was searched for, and where.
func (m *Miss) summary() (summary string) {
	at, text := m.Query.At, m.Query.Exact()
	switch {
	case text == "":
		summary = fmt.Sprintf("%s:%d was not reached", at.File, at.Line)
	case at.Line != 0:
		summary = fmt.Sprintf("%s was not found on %s:%d", render.Quote(text), at.File, at.Line)
	case m.NoProcess:
		summary = render.Quote(text) + " was not found"
	default:
		summary = fmt.Sprintf("%s was not found at %s in %s",
			render.Quote(text), render.Count(m.Sites, "site"), render.Count(m.Packages, "package"))
	}
	if m.Timeout > 0 {
		summary += fmt.Sprintf(" within %v", m.Timeout)
	}
	return summary
}

// WasShown reports whether the record has the text.
func (m *Miss) WasShown() bool { return m.Result != nil && m.Result.Found() }

// wasShownEarlier reports whether the record has the text from a time before the search.
func (m *Miss) wasShownEarlier() bool {
	return m.WasShown() && m.shownAt().Before(m.Began)
}

// shownAt returns when the text of the record's first answer was written out, or else made or read.
func (m *Miss) shownAt() time.Time {
	if m.Result.Output != nil {
		return m.Result.Output.Time
	}
	return m.Result.Answers[0].Time
}

// recordFindings returns the sentences that tell what the record says of the text.
func (m *Miss) recordFindings() []string {
	notShown := "The run did not show it"
	if len(m.Result.Gaps) > 0 {
		notShown = "The record of the run does not have it"
	} else if m.Exit == nil {
		notShown = "The program has not shown it so far"
	}
	if len(m.Result.Answers) == 0 {
		return append([]string{notShown + ", or anything like it."}, m.gaps()...)
	}
	best := m.Result.Answers[0]
	dir, _ := os.Getwd() // without it, the path stays absolute
	place := fmt.Sprintf("%s:%d", render.Escape(source.Name(cmp.Or(m.Dir, dir), best.File)), best.Line)
	if best.Uncertain {
		place += " (uncertain)"
	}
	more := "For more, run: " + shell.Command(append([]string{"rtsearch", "where"}, answers.TextArgs(m.Query.Exact())...)...)
	if m.ForAgent {
		more = "The tool where says more."
	}
	switch {
	case !best.Near:
		return []string{m.whyMissed(), "It comes from " + place + ". " + more}
	case !answers.Differs(m.Result):
		return append([]string{notShown + ", but it is in " + answers.Holder(&best) + ", at " + place + ".", more}, m.gaps()...)
	case best.Time.IsZero():
		return append([]string{notShown + ". The nearest text is in " + answers.Holder(&best) + ", at " + place + ".", more}, m.gaps()...)
	}
	nearest := fmt.Sprintf("%s. The nearest text is %s, from %s.", notShown, render.Quote(answers.Nearest(m.Result)), place)
	return append([]string{nearest, more}, m.gaps()...)
}

// whyMissed says why the search has not seen a text that the run has shown.
func (m *Miss) whyMissed() string {
	shown := "It was shown"
	if m.Result.Output == nil {
		shown = "It was made or read"
	}
	switch {
	case m.wasShownEarlier():
		return shown + " at " + render.Clock(m.shownAt(), time.Now()) + ", before this search began."
	case m.Continued || m.Muted || m.Query.WholeWord || m.Filter == api.Origin:
		return shown + ", but this search passed over some matches."
	case m.Query.Fixed:
		return shown + ", but no value held just these bytes: colours, tags or white space may come between."
	}
	return shown + ", but no one value or stream held all of it: it may have come together only on the screen."
}

// gaps returns the ways in which the record may lack the text.
func (m *Miss) gaps() (sentences []string) {
	for _, gap := range m.Result.Gaps {
		sentences = append(sentences, render.Escape(gap))
	}
	return sentences
}
