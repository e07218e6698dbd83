package mutate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Report has the results of a run, or of all shards of one.
type Report struct {
	Root  string // the folder of the module, or of the workspace
	Seed  int64
	Shard Shard
	// Plan is the same for the shards of one run. It sums up the mutants of them all, and their sources.
	Plan string
	// Partial says that a package could not be given its mutants. A warning names it.
	Partial bool

	// Selection says which mutants were wanted, if not all.
	Selection Selection
	// Untried has the mutants that were not wanted or are in another shard, as far as they are in Sources.
	Untried []Untried
	// Flaky names the tests that have failed with no mutant, and so kill nothing.
	Flaky []TestName
	// Refusals has the first things that the sandbox has kept the tests from.
	Refusals []permit.Refusal

	Mutants  []*Mutant         // in the order of the source
	Sources  map[string]string // by [Mutant.Path]
	Warnings []string
}

// A Status says what the tests have made of a mutant.
type Status string

// The statuses.
const (
	Killed     Status = "killed"
	TimedOut   Status = "timeout"
	Survived   Status = "survived"
	NotCovered Status = "not-covered"
	Pending    Status = "pending"  // with [Config.List]
	LeftOut    Status = "left-out" // it could not be planted, or its tests have failed after a refusal of the sandbox
)

// A Mutant is a fault, and its result.
type Mutant struct {
	ID       string        `json:"id"`
	Operator site.Operator `json:"operator"`
	File     string        `json:"file"`
	Path     string        `json:"path"` // of File from the root, with slashes
	// Columns count bytes from 1. The end is just past the last.
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
	Function  string `json:"function,omitempty"`
	Detail    string `json:"detail,omitempty"` // for SQL, what becomes what

	// It has one of these two. SQL that is no constant is changed on its way from the call at its position.
	Edits    []site.Edit   `json:"edits,omitempty"`
	Commands []Replacement `json:"commands,omitempty"`

	Result
	Tests  int  `json:"tests"` // how many reach it, subtests aside
	Reused bool `json:"reused,omitempty"`

	// Witness runs tests that reach it, if there are any. It is not stored.
	Witness *Witness `json:"-"`

	sql   string // the constant that it changes
	reach []reach
}

// A Result is what a run has shown.
type Result struct {
	Status   Status   `json:"status"`
	KilledBy string   `json:"killedBy,omitempty"` // the test that has failed, or hung
	Killer   TestName `json:"killer,omitzero"`    // the top-level test that KilledBy is, or is a part of
	Reason   string   `json:"reason,omitempty"`
	Trivial  bool     `json:"trivial,omitempty"` // it crashes before any test
	Output   string   `json:"output,omitempty"`  // a part of that of the tests, with [Config.IDs]

	// Refusals has the first things that the sandbox has kept the mutant from, unless it is killed all the same.
	Refusals []permit.Refusal `json:"refusals,omitempty"`
}

// A TestName identifies a top-level test. The name TestMain stands for all code outside the tests.
type TestName struct {
	Package string `json:"package"` // its import path
	Test    string `json:"test"`
}

// A Replacement is a command of SQL, and the one that a mutant sends in its place.
type Replacement struct {
	Sent    string `json:"sent"`
	Mutated string `json:"mutated"`
}

// A Witness is a package, and the arguments for its tests.
type Witness struct {
	Pattern string
	Args    []string

	dir     string   // of the package
	servers []string // where its baseline has connected
}

// Environ returns the variables that switch m on. One with commands needs no build of its own: any binary with [site.MutantHooks] obeys.
func (m *Mutant) Environ() []string {
	var pairs strings.Builder
	for _, c := range m.Commands {
		fmt.Fprintf(&pairs, "%s%c%s%[2]c", c.Sent, agent.Separator, c.Mutated)
	}
	return []string{agent.MutantVariable + "=" + m.ID, agent.ReplaceVariable + "=" + pairs.String()}
}

// Verdict says in a few words what has happened.
func (r Result) Verdict() string {
	words := map[Status]string{TimedOut: "timed out", NotCovered: "not covered", LeftOut: "left out"}
	text := cmp.Or(words[r.Status], string(r.Status))
	if r.KilledBy != "" && r.Status == Killed {
		text += " by " + r.KilledBy
	} else if r.KilledBy != "" {
		text += " in " + r.KilledBy
	}
	if r.Reason != "" {
		text += ": " + r.Reason
	}
	return text
}

// A Tally counts mutants.
type Tally struct {
	Killed     int `json:"killed"`
	TimedOut   int `json:"timeout"`
	Survived   int `json:"survived"`
	NotCovered int `json:"notCovered"`
	Pending    int `json:"pending"`
	LeftOut    int `json:"leftOut"`
	Trivial    int `json:"trivials"` // among the killed
	Reused     int `json:"reuses"`
	Refused    int `json:"refused,omitempty"` // among those left out
}

// Count returns the tally of some mutants.
func Count(mutants []*Mutant) (t Tally) {
	counters := map[Status]*int{Killed: &t.Killed, TimedOut: &t.TimedOut, Survived: &t.Survived, NotCovered: &t.NotCovered, Pending: &t.Pending, LeftOut: &t.LeftOut}
	for _, m := range mutants {
		if *counters[m.Status]++; m.Trivial {
			t.Trivial++
		}
		if m.Status == LeftOut && len(m.Refusals) > 0 {
			t.Refused++
		}
		if m.Reused {
			t.Reused++
		}
	}
	return t
}

// Judged returns how many mutants count for the score.
func (t Tally) Judged() int { return t.Killed + t.TimedOut + t.Survived + t.NotCovered }

// Score returns the percentage that the tests notice, rounded down to a tenth. Of none, that is 100.
func (t Tally) Score() float64 {
	if t.Judged() == 0 {
		return 100
	}
	return math.Floor(float64(1000*(t.Killed+t.TimedOut))/float64(t.Judged())) / 10
}

func (r *Report) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// finish takes the mutants, and drops what it has of the files that have none.
func (r *Report) finish(mutants []*Mutant) {
	r.Mutants = slices.SortedFunc(slices.Values(mutants), func(a, b *Mutant) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Operator, b.Operator), cmp.Compare(a.ID, b.ID))
	})
	paths, ids := make(map[string]bool), make(map[string]bool)
	for _, m := range mutants {
		paths[m.Path], ids[m.ID] = true, true
	}
	r.Untried = slices.DeleteFunc(r.Untried, func(u Untried) bool { return !paths[u.Path] || ids[u.ID] })
	slices.SortFunc(r.Untried, func(a, b Untried) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.ID, b.ID))
	})
	r.Untried = slices.Compact(r.Untried)
	slices.SortFunc(r.Flaky, func(a, b TestName) int { return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Test, b.Test)) })
	r.Flaky = slices.Compact(r.Flaky)
	for _, m := range mutants {
		if m.Reused && len(m.Refusals) > 0 { // which the sandbox has not seen in this run
			r.Refusals = append(r.Refusals, m.Refusals[0])
		}
	}
	slices.SortFunc(r.Refusals, permit.Compare)
	r.Refusals = slices.Compact(r.Refusals)
	maps.DeleteFunc(r.Sources, func(path, _ string) bool { return !paths[path] })
}
