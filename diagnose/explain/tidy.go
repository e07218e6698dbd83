package explain

import (
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// prune drops the ways that add next to nothing, unless they take a turn of their own.
func (s *search) prune() {
	natural := slices.DeleteFunc(slices.Clone(s.failing), func(e *example) bool { return !e.natural })
	for i := len(s.condition) - 1; i >= 0 && len(s.condition) > 1; i-- {
		rest := s.apart(i)
		needed := func(input string) bool { return s.condition.Matches(s.Read(input)) && !rest.Matches(s.Read(input)) }
		if 50*(count(s.condition, natural)-count(rest, natural)) >= len(natural) || needed(s.seed) || needed(s.given) {
			continue
		}
		own := s.turnsOf(s.condition[i])
		for _, way := range rest {
			for t := range s.turnsOf(way) {
				delete(own, t)
			}
		}
		if len(own) == 0 {
			s.condition = rest
		}
	}
}

func (s *search) turnsOf(way pattern.Sequence) map[turn]bool {
	if r := s.inspect(way.Witness(nil, "")); r != nil {
		return r.path.turns()
	}
	return nil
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
