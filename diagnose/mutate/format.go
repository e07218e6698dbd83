package mutate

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

// FormatVersion numbers the stored form of a report: JSON Lines that start with a
// "mutate" event and end with a "score". docs/json.md describes them.
const FormatVersion = 1

type header struct {
	Event   string `json:"event"`
	Version int    `json:"version"`
	Root    string `json:"root"`
	Seed    int64  `json:"seed"`
	Shard   Shard  `json:"shard,omitzero"`
	Plan    string `json:"plan"`
	Partial bool   `json:"partial,omitempty"`

	Selection Selection `json:"selection,omitzero"`
}

// Events yields the lines of the stored form, for encoding/json.
func (r *Report) Events() iter.Seq[any] {
	type (
		source struct {
			Event string `json:"event"`
			Path  string `json:"path"`
			Text  string `json:"text"`
		}
		mutant struct {
			Event string `json:"event"`
			*Mutant
			Patch string `json:"patch,omitempty"`
		}
		flaky struct {
			Event string `json:"event"`
			TestName
		}
		untried struct {
			Event string `json:"event"`
			Untried
		}
		score struct {
			Event   string  `json:"event"`
			Score   float64 `json:"score"`
			Mutants int     `json:"mutants"`
			Tally
			Untried int `json:"untried,omitempty"`
		}
	)
	events := []any{header{"mutate", FormatVersion, r.Root, r.Seed, r.Shard, r.Plan, r.Partial, r.Selection}}
	for _, message := range r.Warnings {
		events = append(events, jsonl.NewWarning(message))
	}
	for _, name := range r.Flaky {
		events = append(events, flaky{"flaky", name})
	}
	events = append(events, permit.Events(r.Refusals)...)
	for _, path := range slices.Sorted(maps.Keys(r.Sources)) {
		events = append(events, source{"source", path, r.Sources[path]})
	}
	for _, m := range r.Mutants {
		event := mutant{Event: "mutant", Mutant: m}
		if m.Status == Survived || m.Witness != nil {
			event.Patch = r.Patch(m)
		}
		events = append(events, event)
	}
	for _, u := range r.Untried {
		events = append(events, untried{"untried", u})
	}
	tally := Count(r.Mutants)
	return slices.Values(append(events, score{"score", tally.Score(), len(r.Mutants), tally, r.NumUntried()}))
}

// Read reads a stored report. It passes over the events that are no part of one.
func Read(from io.Reader) (*Report, error) {
	var h header
	stored := storedReport{Report: &Report{Sources: make(map[string]string)}, promised: -1}
	lastLine, err := jsonl.Format{Command: "mutate", Version: FormatVersion}.Read(from, &h, stored.add)
	if bad, ok := errors.AsType[*jsonl.LineError](err); ok && errors.Is(err, errSecondRun) {
		return nil, fmt.Errorf("it holds several runs, and the second begins at line %d; give each a file of its own", bad.Line)
	}
	if err != nil {
		return nil, err
	}
	r := stored.Report
	if stored.promised != len(r.Mutants) {
		return nil, fmt.Errorf("that run has not finished, or its results were cut short after line %d", lastLine)
	}
	r.Root = h.Root
	r.Seed = h.Seed
	r.Shard = h.Shard
	r.Plan = h.Plan
	r.Partial = h.Partial
	r.Selection = h.Selection
	return r, nil
}

// A storedReport is a report that is being read.
type storedReport struct {
	*Report
	promised int // how many mutants the score counts; -1 until the score has been read
}

var (
	errSecondRun = errors.New("it begins another run")
	errMisfit    = errors.New("its status or its positions do not fit")
)

func (r *storedReport) add(event jsonl.Event) error {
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
	switch event.Kind {
	case "mutate":
		return errSecondRun
	case "warning":
		r.Warnings = append(r.Warnings, fields.Message)
	case "source":
		r.Sources[fields.Path] = fields.Text
	case "score":
		r.promised = fields.Mutants
	case "refused":
		r.Refusals = append(r.Refusals, fields.Refusal)
	case "flaky":
		r.Flaky = append(r.Flaky, fields.TestName)
	case "untried":
		if !r.holds(fields.untried()) {
			return errMisfit
		}
		r.Untried = append(r.Untried, fields.untried())
	case "mutant":
		if !r.fits(&fields.Mutant) {
			return errMisfit
		}
		r.Mutants = append(r.Mutants, &fields.Mutant)
	}
	return nil
}

// fits reports whether a mutant that has been read can be shown.
func (r *Report) fits(m *Mutant) bool {
	src, end := r.Sources[m.Path], 0
	for _, e := range slices.SortedFunc(slices.Values(m.Edits), site.Edit.Compare) {
		if e.Start < end || e.End < e.Start {
			return false
		}
		end = e.End
	}
	return end <= len(src) && stryker[m.Status] != "" && (m.Edits == nil || len(m.Edits) > 0) && (m.Commands == nil || len(m.Commands) > 0) &&
		r.holds(m.untried())
}

// holds reports whether a mutant's position is in the sources.
func (r *Report) holds(u Untried) bool {
	src := r.Sources[u.Path]
	return src != "" && 1 <= u.Line && u.Line <= u.EndLine && u.EndLine <= strings.Count(src, "\n")+1 && u.Column >= 1 && u.EndColumn >= 1
}

// Merge joins all shards of one run. Given one whole report, it returns that.
func Merge(reports ...*Report) (*Report, error) {
	if len(reports) == 0 {
		return nil, errors.New("there is nothing to merge")
	}
	first := reports[0]
	whole := &Report{Root: first.Root, Seed: first.Seed, Plan: first.Plan, Sources: make(map[string]string)}
	seen := make(map[int]bool)
	for _, r := range reports {
		switch {
		case r.Shard.Count != first.Shard.Count || r.Shard.Count == 0 && len(reports) > 1:
			return nil, errors.New("these are not the shards of one run: each needs --shard I/N, with the same N")
		case r.Plan != first.Plan:
			return nil, fmt.Errorf("shards %v and %v have other sources, or ran with other flags", first.Shard, r.Shard)
		case seen[r.Shard.Index]:
			return nil, fmt.Errorf("shard %v is given twice", r.Shard)
		}
		seen[r.Shard.Index], whole.Mutants = true, append(whole.Mutants, r.Mutants...)
		whole.Partial = whole.Partial || r.Partial
		whole.Untried, whole.Flaky = append(whole.Untried, r.Untried...), append(whole.Flaky, r.Flaky...)
		whole.Refusals = append(whole.Refusals, r.Refusals...)
		maps.Copy(whole.Sources, r.Sources)
		for _, warning := range r.Warnings {
			whole.warn("%s", warning)
		}
	}
	for i := 1; i <= first.Shard.Count; i++ {
		if !seen[i] {
			return nil, fmt.Errorf("shard %v is missing, and the score would be wrong without it", Shard{i, first.Shard.Count})
		}
	}
	if slices.ContainsFunc(whole.Mutants, func(m *Mutant) bool { return !whole.fits(m) }) ||
		slices.ContainsFunc(whole.Untried, func(u Untried) bool { return !whole.holds(u) }) {
		return nil, errors.New("the shards have other sources")
	}
	if len(first.Selection.flags()) > 0 {
		whole.Selection = first.Selection
	}
	whole.voidFlakyKills()
	whole.finish(whole.Mutants)
	return whole, nil
}
