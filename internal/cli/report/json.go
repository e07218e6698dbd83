package report

import (
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A jsonWriter is a [Writer] of JSON events. docs/json.md describes them.
type jsonWriter struct{ *render.JSON }

func (j jsonWriter) Match(stop *api.Stop, behind *api.Answer) {
	j.Emit(struct {
		Event string `json:"event"`
		*api.Match
		Function  string       `json:"function"`
		Process   *api.Process `json:"process,omitempty"`
		Goroutine int64        `json:"goroutine"`
		Stack     []api.Frame  `json:"stack"`
		Repeats   int          `json:"repeats,omitempty"`
		Birth     *api.Answer  `json:"birth,omitempty"`
		Behind    *api.Answer  `json:"behind,omitempty"`
	}{
		Event:     "match",
		Match:     stop.Match,
		Function:  innermostFunction(stop),
		Process:   stop.Process,
		Goroutine: stop.Goroutine,
		Stack:     stop.Frames,
		Repeats:   stop.Repeats,
		Birth:     stop.Birth,
		Behind:    behind,
	})
}

func (j jsonWriter) Stack(stack *api.Stack, _ int) {
	j.Emit(struct {
		Event string `json:"event"`
		*api.Stack
	}{"stack", stack})
}

func (j jsonWriter) Step(state *api.State) { j.Status(state) }

func (j jsonWriter) Variables(variables ...api.Variable) {
	for _, v := range variables {
		j.Emit(struct {
			Event string `json:"event"`
			api.Variable
		}{"value", v})
	}
}

func (j jsonWriter) Listening(endpoint api.Endpoint, state *api.State) {
	var pid int
	if state.Program != nil {
		pid = state.Program.PID
	}
	j.Emit(struct {
		Event string `json:"event"`
		api.Endpoint
		Program int    `json:"program,omitempty"`
		Log     string `json:"log,omitempty"`
	}{Event: "listening", Endpoint: endpoint, Program: pid, Log: state.Log})
}

func (j jsonWriter) Joined(state *api.State)    { j.emitProgram("joined", state) }
func (j jsonWriter) Restarted(state *api.State) { j.emitProgram("restarted", state) }

// emitProgram writes an event that names the program of a daemon.
func (j jsonWriter) emitProgram(event string, state *api.State) {
	j.Emit(struct {
		Event   string `json:"event"`
		Name    string `json:"name"`
		Daemon  int    `json:"daemon"`
		Program int    `json:"program"`
	}{Event: event, Name: state.Name, Daemon: state.Daemon, Program: state.Program.PID})
}

func (j jsonWriter) Status(state *api.State) {
	j.Emit(struct {
		Event string `json:"event"`
		*api.State
	}{"status", state})
}

func (j jsonWriter) Sites(table *site.Table, _ bool) {
	for _, p := range table.Packages() {
		for _, s := range inSourceOrder(p) {
			j.Emit(struct {
				Event   string `json:"event"`
				Package string `json:"package"`
				File    string `json:"file"`
				Line    int    `json:"line"`
				Column  int    `json:"column"`
				Expr    string `json:"expr"`
				Type    string `json:"type"`
				Origin  bool   `json:"origin"`
				Probed  bool   `json:"probed"`
				Reason  string `json:"reason,omitempty"`
			}{
				Event:   "site",
				Package: p.Path,
				File:    s.File,
				Line:    s.Line,
				Column:  s.Column,
				Expr:    s.Expr,
				Type:    string(s.Type),
				Origin:  s.Origin,
				Probed:  s.Unprobed == "",
				Reason:  s.Unprobed,
			})
		}
	}
}

func (j jsonWriter) NotFound(sites int, advice string) {
	j.Emit(struct {
		Event   string `json:"event"`
		Sites   int    `json:"sites"`
		Message string `json:"message"`
	}{Event: "not-found", Sites: sites, Message: advice})
}

func (j jsonWriter) Interrupted(cause, message string) {
	j.Emit(struct {
		Event   string `json:"event"`
		Cause   string `json:"cause"`
		Message string `json:"message"`
	}{Event: "interrupted", Cause: cause, Message: message})
}

func (j jsonWriter) Exit(exit *api.Exit) {
	j.Emit(struct {
		Event string `json:"event"`
		*api.Exit
	}{"exit", exit})
}

func (j jsonWriter) Invalid(code ErrorCode, message string) {
	j.Emit(struct {
		Event   string    `json:"event"`
		Code    ErrorCode `json:"code"`
		Message string    `json:"message"`
	}{Event: "error", Code: code, Message: message})
}
