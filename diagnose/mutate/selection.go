package mutate

import (
	"fmt"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Selection says how the mutants of a run were narrowed down. It is zero for a run that takes all.
type Selection struct {
	Total int `json:"total"` // how many mutants there are to choose from, apart from those that are left out

	Sample    int             `json:"sample,omitempty"`
	Diff      string          `json:"diff,omitempty"`
	Operators []site.Operator `json:"operators,omitempty"`
	Skipped   []site.Operator `json:"skipOperators,omitempty"`
	IDs       []string        `json:"ids,omitempty"`
}

// flags returns the selection as it is given on the command line.
func (s Selection) flags() (flags []string) {
	add := func(name string, list any) {
		if values := strings.Fields(strings.Trim(fmt.Sprint(list), "[]")); len(values) > 0 {
			flags = append(flags, name+" "+strings.Join(values, ","))
		}
	}
	add("--id", s.IDs)
	add("--operators", s.Operators)
	add("--skip-operators", s.Skipped)
	if s.Diff != "" {
		flags = append(flags, "--diff "+s.Diff)
	}
	if s.Sample > 0 {
		flags = append(flags, fmt.Sprint("--sample ", s.Sample))
	}
	return flags
}

// An Untried is a mutant that a run has passed over. Its fields are as in a [Mutant].
type Untried struct {
	ID        string        `json:"id"`
	Operator  site.Operator `json:"operator"`
	Path      string        `json:"path"`
	Line      int           `json:"line"`
	Column    int           `json:"column"`
	EndLine   int           `json:"endLine"`
	EndColumn int           `json:"endColumn"`
}

func (m *Mutant) untried() Untried {
	return Untried{m.ID, m.Operator, m.Path, m.Line, m.Column, m.EndLine, m.EndColumn}
}

// noteSelection takes all mutants as untried if the run is to pass over some. [Report.finish] drops those that are tried.
func (c *campaign) noteSelection(all []*Mutant) {
	selection := Selection{Sample: c.Sample, Diff: c.Since, Operators: c.Operators, Skipped: c.Skipped, IDs: c.IDs}
	if len(selection.flags()) == 0 && c.Shard.Count == 0 {
		return
	}
	for _, m := range all {
		c.report.Untried = append(c.report.Untried, m.untried())
		if m.Status != LeftOut {
			selection.Total++
		}
	}

	c.report.Selection = selection
}

// NumUntried returns how many mutants the run has passed over, in all files.
func (r *Report) NumUntried() int {
	tally := Count(r.Mutants)
	return max(0, r.Selection.Total-tally.Judged()-tally.Pending-tally.Refused)
}

// Extent says in a sentence that the report is only on a part of the mutants. It is empty if the report is on all.
func (r *Report) Extent() string {
	if r.NumUntried() == 0 {
		return ""
	}
	what, flags := "a part of the mutants", r.Selection.flags()
	if r.Selection.Sample > 0 {
		what, flags = "a sample", append(flags, fmt.Sprint("--seed ", r.Seed))
	}
	if len(flags) > 0 {
		what += " (" + strings.Join(flags, " ") + ")"
	}
	switch {
	case r.Shard.Count > 0 && len(flags) > 0:
		what = fmt.Sprintf("shard %v of %s", r.Shard, what)
	case r.Shard.Count > 0:
		what = fmt.Sprint("shard ", r.Shard)
	}
	return fmt.Sprintf("This is only %s: it leaves %d of %d mutants untried.", what, r.NumUntried(), r.Selection.Total)
}
