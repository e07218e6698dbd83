package explain

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A narrower has a least input that a way matches, and that passes.
type narrower struct {
	*search
	way     pattern.Sequence
	input   string
	symbols []pattern.Symbol
	alike   map[pattern.Symbol]pattern.Set // the answers of culprits
}

// refute says which inputs match and pass.
func (n *narrower) refute(inputs []string) []bool {
	matches := make([]bool, len(inputs))
	for i, input := range inputs {
		matches[i] = len(input) <= n.guard && n.way.Matches(n.Symbols(input))
	}
	for i, fails := range n.among(inputs, slices.Clone(matches)) {
		matches[i] = matches[i] && !fails && n.isKnown(inputs[i])
	}
	return matches
}

// edited returns a copy of a way with a change to one node, or with -1 to all.
func edited(way pattern.Sequence, index int, change func(*pattern.Node)) pattern.Sequence {
	way = way.Clone()
	for i, node := range slices.Collect(way.All()) {
		if i == index || index < 0 {
			change(node)
		}
	}
	return way
}

var digitRun = lazy.Regexp(`\d+`)

// repairs returns ways that lack one thing each. Of two that seem to lose as much, the first loses less.
func (n *narrower) repairs() (ways []pattern.Sequence) {
	present := pattern.SetOf(n.symbols...)
	for i, node := range slices.Collect(n.way.All()) {
		if n.ended() {
			return nil
		}
		ways = append(ways, n.bans(i, node.Set.Intersect(present))...)
		for j := range node.Options {
			if node.Min == 0 {
				ways = append(ways, edited(n.way, i, func(node *pattern.Node) { node.Options = slices.Delete(node.Options, j, j+1) }))
			}
		}
		capped := func(most int) pattern.Sequence {
			return edited(n.way, i, func(node *pattern.Node) { node.Max = most })
		}
		if node.Max > node.Min && node.Except == nil && !capped(node.Min).Matches(n.symbols) {
			spare := sort.Search(min(node.Max-node.Min, len(n.symbols)), func(spare int) bool { return capped(node.Min + spare).Matches(n.symbols) })
			ways = append(ways, capped(node.Min+spare-1))
		}
		if node.Number != nil {
			ways = append(ways, n.renumbered(i)...)
		} else if node.Max == pattern.Unlimited && node.IsPlain() {
			ways = slices.Concat(n.avoidances(i), ways, n.splits(i, node.Set.Intersect(present)))
		}
	}
	return append(ways, n.bans(-1, present)...)
}

// bans returns a way for each of some symbols whose loss to a node is enough.
func (n *narrower) bans(index int, symbols pattern.Set) (ways []pattern.Sequence) {
	ban := func(set pattern.Set) pattern.Sequence {
		return edited(n.way, index, func(node *pattern.Node) {
			if node.Min > 0 { // it needs its witness
				node.Set = node.Set.Difference(set.Difference(pattern.SetOf(n.Symbols(node.Example)...)))
			} else {
				node.Set = node.Set.Difference(set)
			}
		})
	}
	for symbol := range symbols.All() {
		if !ban(pattern.SetOf(symbol)).Matches(n.symbols) {
			ways = append(ways, n.restored(ban(n.culprits(symbol))))
		}
	}
	return ways
}

// avoidances returns ways in which a run does not spell one of the words that the program looks for.
func (n *narrower) avoidances(index int) (ways []pattern.Sequence) {
	for _, word := range n.tokens {
		if len(word) > 1 && strings.Contains(n.input, word) {
			ways = append(ways, edited(n.way, index, func(run *pattern.Node) { run.Avoid(n.Symbols(word)) }))
		}
	}
	return ways
}

// splits returns ways in which a run takes two of some symbols in just one order, as it would blanks and then letters.
func (n *narrower) splits(index int, symbols pattern.Set) (ways []pattern.Sequence) {
	split := func(late, early pattern.Set) pattern.Sequence {
		return edited(n.way, index, func(run *pattern.Node) {
			first, second := new(*run), pattern.Gap()
			first.Set, second.Set = run.Set.Difference(late).Union(pattern.SetOf(n.Symbols(run.Example)...)), run.Set.Difference(early)
			*run = *pattern.Group(pattern.Sequence{first, second}, 1, 1)
		})
	}
	for late := range symbols.All() {
		for early := range symbols.All() {
			if late != early && symbols.Len() <= 4 && !split(pattern.SetOf(late), pattern.SetOf(early)).Matches(n.symbols) {
				ways = append(ways, split(n.culprits(late), n.culprits(early).Difference(n.culprits(late)).Union(pattern.SetOf(early))))
			}
		}
	}
	return ways
}

// culprits returns a symbol of the input, and those that refute the way as well in its place.
func (n *narrower) culprits(symbol pattern.Symbol) pattern.Set {
	if _, known := n.alike[symbol]; !known {
		n.alike[symbol] = pattern.SetOf(symbol).Union(n.admitted(n.search.symbols(), n.Spell(symbol), func(characters []string) []bool {
			var inputs []string
			for _, character := range characters {
				parts := n.Split(n.input)
				for i := range parts {
					if n.symbols[i] == symbol {
						parts[i] = character
					}
				}
				inputs = append(inputs, strings.Join(parts, ""))
			}
			return n.refute(inputs)
		}))
	}
	return n.alike[symbol]
}

// renumbered returns a way whose number has no leading zeros, and one whose number has been measured again.
func (n *narrower) renumbered(index int) []pattern.Sequence {
	for _, digits := range digitRun().FindAllString(n.input, 4) {
		if value, err := strconv.ParseInt(digits, 10, 64); err == nil && !n.noted[value] {
			n.numbers, n.noted[value] = slices.Insert(n.numbers, 0, value), true
		}
	}
	again := n.way.Clone()
	widener{n.search, again}.measure(slices.Collect(again.All())[index])
	return []pattern.Sequence{again, edited(n.way, index, func(node *pattern.Node) {
		node.Number = new(*node.Number)
		node.Number.Zeros = false
	})}
}

// freeze is for when no one change is enough. It starts from just the witness.
func (n *narrower) freeze() pattern.Sequence {
	way := n.way.Clone()
	for node := range way.All() {
		if node.Max = node.Min; node.Number != nil {
			literal, _ := n.parseNode(n.Split(node.Example), true)
			node.Number = literal.Number
		} else if node.IsPlain() {
			node.Set = pattern.SetOf(n.Symbols(node.Example)...)
		}
	}
	return n.restored(way)
}

// restored takes a copy of the way with narrower nodes, and undoes each change that the input does not need.
func (n *narrower) restored(way pattern.Sequence) pattern.Sequence {
	originals := slices.Collect(n.way.All())
	for i, node := range slices.Collect(way.All()) {
		narrow, was := *node, originals[i]
		if narrow.Set == was.Set && narrow.Max == was.Max && narrow.Number == was.Number {
			continue
		} else if node.Set, node.Max, node.Number = was.Set, was.Max, was.Number; way.Matches(n.symbols) {
			*node = narrow
		}
	}
	return way
}
