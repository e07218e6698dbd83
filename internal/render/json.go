package render

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
)

// A JSON is an [Output] for scripts. It writes one event on each line. docs/json.md describes the events.
type JSON struct{ out stickyWriter }

// NewJSON returns a JSON that writes to w.
func NewJSON(w io.Writer) *JSON { return &JSON{stickyWriter{w: w}} }

// Emit encodes an event, and writes it as one line.
func (j *JSON) Emit(event any) {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(event); err != nil {
		j.out.err = err
	}
	// Package json leaves some control characters as they are, and a terminal would obey them.
	var line strings.Builder
	for _, r := range encoded.String() {
		if strconv.IsGraphic(r) || r == '\n' {
			line.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&line, `\u%04x`, unit)
		}
	}
	j.out.printf("%s", line.String())
}

// Warning implements [Output].
func (j *JSON) Warning(message string) {
	j.Emit(struct {
		Event   string `json:"event"`
		Message string `json:"message"`
	}{"warning", message})
}

// Err implements [Output].
func (j *JSON) Err() error { return j.out.err }
