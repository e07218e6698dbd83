package pattern

import "slices"

// MaxFloated is the highest count of a run with a [Node.Float]. Its regular expression grows with the square of that.
const MaxFloated = 1100

// Floated returns a run of so many of a character, with a text among them. That states "contains @, and is long".
func (a *Alphabet) Floated(character string, count int, text string) *Node {
	return &Node{Set: Of(a.Read(character)...), Min: count, Max: count, Example: character, Float: text, floating: a.Read(text)}
}

func (n *Node) floatEnds(input []Symbol, starts places) (ends places) {
	for _, start := range starts {
		for _, at := range n.Set.ends(input, places{start}, 0, n.Max) {
			if next, had := at+len(n.floating), at-start; next <= len(input) && slices.Equal(input[at:next], n.floating) {
				ends = union(ends, n.Set.ends(input, places{next}, max(0, n.Min-had), n.Max-had))
			}
		}
	}
	return ends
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
