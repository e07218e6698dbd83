package explain

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// A widener generalises the nodes of one way to fail. It changes one place of a
// witness at a time, so the result may match inputs that pass.
type widener struct {
	*search
	way pattern.Sequence
}

// maxNodes bounds a way. With more, it would be no simple condition, and would not fit in any budget.
const maxNodes = 400

// generalise returns the way that a seed stands for, or nil.
func (s *search) generalise(seed string) pattern.Sequence {
	if s.ended() || len(seed) > maxExplored {
		return nil
	}
	w := widener{s, s.parseSeed(s.Split(seed))}
	if size(w.way) > maxNodes {
		return nil
	}
	w.widen(w.way)
	return w.way
}

// widen takes a part of the way that has just been parsed. A node only gets what
// those before it have not covered, so the order decides which of several forms it takes.
func (w widener) widen(part pattern.Sequence) {
	for n := range part.All() {
		if n.Number != nil {
			w.widenNumber(n)
		} else if n.Example != "" {
			w.widenSet(n)
		}
	}
	var runs, gaps []*pattern.Node
	for n := range part.All() {
		if n.IsGap() {
			gaps = append(gaps, n)
		} else if n.IsPlain() || n.Min > 1 {
			w.widenCount(n)
		}
		if n.IsPlain() && n.Min > 1 && n.Set != w.All() {
			runs = append(runs, n)
		}
	}
	w.widenGap(gaps[len(gaps)-1])
	for _, gap := range gaps[:len(gaps)-1] {
		w.widenGap(gap)
	}
	for _, n := range runs {
		w.loosen(n)
	}
	for i, n := range part { // a literal that also repeats would hide a word from the gap beside it
		beside := part[max(0, i-1):min(i+2, len(part))]
		if n.Min == 1 && n.Set.Len() == 1 && slices.ContainsFunc(beside, func(gap *pattern.Node) bool { return gap.IsGap() && gap.Set.Covers(n.Set) }) {
			n.Max = 1
		}
	}
}

// try says which of some texts fail in the place of a node, each repeated so often, or as the guard allows.
func (w widener) try(n *pattern.Node, texts []string, times int) []bool {
	if w.ended() {
		return make([]bool, len(texts))
	}
	var inputs []string
	for _, text := range texts {
		input := w.way.ExampleWith(n, strings.Repeat(text, times))
		if len(input) > w.guard && times > 1 {
			bare := len(w.way.ExampleWith(n, ""))
			input = w.way.ExampleWith(n, strings.Repeat(text, max(1, (w.guard-bare)*times/max(1, len(input)-bare))))
		}
		inputs = append(inputs, input)
	}
	return w.whichFail(inputs)
}

func (w widener) covers(n *pattern.Node, text string) bool {
	return w.ended() || w.way.Matches(w.Symbols(w.way.ExampleWith(n, text)))
}

// isBroad reports whether a set is better described by what it lacks.
func (w widener) isBroad(set pattern.Set) bool { return set.Len() > w.All().Len()*2/3 }

// uncovered returns the symbols of a set for which a test says that they add something.
func (w widener) uncovered(set pattern.Set, own string, covered func(character string) bool) (fresh pattern.Set) {
	for _, class := range w.classes(own) {
		if class = class.Intersect(set); class.Len() > 0 && !covered(w.Spell(class.Members()[0])) {
			fresh = fresh.Union(class)
		}
	}
	return fresh
}

// substitutes returns the symbols that can replace those of a node. It asks about each of some by itself.
func (w widener) substitutes(n *pattern.Node, own string) pattern.Set {
	own += n.Example + strings.Map(unicode.SimpleFold, n.Example)
	return w.admitted(w.symbols(), own, func(characters []string) []bool { return w.try(n, characters, max(1, n.Min)) })
}

// widenSet leaves out the substitutes that are known to fail anyway, which shows nothing about this place.
func (w widener) widenSet(n *pattern.Node) {
	set := w.substitutes(n, "")
	fresh := w.uncovered(set, n.Example, func(character string) bool {
		input := w.Symbols(w.way.ExampleWith(n, strings.Repeat(character, n.Min)))
		return w.way.Matches(input) || w.condition.Matches(input)
	})
	if n.Set = n.Set.Union(fresh); w.isBroad(fresh) {
		n.Set = n.Set.Union(set)
	}
}

func (w widener) widenCount(n *pattern.Node) {
	if piece := n.Piece(); !w.covers(n, strings.Repeat(piece, n.Min+1)) {
		n.Max = w.most(n, piece, n.Min)
	}
}

// most returns how often a piece can stand in the place of a node, given a count at which that fails.
func (w widener) most(n *pattern.Node, piece string, least int) int {
	fails := func(count int) bool { return w.try(n, []string{piece}, count)[0] }
	low, high := least, least+1
	for enough := 2*least + w.longest()/len(piece); fails(high); low, high = high, min(enough, high+3*(high-least)) {
		if high >= enough {
			return pattern.Unlimited
		}
	}
	for high-low > 1 {
		if middle := (low + high) / 2; fails(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// widenGap gives a gap the symbols of which it takes any number, and behind it those of which it takes a few.
func (w widener) widenGap(gap *pattern.Node) {
	times := func(count int) func([]string) []bool {
		return func(characters []string) []bool { return w.try(gap, characters, count) }
	}
	once := w.admitted(w.symbols(), "", times(1))
	fresh := w.uncovered(once, "", func(character string) bool { return w.covers(gap, character) })
	if fresh.Len() == 0 {
		return
	}
	copies := max(1, len(w.way.ExampleWith(gap, "~"))-len(w.way.ExampleWith(gap, "")))
	free := w.admitted(once, "", times(max(16, w.longest()/copies)))
	if gap.Set = free.Intersect(fresh); w.isBroad(gap.Set) {
		gap.Set = free
	} else if gap.Set.Len() > 0 { // one that was covered by itself may not be beside the others
		other := w.Spell(gap.Set.Members()[0])
		gap.Set = gap.Set.Union(w.uncovered(free.Difference(fresh), "", func(character string) bool { return w.covers(gap, other+character+other) }))
	}
	limited := fresh.Difference(free)
	if limited.Len() == 0 {
		return
	}
	example := w.Spell(limited.Members()[limited.Len()/2])
	most := min(w.most(gap, example, 1), w.longest())
	few := &pattern.Node{Set: w.admitted(limited, example, times(most)).Union(pattern.SetOf(w.Symbols(example)...)), Min: 1, Max: 1, Example: example}
	counted := pattern.Group(pattern.Sequence{few, new(*gap)}, 0, most)
	if gap.Set.Len() == 0 {
		counted = &pattern.Node{Set: few.Set, Max: most}
	}
	*gap = *pattern.Group(pattern.Sequence{new(*gap), counted}, 1, 1)
}

// loosen lets other characters stand between those of a run, if they can. What counts is then their number.
func (w widener) loosen(n *pattern.Node) {
	run, gap := *n, pattern.Gap()
	*n = *pattern.Group(pattern.Sequence{{Set: run.Set, Min: 1, Max: 1, Example: run.Example}, gap}, run.Min, run.Max)
	if w.widenGap(gap); run.Set.Covers(gap.Set) && !slices.ContainsFunc(gap.Options, func(s pattern.Sequence) bool { return !run.Set.Covers(s[0].Set) }) {
		*n = run
	}
}
