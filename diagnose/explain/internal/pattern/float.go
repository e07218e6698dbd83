package pattern

import "bytes"

// MaxContainingRun is the highest count that a run from [Alphabet.RunContaining] should have.
// The size of the run's regular expression grows with the square of the count.
const MaxContainingRun = 1100

// RunContaining returns a node that matches count copies of a character, with a text anywhere before, among or after them.
// Once widened, such a node states a condition like "contains @, and is long".
func (a *Alphabet) RunContaining(character string, count int, text string) *Node {
	return &Node{
		Set:             SetOf(a.Symbols(character)...),
		Min:             count,
		Max:             count,
		Example:         character,
		floatingText:    text,
		floatingSymbols: a.Symbols(text),
	}
}

// floatEnds returns the offsets at which a run with a floating text can end, if it begins at one of starts.
func (n *Node) floatEnds(input []Symbol, starts offsets) offsets {
	var found offsetRanges
	left := 0  // where the run that begins at starts[0] ends
	reach := 0 // where the run that begins after the floating text ends
	for at := starts[0]; at < len(input); at++ {
		// Drop the starts from which the run cannot extend to a text at this offset.
		for len(starts) > 0 && starts[0] <= at {
			left = n.Set.runEnd(input, max(left, starts[0]))
			if left >= at && at-starts[0] <= n.Max {
				break
			}
			starts = starts[1:]
		}
		if !bytes.HasPrefix(input[at:], n.floatingSymbols) {
			continue
		}
		next := at + len(n.floatingSymbols)
		reach = n.Set.runEnd(input, max(reach, next))
		for _, start := range starts {
			if start > at {
				break
			}
			found = append(found, [2]int{next + max(0, n.Min-(at-start)), next + min(reach-next, n.Max-(at-start))})
			if n.Max == Unlimited { // later starts give no further ends
				break
			}
		}
	}
	return found.offsets()
}

// floatRegexp returns a regular expression for a run with a floating text.
// It has one alternative for each number of pieces that can precede the text.
func (a *Alphabet) floatRegexp(n *Node) string {
	piece, text := a.classRegexp(n.Set), ""
	for _, s := range n.floatingSymbols {
		text += a.classRegexp(SetOf(s))
	}
	var options []string
	for before := 0; before <= n.Max; before++ {
		if n.Max < Unlimited {
			options = append(options, repeat(piece, before, before, 1)+text+repeat(piece, max(0, n.Min-before), n.Max-before, 1))
		} else if before < n.Min {
			options = append(options, repeat(piece, before, before, 1)+text+repeat(piece, n.Min-before, Unlimited, 1))
		} else {
			return alternation(append(options, repeat(piece, before, Unlimited, 1)+text+piece+"*"))
		}
	}
	return alternation(options)
}
