package mutate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// covers reports whether a name is that of an operator, or of its family: "sql" covers "sql-column".
func covers(name, op site.Operator) bool {
	return name == op || strings.HasPrefix(string(op), string(name)+"-")
}

// choose returns the mutants that are wanted, in the order in which to try them.
// That is at random, so that the first ones tell how long the rest will take.
func (c *campaign) choose(all []*Mutant, changed changes) ([]*Mutant, error) {
	c.noteSelection(all)
	all, err := c.byID(all)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(m *Mutant) bool {
		among := func(names []site.Operator) bool {
			return slices.ContainsFunc(names, func(name site.Operator) bool { return covers(name, m.Operator) })
		}
		return len(c.Operators) > 0 && !among(c.Operators) || among(c.Skipped) || c.Since != "" && !changed.touch(m) || c.Sample > 0 && m.Status == LeftOut
	})
	lots := make(map[*Mutant]string) // one mutant's does not depend on the others, so an edit hardly changes a sample
	for _, m := range all {
		lots[m] = site.MutantID(c.Seed, m.ID)
	}
	slices.SortFunc(all, func(a, b *Mutant) int { return cmp.Compare(lots[a], lots[b]) })
	if c.Sample > 0 {
		all = all[:min(c.Sample, len(all))]
	}
	c.report.Plan = c.plan(all)
	if c.Shard.Count > 0 {
		all = slices.DeleteFunc(all, func(m *Mutant) bool {
			n, _ := strconv.ParseUint(m.ID, 16, 64)
			return int(n%uint64(c.Shard.Count)) != c.Shard.Index-1
		})
	}
	c.findReach(all)
	for _, m := range all {
		// The package's own tests are the likeliest to notice.
		foreign := func(r reach) int { return len(strings.TrimPrefix(m.File, r.binary.PackageDir)) }
		slices.SortStableFunc(m.reach, func(a, b reach) int { return foreign(a) - foreign(b) })
		for _, r := range m.reach {
			m.Tests += len(r.tests())
		}
		if len(c.IDs) > 0 {
			m.Witness = c.witness(m)
		}
	}
	return all, nil
}

func (c *campaign) byID(all []*Mutant) (chosen []*Mutant, _ error) {
	if len(c.IDs) == 0 {
		return all, nil
	}
	for _, id := range c.IDs {
		found := slices.DeleteFunc(slices.Clone(all), func(m *Mutant) bool { return !strings.HasPrefix(m.ID, id) })
		if len(found) == 0 {
			return nil, fmt.Errorf("there is no mutant %s; its statement may have changed, or be in another package", id)
		} else if len(found) > 1 {
			return nil, fmt.Errorf("%s is the start of both %s and %s", id, found[0].ID, found[1].ID)
		} else if !slices.Contains(chosen, found[0]) {
			chosen = append(chosen, found[0])
		}
	}
	return chosen, nil
}

// plan sums up the mutants of the source, their files, and which tests run. What SQL is sent can differ from machine to machine.
func (c *campaign) plan(mutants []*Mutant) string {
	var ids []string
	sums := make(map[string]digest)
	for _, m := range mutants {
		if _, known := sums[m.Path]; m.Edits != nil && !known {
			sums[m.Path] = sumOf(c.report.Sources[m.Path])
		}
		if m.Edits != nil {
			ids = append(ids, m.ID)
		}
	}
	slices.Sort(ids)
	return site.MutantID(ids, sums, c.Args, c.AllTests)
}
