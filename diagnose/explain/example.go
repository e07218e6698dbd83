package explain

import (
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// An example is an input that has been run.
type example struct {
	input   string
	read    []pattern.Symbol
	natural bool // it is no sample of a condition
	spent   bool // it has had its chance to extend the condition
}

func (s *search) example(input string, natural bool) *example {
	return &example{input: input, read: s.Symbols(input), natural: natural}
}

func (s *search) samples(c pattern.Condition, n int) (inputs []string) {
	s.sampler.MaxExtraPieces = max(1, min(s.longest(), s.guard-len(s.seed)))
	for i := 0; i < n && len(c) > 0; i++ {
		inputs = append(inputs, s.sampler.Sample(c[i%len(c)]))
	}
	return s.fitting(inputs)
}

// examine runs inputs, and keeps them as examples.
func (s *search) examine(inputs []string, natural bool) {
	const room = 2000
	inputs = s.fitting(slices.Compact(slices.Sorted(slices.Values(inputs))))
	s.random.Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
	for i, fails := range s.whichFail(inputs) {
		kept := &s.passing
		if fails {
			kept = &s.failing
		}
		if s.isKnown(inputs[i]) {
			*kept = append((*kept)[max(0, len(*kept)+1-room):], s.example(inputs[i], natural))
		}
	}
}

// forget drops an example that has seemed to pass.
func (s *search) forget(e *example) {
	is := func(other *example) bool { return other == e }
	s.passing, s.refuting = slices.DeleteFunc(s.passing, is), slices.DeleteFunc(s.refuting, is)
}

// matching returns the latest examples that a condition holds for, up to a limit.
func matching(c pattern.Condition, examples []*example, limit int) (found []*example) {
	for _, e := range slices.Backward(examples) {
		if len(found) < limit && c.Matches(e.read) {
			found = append(found, e)
		}
	}
	return found
}

func count(c pattern.Condition, examples []*example) int {
	return len(matching(c, examples, len(examples)))
}
