package explain

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// findNearMisses returns passing inputs that lie just outside the condition, and the outcomes that decide whether
// an input fails. An outcome decides if a passing run diverges from a failing run there, or if only failing runs
// have had it. The outcomes may have duplicates.
func (s *search) findNearMisses() (misses []NearMiss, deciding []observation) {
	for _, alt := range s.condition {
		failing := s.oracle.runDetailed(alt.Example())
		if failing == nil {
			break
		}
		newMisses, divergences := s.nearMissesOf(alt, failing, misses)
		misses = append(misses, newMisses...)
		deciding = append(deciding, divergences...)
		for _, seen := range failing.coverage.observations {
			stats := s.oracle.outcomes[seen.branchOutcome]
			if stats != nil && stats.passed == 0 && !seen.isSwitchTag() {
				deciding = append(deciding, seen)
			}
		}
	}
	return misses, deciding
}

// nearMissesOf runs the neighbours of an alternative. It returns a few that pass and are not among the earlier near
// misses, and the outcomes at which passing runs diverge from failing, the run of the alternative's example.
func (s *search) nearMissesOf(alt pattern.Sequence, failing *runResult, earlier []NearMiss) ([]NearMiss, []observation) {
	maxMisses := max(2, 4/len(s.condition))
	inputs := firstN(slices.Compact(s.neighbours(alt)), s.oracle.batchSize()/3)
	var misses []NearMiss
	var divergences []observation
	counts := make(map[branchOutcome]int) // how many runs diverge at each outcome
	for i, result := range s.oracle.runAllDetailed(inputs) {
		isSame := func(miss NearMiss) bool { return miss.Input == inputs[i] }
		isKnown := slices.ContainsFunc(earlier, isSame) || slices.ContainsFunc(misses, isSame)
		if result == nil || s.oracle.hasFailure(result) || isKnown {
			continue
		}
		divergence, found := firstDivergence(failing.coverage, result.coverage)
		counts[divergence.branchOutcome]++
		count := counts[divergence.branchOutcome]
		if found && count == 1 {
			divergences = append(divergences, divergence)
		}
		// One near miss for each reason to pass is enough. Runs that diverge at no branch may have several
		// reasons, so two of them are kept.
		if (count == 1 || !found && count == 2) && len(misses) < maxMisses {
			miss := NearMiss{Input: inputs[i], Bytes: bytesUnlessUTF8(inputs[i])}
			if result.ending != nil {
				miss.Ending = result.ending.String()
			}
			misses = append(misses, miss)
		}
	}
	return misses, divergences
}

// neighbours returns changes of an alternative's example, each of which is meant to violate one node.
// The changes that miss a bound on a count or a value by one come first.
func (s *search) neighbours(alt pattern.Sequence) []string {
	var offByOne, others []string
	for n := range alt.All() {
		switch {
		case n.Number != nil:
			for _, value := range valuesJustOutside(n.Number.Ranges) {
				offByOne = append(offByOne, alt.ExampleWith(n, n.Number.Spell(value)))
			}
		case n.Min > 1:
			offByOne = append(offByOne, alt.ExampleWith(n, strings.Repeat(n.Piece(), n.Min-1)))
		case n.Min == 1 && n.IsPlain():
			others = append(others, alt.ExampleWith(n, ""))
		}
		if n.Max > max(1, n.Min) && n.Max < pattern.Unlimited {
			offByOne = append(offByOne, alt.ExampleWith(n, strings.Repeat(cmp.Or(n.Piece(), "x"), n.Max+1)))
		}
		if n.IsPlain() && n.Set != s.alphabet.All() {
			others = append(others, alt.ExampleWith(n, strings.Repeat(n.Example, max(0, n.Min-1))+"x"))
		}
	}
	return append(offByOne, others...)
}

// valuesJustOutside returns the value just below and just above each range, except for a negative value.
func valuesJustOutside(ranges []pattern.Range) (values []*big.Int) {
	for _, r := range ranges {
		if r.Low.Sign() > 0 {
			values = append(values, new(big.Int).Sub(r.Low, big.NewInt(1)))
		}
		if r.High != nil {
			values = append(values, new(big.Int).Add(r.High, big.NewInt(1)))
		}
	}
	return values
}

// firstDivergence returns the first outcome of a failing run that a passing run lacks, or else the first outcome of
// the passing run that the failing run lacks. It reports false if both runs have the same outcomes.
func firstDivergence(failing, passing coverage) (observation, bool) {
	if seen, found := firstMissingFrom(passing, failing.observations); found {
		return seen, true
	}
	return firstMissingFrom(failing, passing.observations)
}

// firstMissingFrom returns the first of some observations whose outcome is not in c. It ignores switch tags.
func firstMissingFrom(c coverage, observations []observation) (observation, bool) {
	outcomes := c.outcomes()
	for _, seen := range observations {
		if !outcomes[seen.branchOutcome] && !seen.isSwitchTag() {
			return seen, true
		}
	}
	return observation{}, false
}
