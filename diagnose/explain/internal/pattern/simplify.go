package pattern

import "slices"

// Simplify returns a condition that holds for the same inputs, and is easier to read. It has no witnesses.
func (a *Alphabet) Simplify(c Condition) (simple Condition) {
	for _, s := range c.Clone() {
		simple = append(simple, a.simplify(s))
	}
	return simple
}

func (a *Alphabet) isAnything(n *Node) bool { return n.IsGap() && n.Set == a.All() }

func (a *Alphabet) simplify(s Sequence) (simple Sequence) {
	for _, n := range s {
		for _, next := range a.unfold(n) {
			simple = append(simple, next)
			for len(simple) > 1 && absorbs(simple[len(simple)-2], simple[len(simple)-1]) {
				simple = simple[:len(simple)-1]
			}
		}
	}
	for i, n := range simple { // a gap takes what the run beside it could spare
		if n.IsPlain() && n.Min == 1 && slices.ContainsFunc(simple[max(0, i-1):min(i+2, len(simple))], func(gap *Node) bool { return gap.IsGap() && gap.Set.Covers(n.Set) }) {
			n.Max = 1
		}
	}
	return simple
}

// absorbs makes left match what both do in turn, if it can.
func absorbs(left, right *Node) bool {
	switch {
	case left.IsPlain() && right.IsPlain() && left.Set == right.Set:
		left.Min, left.Max = left.Min+right.Min, int(min(int64(left.Max)+int64(right.Max), Many))
	case left.IsGap() && right.Min == 0 && left.Set.Covers(right.symbols()):
	case right.IsGap() && left.Min == 0 && right.Set.Covers(left.symbols()):
		*left = *right
	default:
		return false
	}
	return true
}

// symbols returns all that a match can hold.
func (n *Node) symbols() (all Set) {
	for inner := range (Sequence{n}).All() {
		if all = all.With(inner.Set).With(Of(inner.floating...)); inner.Number != nil {
			all = all.With(Digits)
		}
	}
	return all
}

// unfold returns simpler nodes for one.
func (a *Alphabet) unfold(n *Node) Sequence {
	for i, option := range n.Options {
		n.Options[i] = a.simplify(option)
	}
	if n.IsGap() {
		return a.unfoldGap(n)
	} else if n.Max == 0 || n.IsPlain() && n.Set == (Set{}) && n.Min == 0 {
		return nil
	} else if len(n.Options) != 1 || n.Set != (Set{}) {
		return Sequence{n}
	}
	body := n.Options[0]
	switch {
	case n.Min == 1 && n.Max == 1 || len(body) == 0:
		return body
	case len(body) == 1 && body[0].IsPlain() && body[0].Min == 1 && body[0].Max == 1:
		return Sequence{{Set: body[0].Set, Min: n.Min, Max: n.Max}}
	case len(body) == 1 && body[0].IsPlain() && body[0].Min == 1 && body[0].Max == Many:
		return Sequence{{Set: body[0].Set, Min: n.Min, Max: Many}}
	}
	return Sequence{n}
}

func (a *Alphabet) unfoldGap(gap *Node) Sequence {
	spare := func(n *Node) bool { return n.Min == 0 && gap.Set.Covers(n.symbols()) }
	var options []Sequence
	for _, option := range gap.Options {
		for len(option) > 0 && spare(option[0]) {
			option = option[1:]
		}
		for len(option) > 0 && spare(option[len(option)-1]) {
			option = option[:len(option)-1]
		}
		if len(option) == 1 && option[0].IsPlain() && option[0].Min <= 1 && option[0].Max > 0 {
			gap.Set = gap.Set.With(option[0].Set)
		} else if !gap.Set.Covers(Group(option, 1, 1).symbols()) {
			options = append(options, option)
		}
	}
	if gap.Options = options; len(options) == 0 && gap.Set == (Set{}) {
		return nil
	} else if len(options) != 1 {
		return Sequence{gap}
	}
	// An option that takes all before it, or all after it, need only come once.
	option, rest := options[0], Sequence{{Set: gap.Set, Max: Many}}
	if len(option) == 2 && option[0].Min+option[1].Min == 1 && slices.ContainsFunc(option, func(n *Node) bool { return n.IsPlain() && n.Min == 1 && n.Set.Covers(gap.Set) }) || gap.Set == (Set{}) {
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
