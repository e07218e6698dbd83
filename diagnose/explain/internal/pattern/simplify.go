package pattern

import "slices"

// Simplify returns a condition that holds for the same inputs, and is easier to read.
// The result may lack examples, so do not call [Sequence.Example] on it.
func (a *Alphabet) Simplify(c Condition) (simple Condition) {
	for _, s := range c.Clone() {
		simple = append(simple, a.simplifySequence(s))
	}
	return simple
}

// isAnything reports whether n matches every text.
func (a *Alphabet) isAnything(n *Node) bool { return n.IsGap() && n.Set == a.All() }

// simplifySequence simplifies each node and merges neighbours. It may modify the nodes of s.
func (a *Alphabet) simplifySequence(s Sequence) (simple Sequence) {
	for _, n := range s {
		for _, next := range a.simplifyNode(n) {
			simple = append(simple, next)
			for len(simple) > 1 {
				merged := tryMerge(simple[len(simple)-2], simple[len(simple)-1])
				if !merged {
					break
				}
				simple = simple[:len(simple)-1]
			}
		}
	}
	// A run of one or more symbols needs only one, if a gap beside it takes the same symbols.
	for i, n := range simple {
		if n.IsPlain() && n.Min == 1 && simple.IsCoveredByAdjacentGap(i) {
			n.Max = 1
		}
	}
	return simple
}

// IsCoveredByAdjacentGap reports whether a gap at index i, or just before or after it, takes all the symbols of node i.
func (s Sequence) IsCoveredByAdjacentGap(i int) bool {
	adjacent := s[max(0, i-1):min(i+2, len(s))]
	return slices.ContainsFunc(adjacent, func(n *Node) bool { return n.IsGap() && n.Set.Covers(s[i].Set) })
}

// tryMerge changes left so that it matches what left followed by right matches, and reports whether that was possible.
func tryMerge(left, right *Node) bool {
	switch {
	case left.IsPlain() && right.IsPlain() && left.Set == right.Set:
		left.Min, left.Max = left.Min+right.Min, int(min(int64(left.Max)+int64(right.Max), Unlimited))
	case left.IsGap() && right.Min == 0 && left.Set.Covers(right.symbols()):
		// The gap already matches everything that right could add.
	case right.IsGap() && left.Min == 0 && right.Set.Covers(left.symbols()):
		*left = *right
	default:
		return false
	}
	return true
}

// symbols returns the set of all symbols that can occur in a match of n.
func (n *Node) symbols() (all Set) {
	for inner := range (Sequence{n}).All() {
		all = all.Union(inner.Set).Union(SetOf(inner.floatingSymbols...))
		if inner.Number != nil {
			all = all.Union(Digits)
		}
	}
	return all
}

// simplifyNode returns simpler nodes, possibly none, that match the same texts as n. It may modify n.
func (a *Alphabet) simplifyNode(n *Node) Sequence {
	for i, option := range n.Options {
		n.Options[i] = a.simplifySequence(option)
	}
	if n.IsGap() {
		return a.simplifyGap(n)
	}
	if n.Max == 0 || n.IsPlain() && n.Set == (Set{}) && n.Min == 0 {
		return nil
	}
	if len(n.Options) != 1 || n.Set != (Set{}) {
		return Sequence{n}
	}
	body := n.Options[0]
	switch {
	case n.Min == 1 && n.Max == 1 || len(body) == 0:
		return body
	case len(body) == 1 && body[0].IsPlain() && body[0].Min == 1 && body[0].Max == 1:
		return Sequence{{Set: body[0].Set, Min: n.Min, Max: n.Max}}
	case len(body) == 1 && body[0].IsPlain() && body[0].Min == 1 && body[0].Max == Unlimited:
		return Sequence{{Set: body[0].Set, Min: n.Min, Max: Unlimited}}
	}
	return Sequence{n}
}

// simplifyGap is like simplifyNode, for a gap. It drops the parts of options that the gap's own symbols already match.
func (a *Alphabet) simplifyGap(gap *Node) Sequence {
	isRedundant := func(n *Node) bool { return n.Min == 0 && gap.Set.Covers(n.symbols()) }
	var options []Sequence
	for _, option := range gap.Options {
		for len(option) > 0 && isRedundant(option[0]) {
			option = option[1:]
		}
		for len(option) > 0 && isRedundant(option[len(option)-1]) {
			option = option[:len(option)-1]
		}
		if len(option) == 1 && option[0].IsPlain() && option[0].Min <= 1 && option[0].Max > 0 {
			gap.Set = gap.Set.Union(option[0].Set)
		} else if !gap.Set.Covers(Group(option, 1, 1).symbols()) {
			options = append(options, option)
		}
	}
	gap.Options = options
	if len(options) == 0 && gap.Set == (Set{}) {
		return nil
	}
	if len(options) != 1 {
		return Sequence{gap}
	}
	// An option that starts or ends with a gap for any text needs to occur at most once.
	option, rest := options[0], Sequence{{Set: gap.Set, Max: Unlimited}}
	coversGap := func(n *Node) bool { return n.IsPlain() && n.Min == 1 && n.Set.Covers(gap.Set) }
	if len(option) == 2 && option[0].Min+option[1].Min == 1 && slices.ContainsFunc(option, coversGap) || gap.Set == (Set{}) {
		rest = nil
	}
	switch {
	case a.isAnything(option[0]):
		return append(Sequence{Group(option, 0, 1)}, rest...)
	case a.isAnything(option[len(option)-1]):
		return append(rest, Group(option, 0, 1))
	}
	return Sequence{gap}
}
