package trace

import (
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/jsonl"
)

// FormatVersion numbers the stored form of a route: JSON Lines that start with a
// "trace" event, and later have a "route" event and a "match" for each step. docs/json.md describes them.
const FormatVersion = 1

// A header is the first event of a stored route. It holds the query.
type header struct {
	Event      string `json:"event"`
	Version    int    `json:"version"`
	Text       string `json:"text"`
	Bytes      []byte `json:"bytes,omitempty"` // the exact bytes of Text, if that is not valid UTF-8
	IgnoreCase bool   `json:"ignoreCase,omitempty"`
	WholeWord  bool   `json:"wholeWord,omitempty"`
	Regexp     bool   `json:"regexp,omitempty"`
	Fixed      bool   `json:"fixed,omitempty"`
}

// HeaderEvent returns the first line of a stored route, for encoding/json.
func HeaderEvent(q query.Query) any {
	h := header{
		Event:      "trace",
		Version:    FormatVersion,
		Text:       q.Text,
		IgnoreCase: q.IgnoreCase,
		WholeWord:  q.WholeWord,
		Regexp:     q.Regexp,
		Fixed:      !q.AsShown && !q.Regexp,
	}
	if !utf8.ValidString(q.Text) {
		h.Bytes = []byte(q.Text)
	}
	return h
}

// Read reads a stored route. It ignores the events that are not a part of a route.
func Read(from io.Reader) (*Route, error) {
	var h header
	stored := storedRoute{Route: new(Route), announcedSteps: -1}
	lastLine, err := jsonl.Format{Command: "trace", Version: FormatVersion}.Read(from, &h, stored.add)
	if err != nil {
		return nil, err
	}
	if stored.announcedSteps != len(stored.Steps) {
		return nil, fmt.Errorf("that trace has not finished, or was cut short after line %d", lastLine)
	}
	stored.Query = query.Query{Text: h.Text, IgnoreCase: h.IgnoreCase, WholeWord: h.WholeWord, Regexp: h.Regexp}
	stored.Query.AsShown = !h.Fixed && !h.Regexp
	if h.Bytes != nil {
		stored.Query.Text = string(h.Bytes)
	}
	return stored.Route, nil
}

// A storedRoute is a route that is being read.
type storedRoute struct {
	*Route
	announcedSteps int // how many steps the "route" event announces; -1 until that event has been read
}

// add adds what one event says to the route.
func (r *storedRoute) add(event jsonl.Event) error {
	var fields struct {
		Message    string
		Steps      int
		Incomplete bool
		Step
	}
	if err := event.Decode(&fields); err != nil {
		return err
	}
	switch event.Kind {
	case "route":
		r.announcedSteps = fields.Steps
		r.Incomplete = fields.Incomplete
	case "warning":
		r.Warnings = append(r.Warnings, fields.Message)
	case "match":
		if !fields.hasValidPositions() {
			return errors.New("its positions do not fit")
		}
		fields.Match.Source = fields.TextSource
		r.Steps = append(r.Steps, &fields.Step)
	}
	return nil
}

// hasValidPositions reports whether a stored step's match lies within its value, and its
// line and column count from 1.
func (s *Step) hasValidPositions() bool {
	if t := s.TextSource; t != nil && (t.Start < 0 || t.Start > t.End || t.End > len(t.Excerpt)) {
		return false
	}
	return 0 <= s.Start && s.Start <= s.End && s.End <= len(s.Exact()) && s.Line >= 1 && s.Column >= 1
}
