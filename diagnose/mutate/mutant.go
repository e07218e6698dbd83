package mutate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/mutant"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Mutant is a planted fault, with its result. Its JSON form is a part of the stored format (docs/json.md).
type Mutant struct {
	ID       string        `json:"id"`
	Operator site.Operator `json:"operator"`
	File     string        `json:"file"` // an absolute path
	Path     string        `json:"path"` // File, relative to [Report.Root] and with slashes

	// The position is the code that the mutant replaces, or the call that sends its SQL.
	// Lines count from 1, and columns count bytes from 1. The end is just past the last byte.
	Line      int `json:"line"`
	Column    int `json:"column"`
	EndLine   int `json:"endLine"`
	EndColumn int `json:"endColumn"`

	Function string `json:"function,omitempty"` // the function, or the variable's initialiser, that Edits change
	Detail   string `json:"detail,omitempty"`   // for SQL, the fault in words, such as "id = ? is dropped"

	// A mutant of the source has Edits. The first edit is the fault, and any others keep the file compiling.
	Edits []site.Edit `json:"edits,omitempty"`
	// A mutant of SQL that is not a constant has Commands instead, unless it is left out as too long.
	Commands []Replacement `json:"commands,omitempty"`

	Result
	Tests  int  `json:"tests"`            // how many top-level tests reach the mutant
	Reused bool `json:"reused,omitempty"` // the result comes from an earlier call of [Run]

	// DebugTarget is set if the mutant was chosen by [Config.IDs], and a test reaches it. It is not stored.
	DebugTarget *DebugTarget `json:"-"`

	sqlConstant string         // the value of the constant that Edits change, if that is SQL
	reach       []packageReach // the tests that reach the mutant, for each package that has any
}

// A Replacement is an SQL command that the program sends, and the command that a mutant sends in its place.
type Replacement struct {
	Sent    string `json:"sent"`
	Mutated string `json:"mutated"`
}

// Environ returns the environment variables that switch m on. A mutant with Commands is not compiled into the
// binary, so it works in any binary that has [site.MutantHooks].
func (m *Mutant) Environ() []string {
	var replacements strings.Builder
	for _, c := range m.Commands {
		fmt.Fprintf(&replacements, "%s%c%s%c", c.Sent, mutant.Separator, c.Mutated, mutant.Separator)
	}
	return []string{
		mutant.IDVariable + "=" + m.ID,
		mutant.ReplaceVariable + "=" + replacements.String(),
	}
}

// hasResult reports whether m has a status. A mutant with no status has yet to be tried.
func (m *Mutant) hasResult() bool { return m.Status != "" }

// A Status says whether the tests have noticed a mutant.
type Status string

// These are the statuses.
const (
	Killed     Status = "killed"      // a test fails, crashes or takes too much memory
	TimedOut   Status = "timeout"     // a test hangs
	Survived   Status = "survived"    // the tests that reach the mutant pass
	NotCovered Status = "not-covered" // no test reaches the mutant
	Pending    Status = "pending"     // the mutant would be tried, but [Config.List] is set
	LeftOut    Status = "left-out"    // it could not be planted, or its tests fail after a refusal of the sandbox
)

// A Result says what the tests have done with a mutant.
type Result struct {
	Status Status `json:"status"`
	// KilledBy is the test or the subtest that has failed or hung.
	// If several packages have tests, it starts with the package's pattern and a colon.
	KilledBy string `json:"killedBy,omitempty"`
	// Killer is the top-level test that has failed or hung. Unlike KilledBy, it is also set for TestMain.
	Killer  TestName `json:"killer,omitzero"`
	Reason  string   `json:"reason,omitempty"`  // explains the status further
	Trivial bool     `json:"trivial,omitempty"` // the mutant crashes before any test begins
	Output  string   `json:"output,omitempty"`  // with [Config.IDs], the start and the end of a failure's output

	// Refusals has the first actions that the sandbox has refused the mutant. It is empty for a killed mutant.
	Refusals []permit.Refusal `json:"refusals,omitempty"`
}

// A TestName identifies a top-level test. The name TestMain stands for all code outside the tests.
type TestName struct {
	Package string `json:"package"` // an import path
	Test    string `json:"test"`
}

// Summary returns the result in a few words, such as "killed by TestAdd: it crashes".
func (r Result) Summary() string {
	text := string(r.Status)
	switch r.Status {
	case TimedOut:
		text = "timed out"
	case NotCovered:
		text = "not covered"
	case LeftOut:
		text = "left out"
	}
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

// hasKiller reports whether a test has killed the mutant, or has timed out with it.
func (r Result) hasKiller() bool { return r.Killer.Package != "" }

// maxRefusals is the most refusals that a [Result] lists.
const maxRefusals = 5

// addRefusals adds the refusals that r does not list yet, as far as there is room.
func (r *Result) addRefusals(refusals []permit.Refusal) {
	for _, refusal := range refusals {
		if len(r.Refusals) < maxRefusals && !slices.Contains(r.Refusals, refusal) {
			r.Refusals = append(r.Refusals, refusal)
		}
	}
}
