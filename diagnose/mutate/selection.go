package mutate

// A report on only some of the mutants must not pass for a report on all of them. This file records which
// mutants were not tried, and words the notice that every form of the report shows.

import (
	"fmt"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Selection says how the mutants were narrowed down. It is zero if all mutants were wanted and there is no
// shard.
type Selection struct {
	// Total is how many mutants there were to choose from, not counting the mutants that could not be planted.
	Total int `json:"total"`

	// These fields are copied from the [Config].
	Sample        int             `json:"sample,omitempty"`
	DiffBase      string          `json:"diff,omitempty"`
	Operators     []site.Operator `json:"operators,omitempty"`
	SkipOperators []site.Operator `json:"skipOperators,omitempty"`
	IDs           []string        `json:"ids,omitempty"`
}

// flags returns the command-line flags that make the selection, each with its value.
func (s Selection) flags() []string {
	var flags []string
	flags = appendListFlag(flags, "--id", s.IDs)
	flags = appendListFlag(flags, "--operators", s.Operators)
	flags = appendListFlag(flags, "--skip-operators", s.SkipOperators)
	if s.DiffBase != "" {
		flags = append(flags, "--diff "+s.DiffBase)
	}
	if s.Sample > 0 {
		flags = append(flags, fmt.Sprint("--sample ", s.Sample))
	}
	return flags
}

// appendListFlag appends a flag with its values separated by commas, unless it has no values.
func appendListFlag[S ~string](flags []string, name string, values []S) []string {
	if len(values) == 0 {
		return flags
	}
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return append(flags, name+" "+strings.Join(words, ","))
}

// An Untried is a mutant that was not selected, or is in another shard. Its fields are as in a [Mutant].
type Untried struct {
	ID        string        `json:"id"`
	Operator  site.Operator `json:"operator"`
	Path      string        `json:"path"`
	Line      int           `json:"line"`
	Column    int           `json:"column"`
	EndLine   int           `json:"endLine"`
	EndColumn int           `json:"endColumn"`
}

func (m *Mutant) asUntried() Untried {
	return Untried{
		ID:        m.ID,
		Operator:  m.Operator,
		Path:      m.Path,
		Line:      m.Line,
		Column:    m.Column,
		EndLine:   m.EndLine,
		EndColumn: m.EndColumn,
	}
}

// recordSelection notes in the report how the configuration narrows down the mutants, if it does.
// It lists all mutants as untried. [Report.finish] later removes the chosen mutants from that list.
func (c *campaign) recordSelection(all []*Mutant) {
	selection := Selection{
		Sample:        c.config.Sample,
		DiffBase:      c.config.DiffBase,
		Operators:     c.config.Operators,
		SkipOperators: c.config.SkipOperators,
		IDs:           c.config.IDs,
	}
	if len(selection.flags()) == 0 && c.config.Shard.Count == 0 {
		return
	}
	for _, m := range all {
		c.report.Untried = append(c.report.Untried, m.asUntried())
		if m.Status != LeftOut {
			selection.Total++
		}
	}
	c.report.Selection = selection
}

// numUntried returns how many mutants were not tried. Unlike [Report.Untried], it covers all files.
func (r *Report) numUntried() int {
	tally := Count(r.Mutants)
	return max(0, r.Selection.Total-tally.Scored()-tally.Pending-tally.Refused)
}

// UntriedNotice returns a sentence which says that the report covers only a part of the mutants, and which part.
// It returns "" if the report covers all mutants.
func (r *Report) UntriedNotice() string {
	untried := r.numUntried()
	if untried == 0 {
		return ""
	}
	part := "a part of the mutants"
	flags := r.Selection.flags()
	if r.Selection.Sample > 0 {
		part = "a sample"
		flags = append(flags, fmt.Sprint("--seed ", r.Seed))
	}
	if len(flags) > 0 {
		part += " (" + strings.Join(flags, " ") + ")"
	}
	switch {
	case r.Shard.Count > 0 && len(flags) > 0:
		part = fmt.Sprintf("shard %v of %s", r.Shard, part)
	case r.Shard.Count > 0:
		part = fmt.Sprint("shard ", r.Shard)
	}
	return fmt.Sprintf("This is only %s: it leaves %d of %d mutants untried.", part, untried, r.Selection.Total)
}
