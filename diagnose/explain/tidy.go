package explain

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// prune drops the ways that add next to nothing, unless they have a turn or a word of their own.
func (s *search) prune() {
	natural := slices.DeleteFunc(slices.Clone(s.failing), func(e *example) bool { return !e.natural })
	for i := len(s.condition) - 1; i >= 0 && len(s.condition) > 1; i-- {
		rest := s.apart(i)
		needed := func(input string) bool { return s.condition.Matches(s.Read(input)) && !rest.Matches(s.Read(input)) }
		if 50*(count(s.condition, natural)-count(rest, natural)) >= len(natural) || needed(s.seed) || needed(s.given) {
			continue
		}
		own := s.traits(s.condition[i])
		for _, way := range rest {
			for t := range s.traits(way) {
				delete(own, t)
			}
		}
		if len(own) == 0 {
			s.condition = rest
		}
	}
}

// traits returns the turns that the witness of a way takes, and the program's words that it has.
func (s *search) traits(way pattern.Sequence) map[any]bool {
	witness, traits := way.Witness(nil, ""), make(map[any]bool)
	if r := s.inspect(witness); r != nil {
		for _, step := range r.path.steps {
			traits[step.turn] = true
		}
	}
	for _, word := range s.tokens {
		if len(word) > 1 && strings.Contains(witness, word) {
			traits[word] = true
		}
	}
	return traits
}

// tighten puts the main way first, and takes from each node what the others match as well. That is only for the reader.
func (s *search) tighten() {
	shares := make(map[*pattern.Node]int)
	for _, way := range s.condition {
		shares[way[0]] = count(pattern.Condition{way}, s.failing) + len(s.failing)*one(way.Matches(s.Read(s.given)))
	}
	slices.SortStableFunc(s.condition, func(a, b pattern.Sequence) int { return shares[b[0]] - shares[a[0]] })
	for i := range s.condition {
		var matches []*example
		for _, input := range s.samples(s.condition[i:i+1], 500) {
			matches = append(matches, s.example(input, false))
		}
		matches = append(matches, matching(s.condition[i:i+1], s.failing, 500)...)
		nodes := slices.Collect(s.condition[i].All())
		for _, n := range slices.Backward(nodes) {
			try := func(change func()) {
				before := *n
				if change(); s.ended() || slices.ContainsFunc(matches, func(e *example) bool { return !s.condition.Matches(e.read) }) {
					*n = before
				}
			}
			if n.Max > n.Min && (n.Min == 1 || !n.IsPlain()) && !n.IsGap() || n.Min > 1 && n.Min < minRepeats {
				try(func() { n.Max = n.Min })
			}
			for c := range n.Set.All() { // one that stands alone costs a mention
				if n.IsGap() && !n.Set.Has(pattern.Other) && !n.Set.Has(c-1) && !n.Set.Has(c+1) {
					try(func() { n.Set = n.Set.Without(pattern.Of(c)) })
				}
			}
			for j := len(n.Options) - 1; j >= 0 && n.IsGap(); j-- {
				try(func() { n.Options = slices.Delete(slices.Clone(n.Options), j, j+1) })
			}
		}
	}
}
