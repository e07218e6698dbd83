package pattern

import (
	"bytes"
	"strings"
)

// MaxContainingRun is the highest count that a run from [Alphabet.RunContaining] should have.
// The size of the run's regular expression grows with the square of the count.
const MaxContainingRun = 1100

// RunContaining returns a node that matches count copies of a character, with a text anywhere before, among or
// after them. Once widened, such a node states a condition like "contains @, and is long".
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
			before := at - start // the number of pieces before the text
			minAfter := max(0, n.Min-before)
			maxAfter := min(reach-next, n.Max-before)
			found = append(found, [2]int{next + minAfter, next + maxAfter})
			if n.Max == Unlimited { // later starts give no further ends
				break
			}
		}
	}
	return found.offsets()
}

// floatRegexp returns a regular expression for a run with a floating text. It has one alternative for each number
// of pieces that can precede the text. For two x's and the text "@", it is (?:@xx|x@x|xx@).
func (a *Alphabet) floatRegexp(n *Node) string {
	piece := a.classRegexp(n.Set)
	pieces := func(minCount, maxCount int) string { return repeat(piece, minCount, maxCount, 1) }
	var b strings.Builder
	for _, symbol := range n.floatingSymbols {
		b.WriteString(a.classRegexp(SetOf(symbol)))
	}
	text := b.String()
	var options []string
	if n.Max < Unlimited {
		for before := range n.Max + 1 {
			options = append(options, pieces(before, before)+text+pieces(max(0, n.Min-before), n.Max-before))
		}
		return alternation(options)
	}
	for before := range n.Min {
		options = append(options, pieces(before, before)+text+pieces(n.Min-before, Unlimited))
	}
	// One alternative covers all the cases in which the minimum is reached before the text.
	options = append(options, pieces(n.Min, Unlimited)+text+pieces(0, Unlimited))
	return alternation(options)
}
