package monkey

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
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
		warning struct {
			named
			Message string `json:"message"`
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
		events = append(events, warning{named{"warning"}, message})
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

// ErrNoReport reports a file that is something else.
var ErrNoReport = errors.New("it is not what 'rtsearch monkey --json' writes")

// Read reads a stored report. It passes over the events that are no part of one.
func Read(from io.Reader) (*Report, error) {
	decoder := json.NewDecoder(from)
	var h header
	if err := decoder.Decode(&h); err != nil || h.Event != "monkey" {
		return nil, ErrNoReport
	} else if h.Version > FormatVersion {
		return nil, fmt.Errorf("it has version %d, which needs a newer rtsearch", h.Version)
	}
	r, last := &Report{Seed: h.Seed}, ""
	for n := 2; ; n++ {
		var line json.RawMessage
		err := decoder.Decode(&line)
		if errors.Is(err, io.EOF) && last != "summary" {
			return nil, errors.New("its results were cut short")
		} else if errors.Is(err, io.EOF) {
			return r, nil
		} else if err == nil {
			last, err = r.add(line)
		}
		if err != nil {
			return nil, fmt.Errorf("event %d is damaged: %w", n, err)
		}
	}
}

func (r *Report) add(line []byte) (event string, err error) {
	var e struct{ Event, Message string }
	if err := json.Unmarshal(line, &e); err != nil {
		return "", err
	}
	switch e.Event {
	case "warning":
		r.Warnings = append(r.Warnings, e.Message)
	case "crash":
		if err = decodeOnto(&r.Crashes, line); err == nil && !r.Crashes[len(r.Crashes)-1].isWhole() {
			err = errors.New("it has nothing that could be replayed")
		}
	case "route":
		err = decodeOnto(&r.Routes, line)
	case "call":
		err = decodeOnto(&r.Calls, line)
	case "refused":
		var refusal permit.Refusal
		err = json.Unmarshal(line, &refusal)
		r.Refusals = append(r.Refusals, refusal)
	case "summary":
		err = json.Unmarshal(line, &r.Summary)
	}
	return e.Event, err
}

func decodeOnto[T any](list *[]*T, line []byte) error {
	*list = append(*list, new(T))
	return json.Unmarshal(line, (*list)[len(*list)-1])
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
		err = ErrNoReport
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r.Crashes[0], nil
}
