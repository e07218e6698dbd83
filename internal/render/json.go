package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A JSON is a [Report] in JSON Lines. docs/json.md describes its events.
type JSON struct{ sink }

// NewJSON returns a report that writes to w.
func NewJSON(w io.Writer) *JSON { return &JSON{sink{w: w}} }

// Match implements [Report].
func (j *JSON) Match(stop *api.Stop) {
	var function string
	if len(stop.Frames) > 0 {
		function = stop.Frames[0].Function
	}
	j.emit(struct {
		Event string `json:"event"`
		*api.Match
		Function  string      `json:"function"`
		Goroutine int64       `json:"goroutine"`
		Stack     []api.Frame `json:"stack"`
	}{"match", stop.Match, function, stop.Goroutine, stop.Frames})
}

// Stack implements [Report].
func (j *JSON) Stack(stack *api.Stack, _ int) {
	j.emit(struct {
		Event string `json:"event"`
		*api.Stack
	}{"stack", stack})
}

// Variables implements [Report].
func (j *JSON) Variables(variables ...api.Variable) {
	for _, v := range variables {
		j.emit(struct {
			Event string `json:"event"`
			api.Variable
		}{"value", v})
	}
}

// Listening implements [Report].
func (j *JSON) Listening(endpoint api.Endpoint, state *api.State) {
	var pid int
	if state.Program != nil {
		pid = state.Program.PID
	}
	j.emit(struct {
		Event string `json:"event"`
		api.Endpoint
		Program int    `json:"program,omitempty"`
		Log     string `json:"log,omitempty"`
	}{"listening", endpoint, pid, state.Log})
}

// Joined implements [Report].
func (j *JSON) Joined(state *api.State) {
	j.emit(struct {
		Event   string `json:"event"`
		Name    string `json:"name"`
		Daemon  int    `json:"daemon"`
		Program int    `json:"program"`
	}{"joined", state.Name, state.Daemon, state.Program.PID})
}

// Status implements [Report].
func (j *JSON) Status(state *api.State) {
	j.emit(struct {
		Event string `json:"event"`
		*api.State
	}{"status", state})
}

// Sites implements [Report]. It always reports all.
func (j *JSON) Sites(table *site.Table, _ bool) {
	for _, p := range table.Packages() {
		for _, s := range inSourceOrder(p) {
			j.emit(struct {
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
			}{"site", p.Path, s.File, s.Line, s.Column, s.Expr, string(s.Type), s.Origin, s.Unprobed == "", s.Unprobed})
		}
	}
}

// Warning implements [Report].
func (j *JSON) Warning(message string) {
	j.emit(struct {
		Event   string `json:"event"`
		Message string `json:"message"`
	}{"warning", message})
}

// NotFound implements [Report].
func (j *JSON) NotFound(sites int, advice string) {
	j.emit(struct {
		Event   string `json:"event"`
		Sites   int    `json:"sites"`
		Message string `json:"message"`
	}{"not-found", sites, advice})
}

// Interrupted implements [Report].
func (j *JSON) Interrupted(cause, message string) {
	j.emit(struct {
		Event   string `json:"event"`
		Cause   string `json:"cause"`
		Message string `json:"message"`
	}{"interrupted", cause, message})
}

// Exit implements [Report].
func (j *JSON) Exit(exit *api.Exit) {
	j.emit(struct {
		Event string `json:"event"`
		*api.Exit
	}{"exit", exit})
}

func (j *JSON) emit(event any) {
	var encoded, line strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(event); err != nil {
		j.err = err
	}
	// JSON allows control characters that a terminal obeys.
	for _, r := range encoded.String() {
		if strconv.IsGraphic(r) || r == '\n' {
			line.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&line, `\u%04x`, unit)
		}
	}
	j.printf("%s", line.String())
}
