// Package answers writes what a record says of a text, for the command 'where' and for the prompt.
//
// A [Report] is written as text (text.go), as JSON events (json.go) or as a page (page.go). They share
// the numbering of the pieces' sources (sources.go), and the command that pauses at an answer (command.go).
// services.go has what they add for a text that has come from other services.
package answers

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A Report is the result of one question.
type Report struct {
	*api.WhereResult
	Text string          // what was asked for
	Run  recordstore.Run // the run whose record has answered
	// Joinable says that the program is running, and that 'rtsearch find' can search it.
	Joinable bool
	// AtPrompt says that the reader is at the prompt of that program, where "back" pauses at an answer.
	AtPrompt bool
	// Remote says that the run is on another machine. Via then has the flags that lead there, unless a connection does.
	Remote bool
	Via    []string
	// Senders has the other runs that the pauses of the answers are in, by the paths of their records.
	Senders map[string]Sender

	// Limit, unless it is 0, is how many answers to write. By default, JSON has all of them, and text a few.
	Limit int

	// Chosen says that the user has left the choice of the run to rtsearch, and so has to be told.
	Chosen bool
	// Lacking names the programs whose records were asked too, and have no exact answer.
	Lacking []string
	// Unasked names the other programs that have a record: it was not needed, or its exact answer is no better.
	Unasked []string
}

// Write writes the report as text or as JSON events.
func (r *Report) Write(out render.Output) {
	switch out := out.(type) {
	case *render.JSON:
		r.writeJSON(out)
	case *render.Text:
		printer{out, r, time.Now()}.write()
	}
}

// Waiting reports that a program has run for a while, and that the answer comes at its end.
func Waiting(out render.Output) {
	switch out := out.(type) {
	case *render.JSON:
		out.Emit(event{"waiting"})
	case *render.Text:
		out.Notef("waiting for the program to end; make it show the text, and then press Ctrl-C")
	}
}

// Shown reports that a program which is still running has shown the text, and the best answer so far.
func Shown(out render.Output, best *api.Answer) {
	switch out := out.(type) {
	case *render.JSON:
		out.Emit(struct {
			event
			api.Place
		}{event{"shown"}, best.Place})
	case *render.Text:
		out.Notef("the text has been shown, and comes from %s; Ctrl-C ends the program and says more", out.Line(best.File, best.Line))
	}
}

// defaultLimit is how many answers a person is shown.
const defaultLimit = 5

// shownAnswers returns the answers to write, given the limit that applies if the user has set none.
func (r *Report) shownAnswers(limit int) []api.Answer {
	if r.Limit > 0 {
		limit = r.Limit
	}
	return r.Answers[:min(limit, len(r.Answers))]
}

// Nearest returns the text that the program has shown in the place of the one that was asked for.
func Nearest(result *api.WhereResult) string {
	var b strings.Builder
	for _, edit := range result.Difference {
		b.WriteString(edit.Shown)
	}
	return b.String()
}

// Differs reports whether the nearest text differs from the one that was asked for. It does not
// if the answer is near only because the text, which is in the source or a file, was never shown.
func Differs(result *api.WhereResult) bool {
	return slices.ContainsFunc(result.Difference, func(e api.Edit) bool { return e.Asked != e.Shown })
}

// ProgramName returns the name of a run's program. A package and its tests have the same [recordstore.Config.Name].
func ProgramName(run recordstore.Run) string {
	if run.Test {
		return run.Name + " (tests)"
	}
	return run.Name
}

// describeRun names the run, as in "the last run of shop, which ended 3 minutes ago".
func (r *Report) describeRun(now time.Time) string {
	if r.Run.Running {
		return ProgramName(r.Run) + ", running now"
	}
	return fmt.Sprintf("the last run of %s, which ended %s", ProgramName(r.Run), render.Ago(r.Run.Ended, now))
}

// describeMiss says in a sentence why there is no exact answer.
func (r *Report) describeMiss() string {
	miss := "The run did not show this text"
	if len(r.Gaps) > 0 {
		miss = "The record does not have this text"
	} else if r.Run.Running {
		miss = "The program has not shown this text so far"
	}
	switch {
	case len(r.Answers) == 0:
		return miss + ", or anything like it."
	case !Differs(r.WhereResult) && wasHandled(&r.Answers[0]):
		return "This text was not seen to be shown, but it is in " + Holder(&r.Answers[0]) + "."
	case !Differs(r.WhereResult):
		return miss + ", but it is in " + Holder(&r.Answers[0]) + "."
	case r.Answers[0].Time.IsZero():
		return miss + ". The nearest text is only in " + Holder(&r.Answers[0]) + ":"
	}
	return miss + ". This is the nearest:"
}

// wasHandled reports whether the program has had the text of a near answer in a value
// of its own. It may then have shown the text in a way that no hook sees.
func wasHandled(a *api.Answer) bool { return !a.Time.IsZero() || isEvaluatedConstant(a) }

// isEvaluatedConstant reports whether the text of an answer is only in a constant, and the program has evaluated that.
// Such an answer has the stack of the evaluation, but no time at which it was shown.
func isEvaluatedConstant(a *api.Answer) bool {
	return a.Kind == api.KindMade && a.Time.IsZero() && len(a.Stack) > 0
}

// Holder names what holds the text of an answer that was not shown, as in "a template".
func Holder(a *api.Answer) string {
	switch {
	case a.Kind == api.KindData:
		return "a file that the program reads or embeds"
	case a.Kind == api.KindTemplate:
		return "a template"
	case isEvaluatedConstant(a):
		return "a constant that the program has evaluated"
	case !a.Time.IsZero():
		return "a value that the program has made or read"
	}
	return "the source"
}

// describeUnwritten warns that the text of the first answer was not seen to leave the program.
// It returns "" if the text was seen to, or if [Report.describeMiss] says as much.
func (r *Report) describeUnwritten() string {
	const unwritten = " was made or read, but was not seen to be written out."
	switch {
	case r.Output != nil:
		return ""
	case r.Found():
		return "The text" + unwritten
	case Differs(r.WhereResult) && !r.Answers[0].Time.IsZero():
		return "The nearest text" + unwritten
	}
	return ""
}

// qualifiers returns the words that warn of an answer.
func qualifiers(a *api.Answer) (words []string) {
	if a.Near {
		words = append(words, "near")
	}
	if a.Uncertain {
		words = append(words, "uncertain")
	}
	return words
}

// reason says why a line is an answer, and in which service. It names the source of an input if the answer's own reason does not.
func reason(a *api.Answer) string {
	text := a.Reason
	if !strings.Contains(text, a.Source) {
		text += " (" + a.Source + ")"
	}
	if a.Service != "" {
		text = "in " + a.Service + ", " + text
	}
	return text
}
