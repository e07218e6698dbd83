package pattern

import "bytes"

// MaxFloated is the highest count of a run with a [Node.Float]. Its regular expression grows with the square of that.
const MaxFloated = 1100

// Floated returns a run of so many of a character, with a text among them. That states "contains @, and is long".
func (a *Alphabet) Floated(character string, count int, text string) *Node {
	return &Node{Set: Of(a.Read(character)...), Min: count, Max: count, Example: character, Float: text, floating: a.Read(text)}
}

func (n *Node) floatEnds(input []Symbol, starts places) places {
	var found rows
	left, reach := 0, 0 // how far the symbols go from the first of starts, and from behind the text
	for at := starts[0]; at < len(input); at++ {
		for len(starts) > 0 && starts[0] <= at {
			if left = n.Set.reach(input, max(left, starts[0])); left >= at && at-starts[0] <= n.Max {
				break
			}
			starts = starts[1:]
		}
		if !bytes.HasPrefix(input[at:], n.floating) {
			continue
		}
		next := at + len(n.floating)
		reach = n.Set.reach(input, max(reach, next))
		for _, start := range starts {
			if start > at {
				break
			}
			found = append(found, [2]int{next + max(0, n.Min-(at-start)), next + min(reach-next, n.Max-(at-start))})
			if n.Max == Many { // the others add nothing
				break
			}
		}
	}
	return found.places()
}

// floatRegexp has an option for each place of the text.
func (a *Alphabet) floatRegexp(n *Node) string {
	piece, text := a.class(n.Set), ""
	for _, s := range n.floating {
		text += a.class(Of(s))
	}
	var options []string
	for had := 0; had <= n.Max; had++ {
		if n.Max < Many {
			options = append(options, repeat(piece, had, had, 1)+text+repeat(piece, max(0, n.Min-had), n.Max-had, 1))
		} else if had < n.Min {
			options = append(options, repeat(piece, had, had, 1)+text+repeat(piece, n.Min-had, Many, 1))
		} else {
			return either(append(options, repeat(piece, had, Many, 1)+text+piece+"*"))
		}
	}
	return either(options)
}
