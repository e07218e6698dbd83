package render

import (
	"fmt"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// Listening implements [Report].
func (t *Text) Listening(endpoint api.Endpoint, state *api.State) {
	what := "will start when it is searched"
	if state.Program != nil {
		what = fmt.Sprint("is running as process ", state.Program.PID)
	}
	t.notes.printf("rtsearch: %s %s; search it with 'rtsearch find TEXT'\n", Escape(endpoint.Name), what)
	if state.Log != "" && (state.Program == nil || !state.Program.Attached) {
		t.notes.printf("rtsearch: its output goes to %s\n", Escape(state.Log))
	}
}

// Joined implements [Report].
func (t *Text) Joined(state *api.State) {
	t.notes.printf("rtsearch: joined %s, which is running as process %d; name a PACKAGE to start another program\n", Escape(state.Name), state.Program.PID)
}

// Interrupted implements [Report].
func (t *Text) Interrupted(_, message string) { t.notes.printf("rtsearch: %s\n", Escape(message)) }

// Status implements [Report].
func (t *Text) Status(state *api.State) {
	t.printf("%s: %s\n", t.paint(bold, Escape(state.Name)), t.activity(state))
	row := func(name, value string) { t.printf("  %-8s %s\n", name, value) }
	if p := state.Program; p != nil && state.Status != api.Ended {
		row("process", fmt.Sprintf("%d, with %s in %s", p.PID, Count(p.Sites, "site"), Count(p.Packages, "package")))
	}
	if q := state.Query; q != nil {
		flag := func(set bool, name string) string {
			if set {
				return name + " "
			}
			return ""
		}
		row("query", flag(q.IgnoreCase, "-i")+flag(q.WholeWord, "-w")+flag(q.Regexp, "-E")+flag(q.NoShortcuts, "--exact")+Quote(q.Exact()))
		if q.At.Line != 0 {
			row("only at", fmt.Sprintf("%s:%d", t.path(q.At.File), q.At.Line))
		}
	}
	for _, line := range state.Muted {
		row("muted", fmt.Sprintf("%s:%d", t.path(line.File), line.Line))
	}
	if state.Log != "" {
		row("log", Escape(state.Log))
	}
	if state.Error != "" {
		row("error", Lines(state.Error))
	}
}

func (t *Text) activity(state *api.State) string {
	switch stop := state.Stop; {
	case stop != nil && len(stop.Frames) > 0:
		at := stop.Frames[stop.Focus]
		return fmt.Sprintf("paused (%s) at %s:%d", stop.Reason, t.path(at.File), at.Line)
	case state.Exit != nil:
		return fmt.Sprint("ended with exit code ", state.Exit.Code)
	case state.Searching:
		return string(state.Status) + ", and searching"
	}
	return string(state.Status)
}
