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
		left.Min += right.Min
		left.Max = int(min(int64(left.Max)+int64(right.Max), Unlimited))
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
	matchesOnlyEmpty := n.Max == 0 || (n.IsPlain() && n.Set.isEmpty() && n.Min == 0)
	if matchesOnlyEmpty {
		return nil
	}
	if !n.isGroup() {
		return Sequence{n}
	}
	body := n.Options[0]
	if len(body) == 0 || (n.Min == 1 && n.Max == 1) {
		return body
	}
	if len(body) == 1 && body[0].IsPlain() && body[0].Min == 1 {
		switch run := body[0]; run.Max {
		case 1: // (?:x){2,5} becomes x{2,5}
			return Sequence{{Set: run.Set, Min: n.Min, Max: n.Max}}
		case Unlimited: // (?:x+){2,5} becomes x{2,}
			return Sequence{{Set: run.Set, Min: n.Min, Max: Unlimited}}
		}
	}
	return Sequence{n}
}

// simplifyGap is like simplifyNode, for a gap.
func (a *Alphabet) simplifyGap(gap *Node) Sequence {
	gap.trimOptions()
	if len(gap.Options) == 0 && gap.Set.isEmpty() {
		return nil
	}
	if len(gap.Options) != 1 {
		return Sequence{gap}
	}
	// An option that starts or ends with a gap for any text needs to occur at most once.
	// For example, (?:x|.*y)* becomes (?:.*y)?x*.
	option := gap.Options[0]
	var ownSymbols Sequence
	if !gap.Set.isEmpty() && !optionCovers(option, gap.Set) {
		ownSymbols = Sequence{{Set: gap.Set, Max: Unlimited}}
	}
	switch {
	case a.isAnything(option[0]):
		return append(Sequence{Group(option, 0, 1)}, ownSymbols...)
	case a.isAnything(option[len(option)-1]):
		return append(ownSymbols, Group(option, 0, 1))
	}
	return Sequence{gap}
}

// trimOptions drops the parts of the options of n, which must be a gap, that the gap's own symbols already match.
// An option that can be a single symbol joins those symbols: (?:x|x*y+)* becomes [xy]*.
func (n *Node) trimOptions() {
	isRedundant := func(part *Node) bool { return part.Min == 0 && n.Set.Covers(part.symbols()) }
	var kept []Sequence
	for _, option := range n.Options {
		for len(option) > 0 && isRedundant(option[0]) {
			option = option[1:]
		}
		for len(option) > 0 && isRedundant(option[len(option)-1]) {
			option = option[:len(option)-1]
		}
		isOneRun := len(option) == 1 && option[0].IsPlain()
		if isOneRun && option[0].Min <= 1 && option[0].Max > 0 {
			n.Set = n.Set.Union(option[0].Set)
		} else if !n.Set.Covers(Group(option, 1, 1).symbols()) {
			kept = append(kept, option)
		}
	}
	n.Options = kept
}

// optionCovers reports whether an option has two nodes and requires just one symbol, which can be any member of set.
// If the other node takes any text, as in .*[xy], then the option matches every non-empty run of the set.
func optionCovers(option Sequence, set Set) bool {
	if len(option) != 2 || option[0].Min+option[1].Min != 1 {
		return false
	}
	return slices.ContainsFunc(option, func(n *Node) bool { return n.IsPlain() && n.Min == 1 && n.Set.Covers(set) })
}
