package pattern

import "slices"

// Package regexp is too slow for matching here. At each byte, it spends time on each of the thousands
// of states of x{4096}, and explain tries hundreds of conditions on hundreds of inputs.
//
// Instead, each node takes all the offsets at which it may start, and returns all the offsets at which it can
// then end.

// Matches reports whether a condition holds for an input.
func (c Condition) Matches(input []Symbol) bool {
	return slices.ContainsFunc(c, func(s Sequence) bool { return s.Matches(input) })
}

// Matches reports whether s matches all of an input.
func (s Sequence) Matches(input []Symbol) bool {
	ends := newMatcher(input).sequenceEnds(s, offsets{0})
	return len(ends) > 0 && ends[len(ends)-1] == len(input)
}

// offsets is a set of offsets in an input, in increasing order.
type offsets []int

func union(a, b offsets) offsets {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 {
		return a
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// offsetRanges lists ranges of offsets, each as its first and last offset. Ranges may overlap, or be empty.
type offsetRanges [][2]int

// offsets returns the offsets that lie in any of the ranges. It sorts r.
func (r offsetRanges) offsets() (all offsets) {
	slices.SortFunc(r, func(a, b [2]int) int { return a[0] - b[0] })
	next := 0
	for _, bounds := range r {
		for next = max(next, bounds[0]); next <= bounds[1]; next++ {
			all = append(all, next)
		}
	}
	return all
}

// runEnd returns the first offset, from at onwards, whose symbol is not in the set, or the length of the input.
func (set Set) runEnd(input []Symbol, at int) int {
	for at < len(input) && set.Has(input[at]) {
		at++
	}
	return at
}

// A matcher holds the state of matching one input.
type matcher struct {
	input []Symbol
	// seen marks the offsets that each gap has already reached. The same nodes follow a gap each time, so
	// reaching an offset again finds no new match. That is not so inside a node that counts its pieces,
	// which therefore uses a new matcher for each piece.
	seen map[*Node][]bool
}

func newMatcher(input []Symbol) matcher { return matcher{input, make(map[*Node][]bool)} }

// sequenceEnds returns the offsets at which a match of nodes can end, if it begins at one of starts.
func (m matcher) sequenceEnds(nodes Sequence, starts offsets) offsets {
	for _, n := range nodes {
		if len(starts) > 0 {
			starts = m.nodeEnds(n, starts)
		}
	}
	return starts
}

// nodeEnds is like sequenceEnds, for a single node.
func (m matcher) nodeEnds(n *Node, starts offsets) offsets {
	switch {
	case n.Number != nil:
		return n.Number.ends(m.input, starts)
	case n.floatingText != "":
		return n.floatEnds(m.input, starts)
	case n.Except != nil:
		return n.exceptEnds(m.input, starts)
	case n.IsGap():
		return m.gapEnds(n, starts)
	case n.IsPlain():
		return n.Set.ends(m.input, starts, n.Min, n.Max)
	}
	return m.countedEnds(n, starts)
}

// countedEnds is like nodeEnds, for a node with options whose pieces have to be counted. It matches one piece at
// a time. A piece may be empty, so the length of the input has to limit the count.
func (m matcher) countedEnds(n *Node, starts offsets) (ends offsets) {
	for count := 0; len(starts) > 0 && count <= n.Min+len(m.input); count++ {
		if count == n.Min && n.Max == Unlimited {
			return newMatcher(m.input).gapEnds(n, starts)
		}
		if count >= n.Min {
			ends = union(ends, starts)
		}
		if count == n.Max {
			break
		}
		if n.Max > 1 {
			m = newMatcher(m.input)
		}
		starts = union(n.Set.ends(m.input, starts, 1, 1), m.optionEnds(n, starts))
	}
	return ends
}

// optionEnds returns the offsets at which one match of any option of n can end.
func (m matcher) optionEnds(n *Node, starts offsets) (ends offsets) {
	for _, option := range n.Options {
		ends = union(ends, m.sequenceEnds(option, starts))
	}
	return ends
}

// gapEnds returns the offsets at which any number of pieces of n can end.
// It may leave out offsets that it has returned before.
func (m matcher) gapEnds(n *Node, starts offsets) (ends offsets) {
	if n.Set.isEmpty() && n.IsPlain() {
		return starts
	}
	if m.seen[n] == nil {
		m.seen[n] = make([]bool, len(m.input)+1)
	}
	seen := m.seen[n]
	// Each round takes symbols as far as possible, and then one option from each offset that is new.
	for len(starts) > 0 {
		firstNew := len(ends)
		for _, start := range starts {
			for at := start; !seen[at]; at++ {
				seen[at] = true
				ends = append(ends, at)
				if at == len(m.input) || !n.Set.Has(m.input[at]) {
					break
				}
			}
		}
		starts = m.optionEnds(n, slices.Clip(ends[firstNew:]))
	}
	return slices.Sorted(slices.Values(ends))
}

// ends returns the offsets at which a run of minCount to maxCount members of the set can end,
// if it begins at one of starts.
func (set Set) ends(input []Symbol, starts offsets, minCount, maxCount int) (ends offsets) {
	reach := 0 // the furthest end of a run so far
	next := 0  // the first offset that is not yet in ends
	for _, start := range starts {
		reach = max(reach, start)
		for reach < len(input) && reach-start < maxCount && set.Has(input[reach]) {
			reach++
		}
		for next = max(next, start+minCount); next <= reach; next++ {
			ends = append(ends, next)
		}
	}
	return ends
}
