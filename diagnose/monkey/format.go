package monkey

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/jsonl"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// FormatVersion numbers the stored form of a report: JSON Lines that start with a
// "monkey" event and end with a "summary". docs/json.md describes them.
const FormatVersion = 1

type header struct {
	Event   string `json:"event"`
	Version int    `json:"version"`
	Seed    int64  `json:"seed"`
}

// Events yields the lines of the stored form, for encoding/json.
func (r *Report) Events() iter.Seq[any] {
	type (
		named struct {
			Event string `json:"event"`
		}
		crash struct {
			named
			Fault agent.Fault `json:"fault"`
			*Crash
		}
		route struct {
			named
			*Route
		}
		call struct {
			named
			*Call
		}
		summary struct {
			named
			Crashes int `json:"crashes"`
			Summary
		}
	)
	events := []any{header{"monkey", FormatVersion, r.Seed}}
	for _, message := range r.Warnings {
		events = append(events, jsonl.NewWarning(message))
	}
	for _, c := range r.Crashes {
		events = append(events, crash{named{"crash"}, c.Fault(), c})
	}
	for _, r := range r.Routes {
		events = append(events, route{named{"route"}, r})
	}
	for _, c := range r.Calls {
		events = append(events, call{named{"call"}, c})
	}
	events = append(events, permit.Events(r.Refusals)...)
	return slices.Values(append(events, summary{named{"summary"}, len(r.Crashes), r.Summary}))
}

// Read reads a stored report. It passes over the events that are no part of one.
func Read(from io.Reader) (*Report, error) {
	var h header
	var lastKind string
	r := new(Report)
	lastLine, err := jsonl.Format{Command: "monkey", Version: FormatVersion}.Read(from, &h, func(event jsonl.Event) error {
		lastKind = event.Kind
		return r.add(event)
	})
	if err != nil {
		return nil, err
	}
	if lastKind != "summary" {
		return nil, fmt.Errorf("its results were cut short after line %d", lastLine)
	}
	r.Seed = h.Seed
	return r, nil
}

// add adds a stored event to the report.
func (r *Report) add(event jsonl.Event) (err error) {
	switch event.Kind {
	case "warning":
		var warning jsonl.Warning
		err = event.Decode(&warning)
		r.Warnings = append(r.Warnings, warning.Message)
	case "crash":
		err = appendDecoded(&r.Crashes, event)
		if err == nil && !r.Crashes[len(r.Crashes)-1].isWhole() {
			err = errors.New("it has nothing that could be replayed")
		}
	case "route":
		err = appendDecoded(&r.Routes, event)
	case "call":
		err = appendDecoded(&r.Calls, event)
	case "refused":
		var refusal permit.Refusal
		err = event.Decode(&refusal)
		r.Refusals = append(r.Refusals, refusal)
	case "summary":
		err = event.Decode(&r.Summary)
	}
	return err
}

// appendDecoded decodes an event into a new element at the end of a list.
func appendDecoded[T any](list *[]*T, event jsonl.Event) error {
	element := new(T)
	*list = append(*list, element)
	return event.Decode(element)
}

func (c *Crash) isWhole() bool {
	if c.Test != "" {
		return c.Cause != nil && c.Package != "" && !strings.HasPrefix(c.Package, "-")
	}
	return len(c.Requests) > 0 && !slices.Contains(c.Requests, nil)
}

// storedAs returns the file of a crash, in the user's cache.
func storedAs(id string) (string, error) {
	dir, err := os.UserCacheDir()
	here, _ := os.Getwd() // the same function may crash in other programs
	return filepath.Join(dir, "rtsearch", "monkey", site.MutantID(here), id+".jsonl"), err
}

// Save keeps a crash for [Load], in the current folder.
func Save(c *Crash) error {
	path, err := storedAs(c.ID)
	if err != nil {
		return err
	}
	var lines []byte
	for event := range (&Report{Crashes: []*Crash{c}}).Events() {
		lines = append(append(lines, encode(event)...), '\n')
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, lines, 0o600))
}

// Load returns the crash with an id.
func Load(id string) (*Crash, error) {
	path, err := storedAs(filepath.Base(id))
	if err != nil {
		return nil, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s is no file of results, nor a crash that was found in this folder", id)
	}
	defer f.Close()
	r, err := Read(f)
	if err == nil && len(r.Crashes) != 1 {
		err = &jsonl.FormatError{Command: "monkey"}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r.Crashes[0], nil
}
