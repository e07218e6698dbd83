package explain

import (
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/diagnose/internal/jsonl"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// formatVersion is the version of the stored form of a report, the JSON Lines that docs/json.md describes.
// The folder testdata keeps a stored report of each version.
const formatVersion = 1

// A Verdict says how far a failure has been explained.
type Verdict string

// The verdicts. With [Passes] and [Flaky], the work has ended before the input was shrunk.
const (
	Explained Verdict = "explained" // the condition is precise, and holds for most failing inputs
	Partial   Verdict = "partial"   // the condition is precise, but many other inputs fail too
	Unclear   Verdict = "unclear"   // no simple condition fits, or none was found in the time
	Passes    Verdict = "passes"    // the input does not fail
	Flaky     Verdict = "flaky"     // the input fails only sometimes
)

// A Report is the result of [Run].
type Report struct {
	Version int      `json:"version"` // the version of the stored form
	Verdict Verdict  `json:"verdict"`
	Message string   `json:"message,omitempty"` // why the verdict is not [Explained]
	Failure *Failure `json:"failure,omitempty"`

	Smallest string `json:"smallest"`        // the smallest failing input that was found
	Bytes    []byte `json:"bytes,omitempty"` // Smallest again, if it is not valid UTF-8

	// These fields state the condition. They are set only with the verdicts [Explained] and [Partial].
	Words     []string `json:"words,omitempty"`     // for each way to fail, a phrase that can follow "the input"
	Pattern   string   `json:"pattern,omitempty"`   // a regular expression for the whole input
	MaxLength int      `json:"maxLength,omitempty"` // if not 0, a limit in bytes, which Pattern may be unable to state
	Binary    bool     `json:"binary,omitempty"`    // each byte of an input must become a rune before Pattern is applied

	// These fields say how well the condition has done on fresh inputs. They are 0 if it has not been tested.
	Precision float64 `json:"precision"` // the share of the matching inputs that fail
	Recall    float64 `json:"recall"`    // the share of the failing inputs that match
	Matching  int     `json:"matching"`  // the number of matching inputs behind Precision
	Failing   int     `json:"failing"`   // the number of failing inputs behind Recall

	NearMisses []NearMiss `json:"nearMisses,omitempty"`
	Pause      string     `json:"pause,omitempty"` // a shell command that pauses the program at the failure

	Runs     int     `json:"runs"`
	Seconds  float64 `json:"seconds"`  // the time taken, not counting the build
	Complete bool    `json:"complete"` // the answer had stopped changing before the budget ended

	// In the stored form, each element of these fields is an event of its own.
	Branches []*Branch        `json:"-"` // the outcomes that have occurred, in the order of the source
	Warnings []string         `json:"-"`
	Refusals []permit.Refusal `json:"-"` // what the sandbox has kept the program from doing

	oracle *oracle // knows the program and the failure, for [Report.WriteTest]; it cannot run anything after [Run]
}

// A NearMiss is an input just outside the condition, which does not have the failure.
type NearMiss struct {
	Input  string `json:"input"`
	Bytes  []byte `json:"bytes,omitempty"`  // Input again, if it is not valid UTF-8
	Ending string `json:"ending,omitempty"` // how its run ends; empty for the exit code 0
}

// A Class says on which kinds of run an outcome of a branch has occurred.
type Class string

// The classes.
const (
	FailingOnly Class = "failing"
	PassingOnly Class = "passing"
	Both        Class = "both"
)

// A Branch describes one outcome of a branch in the program's source.
type Branch struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Expr    string `json:"expr"`
	Case    bool   `json:"case,omitempty"` // the branch is a case of a switch, and the outcome is that it was taken
	Outcome bool   `json:"outcome"`        // the value of Expr
	Class   Class  `json:"class"`
	Failed  int    `json:"failed"` // the number of failing runs with this outcome
	Passed  int    `json:"passed"` // the number of passing runs with this outcome

	// Deciding marks an outcome that occurs in the run of an example of one of the condition's alternatives, if
	// a passing run of a similar input diverges from that run there, or if only failing runs have the outcome.
	// At most 12 outcomes are marked.
	Deciding bool `json:"deciding"`
	// Operands has the operands of a deciding comparison at its last evaluation, as Go literals, if they are known.
	Operands []string `json:"operands,omitempty"`
}

// Fails reports whether the input has failed in every run, so that there was a failure to explain.
func (r *Report) Fails() bool { return r.Verdict != Passes && r.Verdict != Flaky }

func (r *Report) warn(message string) { r.Warnings = append(r.Warnings, message) }

// bytesUnlessUTF8 returns the bytes of a text that a JSON string cannot hold exactly, and nil for any other text.
func bytesUnlessUTF8(text string) []byte {
	if utf8.ValidString(text) {
		return nil
	}
	return []byte(text)
}

// The events of the stored form that only this command has. In each, Event is the name of the event.
type (
	branchEvent struct {
		Event string `json:"event"`
		*Branch
	}
	explanationEvent struct {
		Event string `json:"event"`
		*Report
	}
	// An unexplainedEvent replaces the other two kinds if the input does not always fail.
	unexplainedEvent struct {
		Event   string  `json:"event"`
		Message string  `json:"message"`
		Version int     `json:"version"`
		Verdict Verdict `json:"verdict"`
	}
)

// Events yields the events of the report's stored form. Each is to be encoded as one line of JSON.
func (r *Report) Events() iter.Seq[any] {
	var events []any
	for _, message := range r.Warnings {
		events = append(events, jsonl.NewWarning(message))
	}
	events = append(events, permit.Events(r.Refusals)...)
	if !r.Fails() {
		last := unexplainedEvent{Event: "unexplained", Message: r.Message, Version: r.Version, Verdict: r.Verdict}
		return slices.Values(append(events, last))
	}
	for _, b := range r.Branches {
		events = append(events, branchEvent{Event: "branch", Branch: b})
	}
	events = append(events, explanationEvent{Event: "explanation", Report: r})
	return slices.Values(events)
}
