package report

// This file writes, as text, what a daemon and its program are doing.

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/shell"
)

// Listening implements [Writer].
func (t *Text) Listening(endpoint api.Endpoint, state *api.State) {
	what := "will start when it is searched"
	if state.Program != nil {
		what = fmt.Sprint("is running as process ", state.Program.PID)
	}
	t.Notef("%s %s; search it with 'rtsearch find TEXT'", render.Escape(endpoint.Name), what)
	if state.Log != "" && (state.Program == nil || !state.Program.Attached) {
		t.Notef("its output goes to %s", render.Escape(state.Log))
	}
}

// Joined implements [Writer].
func (t *Text) Joined(state *api.State) {
	t.Notef("joined %s, which is running as process %d; name a PACKAGE to start another program",
		render.Escape(state.Name), state.Program.PID)
}

// Restarted implements [Writer].
func (t *Text) Restarted(state *api.State) {
	query := describeQuery(state.Query)
	if at := state.Query.At; at.Line != 0 {
		query += " at " + t.Line(at.File, at.Line)
	}
	t.Notef("restarted %s as process %d; searching it for %s", render.Escape(state.Name), state.Program.PID, query)
}

// Step implements [Writer].
func (t *Text) Step(state *api.State) { t.Stop(state.Stop) }

// Interrupted implements [Writer].
func (t *Text) Interrupted(_, message string) { t.Notef("%s", render.Escape(message)) }

// Status implements [Writer].
func (t *Text) Status(state *api.State) {
	t.Printf("%s: %s\n", t.Paint(render.Bold, render.Escape(state.Name)), t.activity(state))
	row := func(name, value string) { t.Printf("  %-8s %s\n", name, value) }
	switch p := state.Program; {
	case p == nil || state.Status == api.Ended:
	case p.Command == nil:
		row("process", fmt.Sprintf("%d, with %s", p.PID, countSites(p)))
	default:
		row("command", fmt.Sprintf("%s, as process %d", render.Escape(shell.Join(p.Command...)), p.PID))
		row("probed", describeProbed(p))
		for _, warning := range p.Warnings {
			row("warning", render.Escape(warning))
		}
	}
	if state.Notice != "" {
		row("note", render.Escape(state.Notice))
	}
	if q := state.Query; q != nil {
		row("query", describeQuery(q))
		if q.At.Line != 0 {
			row("only at", t.Line(q.At.File, cmp.Or(state.MovedTo, q.At.Line)))
		}
	}
	for _, line := range state.Muted {
		row("muted", t.Line(line.File, line.Line))
	}
	if state.Log != "" {
		row("log", render.Escape(state.Log))
	}
	if state.Error != "" {
		row("error", render.EscapeLines(state.Error))
	}
}

func countSites(p *api.Program) string {
	return render.Count(p.Sites, "site") + " in " + render.Count(p.Packages, "package")
}

// describeProbed says which probed processes a command has started.
func describeProbed(p *api.Program) string {
	if p.Latest == nil {
		return "no process has been seen to start yet"
	}
	starts := "started once,"
	if p.Probed > 1 {
		starts = fmt.Sprintf("started %d times, last", p.Probed)
	}
	return starts + inProcess(p.Latest) + "; " + countSites(p)
}

// activity says in a few words what the program is doing.
func (t *Text) activity(state *api.State) string {
	switch stop := state.Stop; {
	case stop != nil && len(stop.Frames) > 0:
		at := stop.Frames[stop.Focus]
		return fmt.Sprintf("paused (%s) at %s%s", stop.Reason, t.Line(at.File, at.Line), inProcess(stop.Process))
	case state.Exit != nil:
		return fmt.Sprint("ended with exit code ", state.Exit.Code)
	case state.Trace != nil:
		return string(state.Status) + ", and tracing " + describeQuery(&state.Trace.Query)
	case state.Searching:
		return string(state.Status) + ", and searching"
	}
	return string(state.Status)
}

// describeQuery returns the flags and the quoted text of a query, as in -i -w "out of stock".
func describeQuery(q *api.Query) string {
	var words []string
	add := func(flag string, set bool) {
		if set {
			words = append(words, flag)
		}
	}
	add("-i", q.IgnoreCase)
	add("-w", q.WholeWord)
	add("-E", q.Regexp)
	add("-F", q.Fixed)
	add("--exact", q.NoShortcuts)
	add("--failing", q.Failing)
	return strings.Join(append(words, render.Quote(q.Exact())), " ")
}
