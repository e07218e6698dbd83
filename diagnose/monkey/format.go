package monkey

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/diagnose/internal/jsonl"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// storedFormat describes the stored form of a report: JSON Lines that start with a "monkey" event
// and end with a "summary" event. docs/json.md describes the events.
var storedFormat = jsonl.Format{Command: "monkey", Version: 1}

// These types are the lines of the stored form. In each, Event is the kind of the line.
type (
	headerLine struct {
		Event   string `json:"event"`
		Version int    `json:"version"`
		Seed    int64  `json:"seed"`
	}
	crashLine struct {
		Event string          `json:"event"`
		Fault agentfault.Kind `json:"fault"`
		*Crash
	}
	routeLine struct {
		Event string `json:"event"`
		*Route
	}
	callLine struct {
		Event string `json:"event"`
		*Call
	}
	summaryLine struct {
		Event   string `json:"event"`
		Crashes int    `json:"crashes"`
		Summary
	}
)

// Events yields the lines of the report's stored form, as values for encoding/json.
func (r *Report) Events() iter.Seq[any] {
	lines := []any{headerLine{Event: storedFormat.Command, Version: storedFormat.Version, Seed: r.Seed}}
	for _, message := range r.Warnings {
		lines = append(lines, jsonl.NewWarning(message))
	}
	for _, crash := range r.Crashes {
		lines = append(lines, crashLine{Event: "crash", Fault: crash.faultKind(), Crash: crash})
	}
	for _, route := range r.Routes {
		lines = append(lines, routeLine{Event: "route", Route: route})
	}
	for _, call := range r.Calls {
		lines = append(lines, callLine{Event: "call", Call: call})
	}
	lines = append(lines, permit.Events(r.Refusals)...)
	lines = append(lines, summaryLine{Event: "summary", Crashes: len(r.Crashes), Summary: r.Summary})
	return slices.Values(lines)
}

// Read reads a stored report. It skips events of unknown kinds, and rejects a report that has been cut short.
func Read(from io.Reader) (*Report, error) {
	var (
		report   Report
		header   headerLine
		lastKind string
	)
	lastLine, err := storedFormat.Read(from, &header, func(event jsonl.Event) error {
		lastKind = event.Kind
		return report.addEvent(event)
	})
	if err != nil {
		return nil, err
	}
	if lastKind != "summary" {
		return nil, fmt.Errorf("its results were cut short after line %d", lastLine)
	}
	report.Seed = header.Seed
	return &report, nil
}

// addEvent adds a stored event to the report.
func (r *Report) addEvent(event jsonl.Event) error {
	switch event.Kind {
	case "warning":
		var warning jsonl.Warning
		if err := event.Decode(&warning); err != nil {
			return err
		}
		r.Warnings = append(r.Warnings, warning.Message)
	case "crash":
		var crash Crash
		if err := event.Decode(&crash); err != nil {
			return err
		}
		if !crash.canBeReplayed() {
			return errors.New("it has nothing that could be replayed")
		}
		r.Crashes = append(r.Crashes, &crash)
	case "route":
		return appendDecoded(&r.Routes, event)
	case "call":
		return appendDecoded(&r.Calls, event)
	case "refused":
		return appendDecoded(&r.Refusals, event)
	case "summary":
		return event.Decode(&r.Summary)
	}
	return nil
}

// appendDecoded decodes an event into a new element at the end of a list.
func appendDecoded[T any](list *[]T, event jsonl.Event) error {
	var element T
	if err := event.Decode(&element); err != nil {
		return err
	}
	*list = append(*list, element)
	return nil
}

// canBeReplayed reports whether a stored crash has all that [Replay] relies on.
func (c *Crash) canBeReplayed() bool {
	if c.Test != "" {
		// The package becomes an argument of the go command, which must not take it for a flag.
		return c.Cause != nil && c.Package != "" && !strings.HasPrefix(c.Package, "-")
	}
	return len(c.Requests) > 0 && !slices.Contains(c.Requests, nil)
}
