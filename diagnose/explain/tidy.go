package explain

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// prune drops the ways that add less than 2% of the failing inputs, unless they have a turn or a word of their own.
func (s *search) prune() {
	natural := slices.DeleteFunc(slices.Clone(s.failing), func(e *example) bool { return !e.natural })
	for i := len(s.condition) - 1; i >= 0 && len(s.condition) > 1; i-- {
		rest := s.apart(i)
		needed := func(input string) bool {
			return s.condition.Matches(s.Symbols(input)) && !rest.Matches(s.Symbols(input))
		}
		if 50*(count(s.condition, natural)-count(rest, natural)) >= len(natural) || needed(s.seed) || needed(s.given) {
			continue
		}
		inputs := slices.DeleteFunc(append(s.samples(s.condition[i:i+1], 100), s.condition[i].Example()), func(input string) bool { return !needed(input) })
		var own map[any]bool
		if len(inputs) > 0 {
			own = s.traits(slices.MinFunc(inputs, func(a, b string) int { return len(a) - len(b) }))
		}
		for _, way := range rest {
			for t := range s.traits(way.Example()) {
				delete(own, t)
			}
		}
		if len(own) == 0 {
			s.condition = rest
		}
	}
}

// traits returns the turns that an input takes, and the program's words that it has.
func (s *search) traits(input string) map[any]bool {
	traits := make(map[any]bool)
	if r := s.inspect(input); r != nil {
		for _, step := range r.path.steps {
			traits[step.turn] = true
		}
	}
	for _, word := range s.tokens {
		if len(word) > 1 && strings.Contains(input, word) {
			traits[word] = true
		}
	}
	return traits
}

// tighten puts the main way first, and takes from each node what the others match as well. That is only for the reader.
func (s *search) tighten() {
	shares := make(map[*pattern.Node]int)
	for _, way := range s.condition {
		shares[way[0]] = count(pattern.Condition{way}, s.failing) + len(s.failing)*one(way.Matches(s.Symbols(s.given)))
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
					try(func() { n.Set = n.Set.Difference(pattern.SetOf(c)) })
				}
			}
			for j := len(n.Options) - 1; j >= 0 && n.IsGap(); j-- {
				try(func() { n.Options = slices.Delete(slices.Clone(n.Options), j, j+1) })
			}
		}
	}
}
