package explain

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// This file makes the final condition easier to read, at little or no cost in recall.

// dropMinorAlternatives removes each alternative that adds less than 2% of the independent failing examples,
// unless the user's input needs it or it seems to be a way to fail of its own.
func (s *search) dropMinorAlternatives() {
	failing := slices.DeleteFunc(slices.Clone(s.failing), func(e *example) bool { return e.source != independent })
	for i := len(s.condition) - 1; i >= 0 && len(s.condition) > 1; i-- {
		alt, others := s.condition[i], s.alternativesExcept(i)
		added := countMatching(s.condition, failing) - countMatching(others, failing)
		if 50*added >= len(failing) || s.matchesAlone(alt, others, s.firstSeed) || s.matchesAlone(alt, others, s.original) {
			continue
		}
		if !s.hasOwnTrait(alt, others) {
			s.condition = others
		}
	}
}

// matchesAlone reports whether an alternative matches an input that the others do not.
func (s *search) matchesAlone(alt pattern.Sequence, others pattern.Condition, input string) bool {
	return s.matches(alt, input) && !s.holds(others, input)
}

// hasOwnTrait reports whether a short input that only alt matches has a trait that the others' examples all lack.
func (s *search) hasOwnTrait(alt pattern.Sequence, others pattern.Condition) bool {
	inputs := append(s.samples(pattern.Condition{alt}, 100), alt.Example())
	inputs = slices.DeleteFunc(inputs, func(input string) bool { return !s.matchesAlone(alt, others, input) })
	var own map[trait]bool
	if len(inputs) > 0 {
		shortest := slices.MinFunc(inputs, func(a, b string) int { return len(a) - len(b) })
		own = s.traits(shortest)
	}
	for _, other := range others {
		for t := range s.traits(other.Example()) {
			delete(own, t)
		}
	}
	return len(own) > 0
}

// A trait is something that sets one way to fail apart from another. Only one of its fields is set.
type trait struct {
	outcome branchOutcome // occurs in the input's run
	token   string        // occurs in the input
}

// traits runs an input, and returns the set of its traits.
func (s *search) traits(input string) map[trait]bool {
	traits := make(map[trait]bool)
	if result := s.oracle.runDetailed(input); result != nil {
		for _, seen := range result.coverage.observations {
			traits[trait{outcome: seen.branchOutcome}] = true
		}
	}
	for _, token := range s.hints.tokens {
		if len(token) > 1 && strings.Contains(input, token) {
			traits[trait{token: token}] = true
		}
	}
	return traits
}

// sortAlternatives puts first the alternatives that match the user's input.
// Otherwise it orders them by how many failing examples they match.
func (s *search) sortAlternatives() {
	weights := make(map[*pattern.Node]int) // a slice cannot be a key, so an alternative's first node stands for it
	for _, alt := range s.condition {
		weights[alt[0]] = countMatching(pattern.Condition{alt}, s.failing)
		if s.matches(alt, s.original) {
			weights[alt[0]] += len(s.failing)
		}
	}
	slices.SortStableFunc(s.condition, func(a, b pattern.Sequence) int { return weights[b[0]] - weights[a[0]] })
}

// tightenAlternatives takes from each node the counts, symbols and options that other nodes make redundant.
// It judges that by samples and examples, and runs nothing.
func (s *search) tightenAlternatives() {
	const sampleCount = 500
	for _, alt := range s.condition {
		var mustMatch []*example
		for _, input := range s.samples(pattern.Condition{alt}, sampleCount) {
			mustMatch = append(mustMatch, s.newExample(input, sampled))
		}
		mustMatch = append(mustMatch, matchingExamples(alt, s.failing, sampleCount)...)
		for _, n := range slices.Backward(alt.Nodes()) {
			s.tightenNode(n, mustMatch)
		}
	}
}

// tightenNode simplifies a node of the condition in place, as far as the condition still holds for some examples.
func (s *search) tightenNode(n *pattern.Node, mustMatch []*example) {
	isMissed := func(e *example) bool { return !s.condition.Matches(e.symbols) }
	try := func(change func()) {
		before := *n
		change()
		if s.oracle.stopped() || slices.ContainsFunc(mustMatch, isMissed) {
			*n = before
		}
	}
	// A fixed count is simpler for a single symbol, a group or a short repetition.
	// A long repetition reads better as it is: "9 or more digits".
	isSymbolOrGroup := (n.Min == 1 || !n.IsPlain()) && !n.IsGap()
	if isSymbolOrGroup && n.Max > n.Min || n.Min > 1 && n.Min < minRepeats {
		try(func() { n.Max = n.Min })
	}
	if !n.IsGap() {
		return
	}
	// Unless the set is printed as a negation, each symbol that is not part of a range makes it longer.
	for symbol := range n.Set.All() {
		if !n.Set.Has(pattern.Other) && !n.Set.Has(symbol-1) && !n.Set.Has(symbol+1) {
			try(func() { n.Set = n.Set.Difference(pattern.SetOf(symbol)) })
		}
	}
	for i := range slices.Backward(n.Options) {
		try(func() { n.Options = slices.Delete(slices.Clone(n.Options), i, i+1) })
	}
}
