package trace

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/query"
)

// FormatVersion numbers the stored form of a route: JSON Lines that start with a
// "trace" event, and later have a "route" event and a "match" for each step. docs/json.md describes them.
const FormatVersion = 1

type header struct {
	Event      string `json:"event"`
	Version    int    `json:"version"`
	Text       string `json:"text"`
	Bytes      []byte `json:"bytes,omitempty"` // Text exactly, if it is not UTF-8
	IgnoreCase bool   `json:"ignoreCase,omitempty"`
	WholeWord  bool   `json:"wholeWord,omitempty"`
	Regexp     bool   `json:"regexp,omitempty"`
}

// HeaderEvent returns the first line of a stored route, for encoding/json.
func HeaderEvent(q query.Query) any {
	h := header{Event: "trace", Version: FormatVersion, Text: q.Text, IgnoreCase: q.IgnoreCase, WholeWord: q.WholeWord, Regexp: q.Regexp}
	if !utf8.ValidString(q.Text) {
		h.Bytes = []byte(q.Text)
	}
	return h
}

// Read reads a stored route. It passes over the events that are no part of one.
func Read(from io.Reader) (*Route, error) {
	decoder := json.NewDecoder(from)
	var h header
	if err := decoder.Decode(&h); err != nil || h.Event != "trace" {
		return nil, errors.New("it is not what 'rtsearch trace --json' writes")
	} else if h.Version > FormatVersion {
		return nil, fmt.Errorf("it has version %d, which needs a newer rtsearch", h.Version)
	}
	r := &Route{Query: query.Query{Text: h.Text, IgnoreCase: h.IgnoreCase, WholeWord: h.WholeWord, Regexp: h.Regexp}}
	if h.Bytes != nil {
		r.Query.Text = string(h.Bytes)
	}
	steps := -1 // until the route comes
	for n := 2; ; n++ {
		var event struct {
			Event, Message string
			Steps          int
			Incomplete     bool
			Step
		}
		switch err := decoder.Decode(&event); {
		case errors.Is(err, io.EOF) && steps != len(r.Steps):
			return nil, errors.New("that trace has not finished, or was cut short")
		case errors.Is(err, io.EOF):
			return r, nil
		case err != nil:
			return nil, fmt.Errorf("event %d is damaged: %w", n, err)
		case event.Event == "route":
			steps, r.Incomplete = event.Steps, event.Incomplete
		case event.Event == "warning":
			r.Warnings = append(r.Warnings, event.Message)
		case event.Event != "match":
		case event.Start < 0 || event.Start > event.End || event.End > len(event.Exact()) || event.Line < 1 || event.Column < 1:
			return nil, fmt.Errorf("event %d is damaged: its positions do not fit", n)
		default:
			r.Steps = append(r.Steps, &event.Step)
		}
	}
}
