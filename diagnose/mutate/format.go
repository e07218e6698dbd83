package mutate

// This file writes and reads the stored form of a report: JSON Lines that start with a "mutate" event and end
// with a "score" event. docs/json.md describes the events. Every release must read what all earlier releases
// wrote.

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/jsonl"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// formatVersion is the version of the stored form.
const formatVersion = 1

// These types are the events, apart from the warnings and the refusals that all commands share.
// In each, the field Event names the kind.
type (
	headerEvent struct {
		Event               string    `json:"event"`
		Version             int       `json:"version"`
		Root                string    `json:"root"`
		Seed                int64     `json:"seed"`
		Shard               Shard     `json:"shard,omitzero"`
		Plan                string    `json:"plan"`
		HasUnmutatedPackage bool      `json:"partial,omitempty"`
		Selection           Selection `json:"selection,omitzero"`
	}
	flakyEvent struct {
		Event string `json:"event"`
		TestName
	}
	sourceEvent struct {
		Event string `json:"event"`
		Path  string `json:"path"`
		Text  string `json:"text"`
	}
	mutantEvent struct {
		Event string `json:"event"`
		*Mutant
		Patch string `json:"patch,omitempty"`
	}
	untriedEvent struct {
		Event string `json:"event"`
		Untried
	}
	scoreEvent struct {
		Event   string  `json:"event"`
		Score   float64 `json:"score"`
		Mutants int     `json:"mutants"`
		Tally
		Untried int `json:"untried,omitempty"`
	}
)

// Events yields the events of the stored form. The caller encodes each as one line of JSON.
func (r *Report) Events() iter.Seq[any] {
	events := []any{headerEvent{
		Event:               "mutate",
		Version:             formatVersion,
		Root:                r.Root,
		Seed:                r.Seed,
		Shard:               r.Shard,
		Plan:                r.Plan,
		HasUnmutatedPackage: r.HasUnmutatedPackage,
		Selection:           r.Selection,
	}}
	for _, message := range r.Warnings {
		events = append(events, jsonl.NewWarning(message))
	}
	for _, name := range r.Flaky {
		events = append(events, flakyEvent{Event: "flaky", TestName: name})
	}
	events = append(events, permit.Events(r.Refusals)...)
	for _, path := range slices.Sorted(maps.Keys(r.Sources)) {
		events = append(events, sourceEvent{Event: "source", Path: path, Text: r.Sources[path]})
	}
	for _, m := range r.Mutants {
		event := mutantEvent{Event: "mutant", Mutant: m}
		if m.Status == Survived || m.DebugTarget != nil {
			event.Patch = r.patch(m)
		}
		events = append(events, event)
	}
	for _, u := range r.Untried {
		events = append(events, untriedEvent{Event: "untried", Untried: u})
	}
	tally := Count(r.Mutants)
	events = append(events, scoreEvent{
		Event:   "score",
		Score:   tally.Score(),
		Mutants: len(r.Mutants),
		Tally:   tally,
		Untried: r.numUntried(),
	})
	return slices.Values(events)
}

// Read reads a stored report, and skips events of unknown kinds. It returns an error for a report that is
// incomplete, or whose mutants do not fit its sources, so that the methods of the result are safe to call.
func Read(from io.Reader) (*Report, error) {
	var header headerEvent
	reader := reportReader{report: &Report{Sources: make(map[string]string)}, mutantsInScore: -1}
	format := jsonl.Format{Command: "mutate", Version: formatVersion}
	lastLine, err := format.Read(from, &header, reader.addEvent)
	if bad, ok := errors.AsType[*jsonl.LineError](err); ok && errors.Is(err, errSecondHeader) {
		return nil, fmt.Errorf("it holds several runs, and the second begins at line %d; give each a file of its own", bad.Line)
	}
	if err != nil {
		return nil, err
	}
	r := reader.report
	if reader.mutantsInScore != len(r.Mutants) {
		return nil, fmt.Errorf("that run has not finished, or its results were cut short after line %d", lastLine)
	}
	r.Root = header.Root
	r.Seed = header.Seed
	r.Shard = header.Shard
	r.Plan = header.Plan
	r.HasUnmutatedPackage = header.HasUnmutatedPackage
	r.Selection = header.Selection
	return r, nil
}

// A reportReader builds a report from the events that follow the header.
type reportReader struct {
	report         *Report
	mutantsInScore int // how many mutants the "score" event counts; -1 until that event has been read
}

var (
	errSecondHeader  = errors.New("it begins another run")
	errInvalidMutant = errors.New("its status or its positions do not fit")
)

func (rr *reportReader) addEvent(event jsonl.Event) error {
	// This struct has the fields of all kinds of event.
	var fields struct {
		Message, Text string
		Mutants       int
		Mutant
		TestName
		permit.Refusal
	}
	if err := event.Decode(&fields); err != nil {
		return err
	}
	r := rr.report
	switch event.Kind {
	case "mutate":
		return errSecondHeader
	case "warning":
		r.Warnings = append(r.Warnings, fields.Message)
	case "flaky":
		r.Flaky = append(r.Flaky, fields.TestName)
	case "refused":
		r.Refusals = append(r.Refusals, fields.Refusal)
	case "source":
		r.Sources[fields.Path] = fields.Text
	case "mutant":
		if !r.isValidMutant(&fields.Mutant) {
			return errInvalidMutant
		}
		r.Mutants = append(r.Mutants, &fields.Mutant)
	case "untried":
		untried := fields.asUntried()
		if !r.isValidPosition(untried) {
			return errInvalidMutant
		}
		r.Untried = append(r.Untried, untried)
	case "score":
		rr.mutantsInScore = fields.Mutants
	}
	return nil
}

// isValidMutant reports whether a mutant that has been read has a known status, and fits the report's sources.
func (r *Report) isValidMutant(m *Mutant) bool {
	if _, known := strykerStatus[m.Status]; !known { // that table has every status
		return false
	}
	// Other code takes the first element of either list if the list is not nil.
	if m.Edits != nil && len(m.Edits) == 0 || m.Commands != nil && len(m.Commands) == 0 {
		return false
	}
	return canApply(m.Edits, r.Sources[m.Path]) && r.isValidPosition(m.asUntried())
}

// canApply reports whether the edits lie within src, and do not overlap.
func canApply(edits []site.Edit, src string) bool {
	end := 0
	for _, e := range slices.SortedFunc(slices.Values(edits), site.Edit.Compare) {
		if e.Start < end || e.End < e.Start {
			return false
		}
		end = e.End
	}
	return end <= len(src)
}

// isValidPosition reports whether the report has the source of a mutant's file, with the mutant's lines.
func (r *Report) isValidPosition(u Untried) bool {
	src := r.Sources[u.Path]
	lines := strings.Count(src, "\n") + 1
	return src != "" && 1 <= u.Line && u.Line <= u.EndLine && u.EndLine <= lines && u.Column >= 1 && u.EndColumn >= 1
}
