package mutate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Merge joins the reports of all shards of one run. It also accepts a single report that is not a shard.
func Merge(reports ...*Report) (*Report, error) {
	if err := checkShards(reports); err != nil {
		return nil, err
	}
	first := reports[0]
	merged := &Report{Root: first.Root, Seed: first.Seed, Plan: first.Plan, Sources: make(map[string]string)}
	if len(first.Selection.flags()) > 0 { // otherwise the shards together have tried every mutant
		merged.Selection = first.Selection
	}
	for _, r := range reports {
		merged.Mutants = append(merged.Mutants, r.Mutants...)
		merged.Untried = append(merged.Untried, r.Untried...)
		merged.Flaky = append(merged.Flaky, r.Flaky...)
		merged.Refusals = append(merged.Refusals, r.Refusals...)
		merged.HasUnmutatedPackage = merged.HasUnmutatedPackage || r.HasUnmutatedPackage
		maps.Copy(merged.Sources, r.Sources)
		for _, warning := range r.Warnings {
			merged.warn("%s", warning)
		}
	}
	// The plan does not cover a file that has only mutants of sent SQL, so its text can differ between shards.
	if slices.ContainsFunc(merged.Mutants, func(m *Mutant) bool { return !merged.isValidMutant(m) }) ||
		slices.ContainsFunc(merged.Untried, func(u Untried) bool { return !merged.isValidPosition(u) }) {
		return nil, errors.New("the shards have other sources")
	}
	merged.revokeFlakyKills()
	merged.finish(merged.Mutants)
	return merged, nil
}

// checkShards returns an error unless the reports are each shard of one run exactly once, or one whole report.
func checkShards(reports []*Report) error {
	if len(reports) == 0 {
		return errors.New("there is nothing to merge")
	}
	first := reports[0]
	seen := make(map[int]bool)
	for _, r := range reports {
		switch {
		case r.Shard.Count != first.Shard.Count || r.Shard.Count == 0 && len(reports) > 1:
			return errors.New("these are not the shards of one run: each needs --shard I/N, with the same N")
		case r.Plan != first.Plan:
			return fmt.Errorf("shards %v and %v have other sources, or ran with other flags", first.Shard, r.Shard)
		case seen[r.Shard.Index]:
			return fmt.Errorf("shard %v is given twice", r.Shard)
		}
		seen[r.Shard.Index] = true
	}
	for i := 1; i <= first.Shard.Count; i++ {
		if !seen[i] {
			missing := Shard{Index: i, Count: first.Shard.Count}
			return fmt.Errorf("shard %v is missing, and the score would be wrong without it", missing)
		}
	}
	return nil
}

// revokeFlakyKills turns a mutant into a survivor if its killer has been found to be flaky in another shard.
// It replaces the mutant with a copy, so that the shard's own report stays as it is.
func (r *Report) revokeFlakyKills() {
	for i, m := range r.Mutants {
		if !slices.Contains(r.Flaky, m.Killer) {
			continue
		}
		survivor := *m
		survivor.Result = Result{Status: Survived, Reason: flakyReason(m.Killer.Test)}
		if m.Tests > 1 {
			survivor.Reason += ", and the tests after that one have not been tried"
		}
		r.Mutants[i] = &survivor
	}
}
