package explain

import (
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/diagnose/internal/jsonl"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// FormatVersion numbers the stored form of a report: JSON Lines, which docs/json.md describes.
const FormatVersion = 1

// A Verdict says how far a failure has been explained.
type Verdict string

// The verdicts. After the last two, a report has little else.
const (
	Explained Verdict = "explained"
	Partial   Verdict = "partial" // the condition is precise, and many other inputs fail too
	Unclear   Verdict = "unclear" // no simple condition fits
	Passes    Verdict = "passes"  // the input does not fail
	Flaky     Verdict = "flaky"   // it does only sometimes
)

// A Report is the answer.
type Report struct {
	Version int      `json:"version"`
	Verdict Verdict  `json:"verdict"`
	Message string   `json:"message,omitempty"` // why it is not [Explained]
	Failure *Failure `json:"failure,omitempty"`

	Smallest string `json:"smallest"`
	Bytes    []byte `json:"bytes,omitempty"` // that again, if it is not UTF-8

	// The condition, unless none fits. It has words for each way to fail, which can follow "the input".
	Words     []string `json:"words,omitempty"`
	Pattern   string   `json:"pattern,omitempty"`
	MaxLength int      `json:"maxLength,omitempty"` // in bytes; the pattern has that too, where it can
	Binary    bool     `json:"binary,omitempty"`    // the pattern has to see each byte as a rune

	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	Matching  int     `json:"matching"` // how many inputs the precision is a share of
	Failing   int     `json:"failing"`  // and the recall

	NearMisses []NearMiss `json:"nearMisses,omitempty"`
	Pause      string     `json:"pause,omitempty"` // a command for a shell

	Runs     int     `json:"runs"`
	Seconds  float64 `json:"seconds"`
	Complete bool    `json:"complete"` // nothing changed any more before the budget ended

	Branches []*Branch        `json:"-"` // all that were evaluated, by their place
	Warnings []string         `json:"-"`
	Refusals []permit.Refusal `json:"-"` // what the sandbox has kept the program from

	lab *lab
}

// A Failure is what the input does to the program.
type Failure struct {
	Kind     string `json:"kind"` // "panic", "fatal", "exit", "hang", "memory", "test" or "match"
	Message  string `json:"message"`
	ID       string `json:"id,omitempty"` // of a crash's bucket, as package monkey has it
	Function string `json:"function,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`

	code     int // of the process
	signaled bool
	early    bool // it is a match before main

	lastLine string   // the last line of the output before an exit
	words    []string // the words of that line that identify the failure; set only for the failure that is explained
}

// A NearMiss is an input close to a smallest one, and without the failure.
type NearMiss struct {
	Input  string `json:"input"`
	Bytes  []byte `json:"bytes,omitempty"`
	Ending string `json:"ending,omitempty"` // how it ends, unless with the exit code 0
}

// A Class says on which runs an outcome of a branch has been seen.
type Class string

// The classes.
const (
	FailingOnly Class = "failing"
	PassingOnly Class = "passing"
	Both        Class = "both"
)

// A Branch is one outcome of a condition.
type Branch struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Expr    string `json:"expr"`
	Case    bool   `json:"case,omitempty"` // it is one of a switch, and has been taken
	Outcome bool   `json:"outcome"`
	Class   Class  `json:"class"`
	Failed  int    `json:"failed"` // how many such runs have had it
	Passed  int    `json:"passed"`

	Deciding bool     `json:"deciding"`
	Operands []string `json:"operands,omitempty"` // of a deciding one, as Go literals, at its last evaluation
}

func exactly(text string) []byte {
	if utf8.ValidString(text) {
		return nil
	}
	return []byte(text)
}

func (r *Report) setSmallest(input string) { r.Smallest, r.Bytes = input, exactly(input) }

// Events yields the lines of the stored form, for encoding/json.
func (r *Report) Events() iter.Seq[any] {
	type (
		unexplained struct {
			Event   string  `json:"event"`
			Message string  `json:"message"`
			Version int     `json:"version"`
			Verdict Verdict `json:"verdict"`
		}
		branch struct {
			Event string `json:"event"`
			*Branch
		}
		explanation struct {
			Event string `json:"event"`
			*Report
		}
	)
	var events []any
	for _, message := range r.Warnings {
		events = append(events, jsonl.NewWarning(message))
	}
	events = append(events, permit.Events(r.Refusals)...)
	if !r.Fails() {
		return slices.Values(append(events, unexplained{"unexplained", r.Message, r.Version, r.Verdict}))
	}
	for _, b := range r.Branches {
		events = append(events, branch{"branch", b})
	}
	return slices.Values(append(events, explanation{"explanation", r}))
}

// Fails reports whether the input fails each time.
func (r *Report) Fails() bool { return r.Verdict != Passes && r.Verdict != Flaky }
