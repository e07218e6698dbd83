package explain

import (
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// A repairer makes repairs of an alternative that has a counterexample. A repair is a copy of the alternative that
// has been narrowed in one respect. Nodes are named by their index in [pattern.Sequence.Nodes], which is the same
// in every copy.
type repairer struct {
	*search
	alt            pattern.Sequence
	counterexample *example                       // shrunk, so that most of its characters matter
	equivalents    map[pattern.Symbol]pattern.Set // caches the results of equivalentSymbols
}

// newRepairer shrinks a counterexample of an alternative, and returns a repairer for the result.
func newRepairer(s *search, alt pattern.Sequence, counterexample string) *repairer {
	r := &repairer{search: s, alt: alt, equivalents: make(map[pattern.Symbol]pattern.Set)}
	_, shrunk := s.oracle.shrinkWhile(counterexample, r.whichAreCounterexamples)
	r.counterexample = s.newExample(shrunk, sampled)
	return r
}

// whichAreCounterexamples reports for each input whether the alternative matches it although it passes.
func (r *repairer) whichAreCounterexamples(inputs []string) []bool {
	matched := make([]bool, len(inputs))
	for i, input := range inputs {
		matched[i] = len(input) <= r.lengthLimit && r.matches(r.alt, input)
	}
	answers := make([]bool, len(inputs))
	for i, fails := range r.oracle.whichFailAmong(inputs, matched) {
		answers[i] = matched[i] && !fails && r.oracle.isKnown(inputs[i])
	}
	return answers
}

// excludesCounterexample reports whether a repair has done its job.
func (r *repairer) excludesCounterexample(repaired pattern.Sequence) bool {
	return !repaired.Matches(r.counterexample.symbols)
}

// repairs returns candidate repairs, not all of which exclude the counterexample.
// Their order breaks ties: of two repairs that the examples cannot tell apart, the earlier is likely to lose less.
func (r *repairer) repairs() (repairs []pattern.Sequence) {
	present := pattern.SetOf(r.counterexample.symbols...)
	for i, node := range r.alt.Nodes() {
		if r.oracle.stopped() {
			return nil
		}
		suspects := node.Set.Intersect(present)
		repairs = append(repairs, r.symbolRemovals([]int{i}, suspects)...)
		repairs = append(repairs, r.optionRemovals(i, node)...)
		if repaired := r.lowerMax(i, node); repaired != nil {
			repairs = append(repairs, repaired)
		}
		if node.Number != nil {
			repairs = append(repairs, r.numberRepairs(i)...)
		} else if node.Max == pattern.Unlimited && node.IsPlain() {
			repairs = slices.Insert(repairs, 0, r.tokenExclusions(i)...)
			repairs = append(repairs, r.orderings(i, suspects)...)
		}
	}
	allNodes := make([]int, r.alt.NodeCount())
	for i := range allNodes {
		allNodes[i] = i
	}
	return append(repairs, r.symbolRemovals(allNodes, present)...)
}

// symbolRemovals returns a repair for each suspect whose removal from the given nodes excludes the counterexample.
// The repair also removes the symbols that are equivalent to the suspect.
func (r *repairer) symbolRemovals(indexes []int, suspects pattern.Set) (repairs []pattern.Sequence) {
	without := func(symbols pattern.Set) pattern.Sequence {
		repaired := r.alt.Clone()
		nodes := repaired.Nodes()
		for _, i := range indexes {
			removed := symbols
			if nodes[i].Min > 0 { // a node that must occur has to go on matching its example
				removed = removed.Difference(r.symbolsOf(nodes[i].Example))
			}
			nodes[i].Set = nodes[i].Set.Difference(removed)
		}
		return repaired
	}
	for suspect := range suspects.All() {
		if r.excludesCounterexample(without(pattern.SetOf(suspect))) {
			repaired := without(r.equivalentSymbols(suspect))
			r.undoNeedlessChanges(repaired)
			repairs = append(repairs, repaired)
		}
	}
	return repairs
}

// optionRemovals returns a repair for each option of an optional node, which lacks that option.
func (r *repairer) optionRemovals(index int, node *pattern.Node) (repairs []pattern.Sequence) {
	if node.Min > 0 {
		return nil
	}
	for i := range node.Options {
		repaired := r.alt.CloneWith(index, func(n *pattern.Node) { n.Options = slices.Delete(n.Options, i, i+1) })
		repairs = append(repairs, repaired)
	}
	return repairs
}

// lowerMax returns a repair that gives a node the highest Max which excludes the counterexample.
// It returns nil if no Max does.
func (r *repairer) lowerMax(index int, node *pattern.Node) pattern.Sequence {
	withExtraPieces := func(extra int) pattern.Sequence {
		return r.alt.CloneWith(index, func(n *pattern.Node) { n.Max = n.Min + extra })
	}
	if node.Max <= node.Min || node.Except != nil || !r.excludesCounterexample(withExtraPieces(0)) {
		return nil
	}
	needed := sort.Search(min(node.Max-node.Min, len(r.counterexample.symbols)), func(extra int) bool {
		return !r.excludesCounterexample(withExtraPieces(extra))
	})
	return withExtraPieces(needed - 1)
}

// tokenExclusions returns a repair for each token in the counterexample, in which a run must not contain that token.
func (r *repairer) tokenExclusions(index int) (repairs []pattern.Sequence) {
	for _, token := range r.hints.tokens {
		if len(token) > 1 && strings.Contains(r.counterexample.input, token) {
			repaired := r.alt.CloneWith(index, func(run *pattern.Node) { run.Avoid(r.alphabet.Symbols(token)) })
			repairs = append(repairs, repaired)
		}
	}
	return repairs
}

// orderings returns repairs in which a run takes two of the suspects in only one order, such as blanks and then
// letters. The run is split in two: its first half lacks the late symbol, and its second half the early symbol.
func (r *repairer) orderings(index int, suspects pattern.Set) (repairs []pattern.Sequence) {
	const maxSuspects = 4
	if suspects.Len() > maxSuspects {
		return nil
	}
	ordered := func(early, late pattern.Set) pattern.Sequence {
		return r.alt.CloneWith(index, func(run *pattern.Node) {
			first := new(*run)
			first.Set = run.Set.Difference(late).Union(r.symbolsOf(run.Example))
			second := pattern.Gap()
			second.Set = run.Set.Difference(early)
			*run = *pattern.Group(pattern.Sequence{first, second}, 1, 1)
		})
	}
	for late := range suspects.All() {
		for early := range suspects.All() {
			if late == early || !r.excludesCounterexample(ordered(pattern.SetOf(early), pattern.SetOf(late))) {
				continue
			}
			lateSet := r.equivalentSymbols(late)
			earlySet := r.equivalentSymbols(early).Difference(lateSet).Union(pattern.SetOf(early))
			repairs = append(repairs, ordered(earlySet, lateSet))
		}
	}
	return repairs
}

// equivalentSymbols returns a symbol of the counterexample, and all symbols that give another counterexample when
// they replace it throughout.
func (r *repairer) equivalentSymbols(symbol pattern.Symbol) pattern.Set {
	if set, known := r.equivalents[symbol]; known {
		return set
	}
	test := func(replacements []string) []bool {
		var inputs []string
		for _, replacement := range replacements {
			characters := r.alphabet.Split(r.counterexample.input)
			for i := range characters {
				if r.counterexample.symbols[i] == symbol {
					characters[i] = replacement
				}
			}
			inputs = append(inputs, strings.Join(characters, ""))
		}
		return r.whichAreCounterexamples(inputs)
	}
	set := r.acceptedSymbols(r.inputSymbols(), r.alphabet.Spell(symbol), test).Union(pattern.SetOf(symbol))
	r.equivalents[symbol] = set
	return set
}

// numberRepairs returns two repairs of a number node. In the first, the ranges have been measured again with the
// numbers of the counterexample as further hints. The second forbids leading zeros.
func (r *repairer) numberRepairs(index int) []pattern.Sequence {
	for _, digits := range digitRun().FindAllString(r.counterexample.input, 4) {
		if value, err := strconv.ParseInt(digits, 10, 64); err == nil {
			r.hints.prependNumber(value)
		}
	}
	w := widener{search: r.search, alt: r.alt.Clone()}
	node := w.alt.Nodes()[index]
	if number := w.measureNumber(node); number != nil {
		node.Number = number
	}
	withoutZeros := r.alt.CloneWith(index, func(n *pattern.Node) {
		n.Number = new(*n.Number) // the clones of a node share its Number
		n.Number.Zeros = false
	})
	return []pattern.Sequence{w.alt, withoutZeros}
}

// fallbackRepair returns a repair for when no single change is enough. It narrows every node to its example,
// and then undoes as many of those changes as it can.
func (r *repairer) fallbackRepair() pattern.Sequence {
	repaired := r.alt.Clone()
	for node := range repaired.All() {
		node.Max = node.Min
		if node.Number != nil {
			literal, _ := r.parseNode(r.alphabet.Split(node.Example), digitsAsNumbers)
			node.Number = literal.Number
		} else if node.IsPlain() {
			node.Set = r.symbolsOf(node.Example)
		}
	}
	r.undoNeedlessChanges(repaired)
	return repaired
}

// undoNeedlessChanges restores each node of a repair, unless the repair then matches the counterexample.
// The repair may differ from the alternative only in the Set, Max and Number of its nodes.
func (r *repairer) undoNeedlessChanges(repaired pattern.Sequence) {
	originals := r.alt.Nodes()
	for i, node := range repaired.Nodes() {
		original := originals[i]
		if node.Set == original.Set && node.Max == original.Max && node.Number == original.Number {
			continue
		}
		narrowed := *node
		node.Set = original.Set
		node.Max = original.Max
		node.Number = original.Number
		if !r.excludesCounterexample(repaired) {
			*node = narrowed
		}
	}
}
