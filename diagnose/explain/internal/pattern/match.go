package pattern

import "slices"

// This is not left to package regexp. That takes time for each of the thousands of
// states of x{4096} at each byte, and a repair tries hundreds of conditions on hundreds of inputs.

// Matches reports whether a condition holds for an input.
func (c Condition) Matches(input []Symbol) bool {
	return slices.ContainsFunc(c, func(s Sequence) bool { return s.Matches(input) })
}

// Matches reports whether s matches all of an input.
func (s Sequence) Matches(input []Symbol) bool {
	ends := newScan(input).sequence(s, places{0})
	return len(ends) > 0 && ends[len(ends)-1] == len(input)
}

// places are offsets in an input, in order.
type places []int

func union(a, b places) places {
	if len(a) == 0 {
		return b
	} else if len(b) == 0 {
		return a
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	return slices.Compact(both)
}

// rows are the first and the last of each of some rows of places. They may overlap, or be empty.
type rows [][2]int

func (r rows) places() (all places) {
	slices.SortFunc(r, func(a, b [2]int) int { return a[0] - b[0] })
	next := 0
	for _, row := range r {
		for next = max(next, row[0]); next <= row[1]; next++ {
			all = append(all, next)
		}
	}
	return all
}

// reach returns where the members end that start at a place.
func (set Set) reach(input []Symbol, at int) int {
	for at < len(input) && set.Has(input[at]) {
		at++
	}
	return at
}

// A scan is one match under way.
type scan struct {
	input []Symbol
	// seen has the places at which each gap has been. The same follows it
	// each time, so to come there again adds nothing, unless pieces are being counted.
	seen map[*Node][]bool
}

func newScan(input []Symbol) scan { return scan{input, make(map[*Node][]bool)} }

// sequence returns where a match can end that begins at one of starts.
func (s scan) sequence(nodes Sequence, starts places) places {
	for _, n := range nodes {
		if len(starts) > 0 {
			starts = s.node(n, starts)
		}
	}
	return starts
}

func (s scan) node(n *Node, starts places) (ends places) {
	switch {
	case n.Number != nil:
		return n.Number.ends(s.input, starts)
	case n.Float != "":
		return n.floatEnds(s.input, starts)
	case n.Except != nil:
		return n.exceptEnds(s.input, starts)
	case n.IsGap():
		return s.gap(n, starts)
	case n.IsPlain():
		return n.Set.ends(s.input, starts, n.Min, n.Max)
	}
	for count := 0; len(starts) > 0 && count <= n.Min+len(s.input); count++ {
		if count == n.Min && n.Max == Many {
			return newScan(s.input).gap(n, starts)
		} else if count >= n.Min {
			ends = union(ends, starts)
		}
		if count == n.Max {
			break
		} else if n.Max > 1 {
			s = newScan(s.input)
		}
		starts = union(n.Set.ends(s.input, starts, 1, 1), s.options(n, starts))
	}
	return ends
}

func (s scan) options(n *Node, starts places) (ends places) {
	for _, option := range n.Options {
		ends = union(ends, s.sequence(option, starts))
	}
	return ends
}

// gap takes any number of pieces.
func (s scan) gap(n *Node, starts places) (ends places) {
	if n.Set == (Set{}) && n.IsPlain() {
		return starts
	} else if s.seen[n] == nil {
		s.seen[n] = make([]bool, len(s.input)+1)
	}
	for seen := s.seen[n]; len(starts) > 0; {
		before := len(ends)
		for _, at := range starts {
			for more := true; more && !seen[at]; at++ {
				seen[at], ends, more = true, append(ends, at), at < len(s.input) && n.Set.Has(s.input[at])
			}
		}
		starts = s.options(n, ends[before:len(ends):len(ends)])
	}
	return slices.Sorted(slices.Values(ends))
}

func (set Set) ends(input []Symbol, starts places, least, most int) (ends places) {
	reach, next := 0, 0 // how far the members go, and the first end that has not been given
	for _, start := range starts {
		for reach = max(reach, start); reach < len(input) && reach-start < most && set.Has(input[reach]); {
			reach++
		}
		for next = max(next, start+least); next <= reach; next++ {
			ends = append(ends, next)
		}
	}
	return ends
}
