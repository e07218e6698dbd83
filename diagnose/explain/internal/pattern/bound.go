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
		precedesGap := i+1 < len(s) && s[i+1].IsGap()
		if precedesGap && n.IsPlain() && s[i+1].Set.Covers(n.Set) {
			n.Max = n.Min // the gap takes any further symbols
		}
		room -= n.Min + len(n.floatingSymbols)
		if n.Max > n.Min {
			open = append(open, i)
		}
	}

	// Two equal gaps around a fixed text, as in .*@.*, become one run with a floating text.
	if len(open) == 2 {
		first, last := open[0], open[1]
		equalGaps := s[first].IsGap() && s[last].IsGap() && s[first].Set == s[last].Set
		text, isFixed := a.fixedText(bounded[first+1 : last])
		if !equalGaps || !isFixed {
			return s
		}
		run := a.RunContaining("", 0, text)
		run.Set = s[first].Set
		run.Max = Unlimited
		bounded = slices.Replace(bounded, first, last+1, run)
		open = open[:1]
	}

	if len(open) != 1 || room < 0 {
		return s
	}
	growing := bounded[open[0]]
	if growing.floatingText != "" && growing.Min+room > MaxContainingRun {
		return s
	}
	growing.Max = min(growing.Max, growing.Min+room)
	return bounded
}

// fixedText returns the shortest text that s matches, if each node of s is a plain run of a single symbol.
func (a *Alphabet) fixedText(s Sequence) (string, bool) {
	var text strings.Builder
	for _, n := range s {
		if n.Set.Len() != 1 || !n.IsPlain() {
			return "", false
		}
		text.WriteString(strings.Repeat(a.Spell(n.Set.Members()[0]), n.Min))
	}
	return text.String(), true
}
