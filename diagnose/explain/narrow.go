package explain

import (
	"math"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// This file makes alternatives precise. It looks for counterexamples, which are inputs that an alternative matches
// although they pass, and narrows the alternative until it matches none.
//
// The parameter others is always the rest of the condition. An alternative loses nothing if it stops matching a
// failing input that the others match.

// narrowCondition narrows each alternative that has a counterexample among the examples, and drops an alternative
// that cannot be made precise. It reports whether the condition has changed.
func (s *search) narrowCondition() (changed bool) {
	for i, alt := range s.condition {
		others := s.alternativesExcept(i)
		if narrowed := s.narrow(alt, others); narrowed != nil {
			s.condition[i] = s.validate(narrowed, others, nil)
			changed = true
		}
	}
	s.condition = slices.DeleteFunc(s.condition, func(alt pattern.Sequence) bool { return alt == nil })
	return changed
}

// validate samples an alternative and narrows it, until several batches of samples in a row all fail.
// It returns nil if that takes too many rounds, or if seed is not nil and the alternative stops matching it.
// If the oracle stops, validate returns the alternative as far as it has been narrowed.
func (s *search) validate(alt pattern.Sequence, others pattern.Condition, seed *example) pattern.Sequence {
	const (
		maxRounds         = 60
		neededCleanRounds = 3
	)
	s.collectExamples(s.tokenSamples(alt), sampled)
	original := alt
	restored := false
	cleanRounds := 0
	for round := 0; round < maxRounds && (seed == nil || alt.Matches(seed.symbols)); round++ {
		s.collectExamples(s.samples(pattern.Condition{alt}, s.oracle.batchSize()), sampled)
		if s.oracle.stopped() {
			return alt
		}
		if narrowed := s.narrow(alt, others); narrowed != nil {
			alt = narrowed
			cleanRounds = 0
			continue
		}
		cleanRounds++
		if cleanRounds == neededCleanRounds {
			return alt
		}
		if !restored {
			alt = s.restoreSets(alt, original)
			restored = true
		}
	}
	return nil
}

// restoreSets gives each node of a narrowed alternative its original set back, unless the alternative then matches
// a passing example. A later repair can make an earlier one needless.
func (s *search) restoreSets(alt, original pattern.Sequence) pattern.Sequence {
	originalNodes := original.Nodes()
	if alt.NodeCount() != len(originalNodes) {
		return alt // the nodes do not correspond
	}
	for i, node := range alt.Nodes() {
		originalSet := originalNodes[i].Set
		if originalSet == node.Set || !originalSet.Covers(node.Set) || s.oracle.stopped() {
			continue
		}
		wider := alt.CloneWith(i, func(n *pattern.Node) { n.Set = originalSet })
		if matchingExamples(wider, slices.Concat(s.passing, s.counterexamples), 1) == nil {
			alt = wider
		}
	}
	return alt
}

// tokenSamples returns up to a batch of new inputs, each of which is the alternative's example with a token in one
// node. A token is a likely counterexample, and random samples could miss it.
func (s *search) tokenSamples(alt pattern.Sequence) []string {
	var inputs []string
	for n := range alt.All() {
		for _, token := range s.hints.tokens {
			symbols := s.alphabet.Symbols(token)
			if len(symbols) > 1 && n.Max >= len(symbols) && n.Set.Covers(pattern.SetOf(symbols...)) {
				rest := strings.Repeat(n.Example, max(0, n.Min-len(symbols)))
				inputs = append(inputs, alt.ExampleWith(n, token+rest), alt.ExampleWith(n, rest+token))
			}
		}
	}
	inputs = s.oracle.unknownInputs(inputs)
	s.shuffle(inputs)
	return firstN(inputs, s.oracle.batchSize())
}

// narrow shrinks the shortest known counterexample of an alternative, and returns a repaired copy of the
// alternative that excludes the result. It returns nil if no counterexample is known.
func (s *search) narrow(alt pattern.Sequence, others pattern.Condition) pattern.Sequence {
	counterexamples := s.knownCounterexamples(alt)
	if len(counterexamples) == 0 {
		return nil
	}
	r := newRepairer(s, alt, counterexamples[0].input)
	s.counterexamples = append(s.counterexamples, r.counterexample)
	return r.bestRepair(append(counterexamples, r.counterexample), others)
}

// knownCounterexamples returns some passing examples that an alternative matches, the shortest first.
// The first of them has passed a second time.
func (s *search) knownCounterexamples(alt pattern.Sequence) []*example {
	found := matchingExamples(alt, slices.Concat(s.counterexamples, s.passing), 50)
	slices.SortStableFunc(found, func(a, b *example) int { return len(a.input) - len(b.input) })
	for len(found) > 0 && !s.oracle.confirm(found[0].input, false) {
		if s.oracle.stopped() {
			return nil
		}
		s.forgetPassing(found[0])
		found = found[1:]
	}
	return found
}

// bestRepair returns the repair that loses the fewest failing examples for each counterexample that it excludes.
// The counterexamples must include r.counterexample.
func (r *repairer) bestRepair(counterexamples []*example, others pattern.Condition) pattern.Sequence {
	matchedOnlyHere := func(examples []*example) []*example {
		matched := matchingExamples(r.alt, examples, 250)
		return slices.DeleteFunc(matched, func(e *example) bool { return others.Matches(e.symbols) })
	}
	failing, seeds := matchedOnlyHere(r.failing), matchedOnlyHere(r.seeds)
	seedCost := 1 + len(failing)     // a seed stands for many inputs, so it outweighs all other examples
	nodeCost := 1 + len(failing)/100 // each further node makes the condition harder to read

	fallback := r.fallbackRepair()
	best, lowestCost := fallback, math.Inf(1)
	for _, repaired := range append(r.repairs(), fallback) {
		if r.oracle.stopped() || !r.excludesCounterexample(repaired) {
			continue
		}
		excluded := func(examples []*example) int {
			return len(examples) - countMatching(pattern.Condition{repaired}, examples)
		}
		addedNodes := max(0, repaired.NodeCount()-r.alt.NodeCount())
		loss := 1 + excluded(failing) + excluded(seeds)*seedCost + addedNodes*nodeCost
		if cost := float64(loss) / float64(excluded(counterexamples)); cost < lowestCost {
			best, lowestCost = repaired, cost
		}
	}
	return best
}
