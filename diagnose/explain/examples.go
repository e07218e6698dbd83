package explain

import (
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// An example is an input whose answer is known, kept so that conditions can be judged without further runs.
type example struct {
	input      string
	symbols    []pattern.Symbol // the input, converted once for matching
	source     exampleSource
	coverTried bool // [search.cover] has already tried to make the condition hold for the input
}

// An exampleSource says where an example has come from. Only independent examples show how common a way to fail is.
type exampleSource int

const (
	independent exampleSource = iota // from the user, or from the exploration
	sampled                          // generated from a condition
)

func (s *search) newExample(input string, source exampleSource) *example {
	return &example{input: input, symbols: s.alphabet.Symbols(input), source: source}
}

// samples returns up to n random inputs for which a condition holds, taking its alternatives in turn.
// It leaves out the inputs that exceed the length limit.
func (s *search) samples(c pattern.Condition, n int) []string {
	s.sampler.MaxExtraPieces = max(1, min(s.hints.longRun(), s.lengthLimit-len(s.firstSeed)))
	var inputs []string
	for i := 0; i < n && len(c) > 0; i++ {
		inputs = append(inputs, s.sampler.Sample(c[i%len(c)]))
	}
	return s.withinLengthLimit(inputs)
}

// collectExamples asks the oracle about inputs, and adds each to s.failing or s.passing.
func (s *search) collectExamples(inputs []string, source exampleSource) {
	inputs = s.withinLengthLimit(sortedUnique(inputs))
	s.shuffle(inputs)
	for i, fails := range s.oracle.whichFail(inputs) {
		if !s.oracle.isKnown(inputs[i]) {
			continue
		}
		e := s.newExample(inputs[i], source)
		if fails {
			s.failing = appendExample(s.failing, e)
		} else {
			s.passing = appendExample(s.passing, e)
		}
	}
}

// appendExample appends an example to a list, and drops the oldest examples if the list gets too long.
func appendExample(examples []*example, e *example) []*example {
	const maxExamples = 2000
	return append(examples[max(0, len(examples)+1-maxExamples):], e)
}

// forgetPassing drops an example that had seemed to pass.
func (s *search) forgetPassing(e *example) {
	isSame := func(other *example) bool { return other == e }
	s.passing = slices.DeleteFunc(s.passing, isSame)
	s.counterexamples = slices.DeleteFunc(s.counterexamples, isSame)
}

// matchingExamples returns up to limit examples that an alternative matches, the latest first.
func matchingExamples(alt pattern.Sequence, examples []*example, limit int) (found []*example) {
	for _, e := range slices.Backward(examples) {
		if len(found) < limit && alt.Matches(e.symbols) {
			found = append(found, e)
		}
	}
	return found
}

// countMatching returns the number of examples for which a condition holds.
func countMatching(c pattern.Condition, examples []*example) (count int) {
	for _, e := range examples {
		if c.Matches(e.symbols) {
			count++
		}
	}
	return count
}
