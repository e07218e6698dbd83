package mutate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/shorthash"
)

// choose returns the mutants that the configuration selects, and records the selection in the report.
// They are in the order in which to try them. That order is a shuffle, fixed by [Config.Seed], so that the
// time of the first mutants predicts the time of the rest. choose may overwrite the elements of all.
func (c *campaign) choose(all []*Mutant, changed changedLines) ([]*Mutant, error) {
	c.recordSelection(all)
	chosen, err := withIDs(all, c.config.IDs)
	if err != nil {
		return nil, err
	}
	chosen = slices.DeleteFunc(chosen, func(m *Mutant) bool { return !c.passesFilters(m, changed) })
	shuffle(chosen, c.config.Seed)
	if c.config.Sample > 0 {
		chosen = chosen[:min(c.config.Sample, len(chosen))]
	}
	c.report.Plan = c.planID(chosen)
	return slices.DeleteFunc(chosen, func(m *Mutant) bool { return !c.config.Shard.contains(m) }), nil
}

// withIDs returns the mutants whose ids start with the given prefixes, or all mutants if there are no prefixes.
// Each prefix must match exactly one mutant.
func withIDs(all []*Mutant, prefixes []string) ([]*Mutant, error) {
	if len(prefixes) == 0 {
		return all, nil
	}
	var chosen []*Mutant
	for _, prefix := range prefixes {
		found := slices.DeleteFunc(slices.Clone(all), func(m *Mutant) bool { return !strings.HasPrefix(m.ID, prefix) })
		switch {
		case len(found) == 0:
			return nil, fmt.Errorf("there is no mutant %s; its statement may have changed, or be in another package", prefix)
		case len(found) > 1:
			return nil, fmt.Errorf("%s is the start of both %s and %s", prefix, found[0].ID, found[1].ID)
		case !slices.Contains(chosen, found[0]):
			chosen = append(chosen, found[0])
		}
	}
	return chosen, nil
}

// passesFilters reports whether a mutant has a wanted operator, is on a wanted line, and may be sampled.
func (c *campaign) passesFilters(m *Mutant, changed changedLines) bool {
	namesMutant := func(name site.Operator) bool { return namesOperator(name, m.Operator) }
	switch {
	case len(c.config.Operators) > 0 && !slices.ContainsFunc(c.config.Operators, namesMutant):
		return false
	case slices.ContainsFunc(c.config.SkipOperators, namesMutant):
		return false
	case c.config.DiffBase != "" && !changed.overlap(m):
		return false
	case c.config.Sample > 0 && m.Status == LeftOut:
		// The mutant could not be planted in the program, so it would waste a place in the sample.
		return false
	}
	return true
}

// namesOperator reports whether name is op itself or the family of op, as "sql" is the family of "sql-column".
func namesOperator(name, op site.Operator) bool {
	return name == op || strings.HasPrefix(string(op), string(name)+"-")
}

// shuffle sorts mutants by a hash of the seed and their id. The order of two mutants thus does not depend on
// the other mutants, and an edit of the source hardly changes a sample.
func shuffle(mutants []*Mutant, seed int64) {
	keys := make(map[*Mutant]string)
	for _, m := range mutants {
		keys[m] = shorthash.Of(seed, m.ID)
	}
	slices.SortFunc(mutants, func(a, b *Mutant) int { return cmp.Compare(keys[a], keys[b]) })
}

// contains reports whether a mutant belongs to the shard. That depends only on the mutant's id.
func (s Shard) contains(m *Mutant) bool {
	if s.Count == 0 {
		return true
	}
	id, _ := strconv.ParseUint(m.ID, 16, 64) // an id is always hexadecimal
	return int(id%uint64(s.Count)) == s.Index-1
}

// planID returns [Report.Plan], given the mutants of all shards. It hashes the mutants of the source, their
// files, and the settings that choose the tests. It skips the mutants of the SQL that the tests send at run
// time, which are the mutants with no Edits, because that SQL can differ from machine to machine.
func (c *campaign) planID(mutants []*Mutant) string {
	var ids []string
	files := make(map[string]digest)
	for _, m := range mutants {
		if m.Edits == nil { // a mutant of SQL that is sent at run time
			continue
		}
		ids = append(ids, m.ID)
		if _, known := files[m.Path]; !known {
			files[m.Path] = digestOf(c.report.Sources[m.Path])
		}
	}
	slices.Sort(ids)
	return shorthash.Of(ids, files, c.config.Args, c.config.AllTests)
}
