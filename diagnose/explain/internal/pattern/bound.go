package pattern

import (
	"slices"
	"strings"
)

// Bounded returns a simple sequence with at most so many symbols to a match.
// If more than one place can grow, no short expression says that, and it returns s.
func (a *Alphabet) Bounded(s Sequence, most int) Sequence {
	bounded := s.Clone()
	var open []int
	for i, n := range bounded {
		if n.Number != nil || n.Options != nil || n.Except != nil {
			return s
		} else if i+1 < len(s) && n.IsPlain() && s[i+1].IsGap() && s[i+1].Set.Covers(n.Set) {
			n.Max = n.Min
		}
		if most -= n.Min + len(n.floating); n.Max > n.Min {
			open = append(open, i)
		}
	}
	if len(open) == 2 && s[open[0]].IsGap() && s[open[1]].IsGap() && s[open[0]].Set == s[open[1]].Set {
		var text strings.Builder
		for _, n := range bounded[open[0]+1 : open[1]] {
			if n.Set.Len() != 1 || !n.IsPlain() {
				return s
			}
			text.WriteString(strings.Repeat(a.Spell(n.Set.Members()[0]), n.Min))
		}
		run := a.Floated("", 0, text.String())
		run.Set, run.Max = s[open[0]].Set, Many
		bounded, open = slices.Replace(bounded, open[0], open[1]+1, run), open[:1]
	}
	if len(open) != 1 || most < 0 || bounded[open[0]].Float != "" && bounded[open[0]].Min+most > MaxFloated {
		return s
	}
	n := bounded[open[0]]
	n.Max = min(n.Max, n.Min+most)
	return bounded
}
