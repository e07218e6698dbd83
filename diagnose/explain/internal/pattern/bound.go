package pattern

import (
	"slices"
	"strings"
)

// Bounded returns a copy of s that matches only inputs of at most maxLength symbols. The sequence should come from
// [Alphabet.Simplify]. A short expression can state the limit only if s consists of runs, of which just one can grow.
// Otherwise Bounded returns s itself.
func (a *Alphabet) Bounded(s Sequence, maxLength int) Sequence {
	room := maxLength // how many symbols remain when each node has its minimum
	bounded := s.Clone()
	var open []int // the indexes of the nodes that can grow
	for i, n := range bounded {
		if n.Number != nil || n.Options != nil || n.Except != nil {
			return s
		}
		if i+1 < len(s) && n.IsPlain() && s[i+1].IsGap() && s[i+1].Set.Covers(n.Set) {
			n.Max = n.Min // the gap that follows takes any further symbols
		}
		room -= n.Min + len(n.floatingSymbols)
		if n.Max > n.Min {
			open = append(open, i)
		}
	}
	// Two equal gaps around a fixed text become one run with a floating text.
	if len(open) == 2 && s[open[0]].IsGap() && s[open[1]].IsGap() && s[open[0]].Set == s[open[1]].Set {
		var text strings.Builder
		for _, n := range bounded[open[0]+1 : open[1]] {
			if n.Set.Len() != 1 || !n.IsPlain() {
				return s
			}
			text.WriteString(strings.Repeat(a.Spell(n.Set.Members()[0]), n.Min))
		}
		run := a.RunContaining("", 0, text.String())
		run.Set, run.Max = s[open[0]].Set, Unlimited
		bounded = slices.Replace(bounded, open[0], open[1]+1, run)
		open = open[:1]
	}
	if len(open) != 1 || room < 0 || bounded[open[0]].floatingText != "" && bounded[open[0]].Min+room > MaxContainingRun {
		return s
	}
	n := bounded[open[0]]
	n.Max = min(n.Max, n.Min+room)
	return bounded
}
