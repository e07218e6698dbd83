package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A JSON is a [Report] in JSON Lines. docs/json.md describes its events.
type JSON struct{ sink }

// NewJSON returns a report that writes to w.
func NewJSON(w io.Writer) *JSON { return &JSON{sink{w: w}} }

type siteFields struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Expr   string `json:"expr"`
	Type   string `json:"type"`
	Origin bool   `json:"origin"`
}

func fieldsOf(s *site.Site) siteFields {
	return siteFields{s.File, s.Line, s.Column, s.Expr, "string", s.Origin}
}

// Match implements [Report].
func (j *JSON) Match(stop *daemon.Stop, edited bool) {
	m, function := stop.Match, ""
	if len(stop.Stack) > 0 {
		function = stop.Stack[0].Function
	}
	j.emit(struct {
		Event string `json:"event"`
		siteFields
		Function  string         `json:"function"`
		Value     string         `json:"value"`
		Offset    int            `json:"offset"`
		Length    int            `json:"length"`
		Edited    bool           `json:"edited,omitempty"`
		Goroutine int64          `json:"goroutine"`
		Stack     []daemon.Frame `json:"stack"`
	}{"match", fieldsOf(m.Site), function, m.Value, m.Offset + m.Start, m.Length, edited, stop.Goroutine, stop.Stack})
}

// Sites implements [Report]. It always reports all.
func (j *JSON) Sites(table *site.Table, _ bool) {
	for _, p := range table.Packages() {
		for _, s := range inSourceOrder(p) {
			j.emit(struct {
				Event   string `json:"event"`
				Package string `json:"package"`
				siteFields
				Probed bool   `json:"probed"`
				Reason string `json:"reason,omitempty"`
			}{"site", p.Path, fieldsOf(&s), s.Unprobed == "", s.Unprobed})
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

// Exit implements [Report].
func (j *JSON) Exit(code int, stopped bool) {
	j.emit(struct {
		Event   string `json:"event"`
		Code    int    `json:"code"`
		Stopped bool   `json:"stopped,omitempty"`
	}{"exit", code, stopped})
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
