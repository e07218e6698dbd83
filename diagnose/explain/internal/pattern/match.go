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
	ends := s.ends(input, places{0})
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
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// ends returns where a match can end that begins at one of starts.
func (s Sequence) ends(input []Symbol, starts places) places {
	for _, n := range s {
		if len(starts) > 0 {
			starts = n.ends(input, starts)
		}
	}
	return starts
}

func (n *Node) ends(input []Symbol, starts places) (ends places) {
	switch {
	case n.Number != nil:
		return n.Number.ends(input, starts)
	case n.IsPlain():
		return n.Set.ends(input, starts, n.Min, n.Max)
	}
	for i := 0; i < n.Min && len(starts) > 0; i++ {
		starts = n.step(input, starts, 1)
	}
	stride := 1
	if n.Max == Many {
		stride = Many
	}
	// To come to a place again, with fewer pieces to spare, adds nothing.
	seen := make([]bool, len(input)+1)
	for count := n.Min; len(starts) > 0; count++ {
		var fresh places
		for _, at := range starts {
			if !seen[at] {
				seen[at], fresh = true, append(fresh, at)
			}
		}
		if ends, starts = append(ends, fresh...), nil; count < n.Max {
			starts = n.step(input, fresh, stride)
		}
	}
	slices.Sort(ends)
	return ends
}

// step takes one option, or up to so many symbols.
func (n *Node) step(input []Symbol, starts places, most int) places {
	ends := n.Set.ends(input, starts, 1, most)
	for _, option := range n.Options {
		ends = union(ends, option.ends(input, starts))
	}
	return ends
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
