package explain

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// A widener makes the nodes of one alternative match more, in place. It takes the alternative's minimal example,
// puts other texts in the place of one node, and adds to that node the texts with which the input still fails.
//
// It never varies two nodes at once, so the result may match inputs that pass. [search.validate] corrects that.
type widener struct {
	*search
	alt pattern.Sequence
}

// maxNodes limits the nodes of a parsed seed. More would be no simple condition, and would not fit any budget.
const maxNodes = 400

// generalise parses a seed and widens the result. It returns nil if the seed is too long or too complex,
// or if the oracle has stopped.
func (s *search) generalise(seed string) pattern.Sequence {
	if s.oracle.stopped() || len(seed) > maxWorkingSize {
		return nil
	}
	w := widener{search: s, alt: s.parseSeed(s.alphabet.Split(seed))}
	if w.alt.NodeCount() > maxNodes {
		return nil
	}
	w.widen(w.alt)
	return w.alt
}

// widen widens a part of the alternative, or all of it. The part must be fresh from [search.parse].
//
// A node gets only the texts that the alternative does not match yet. So the order of the steps decides which of
// several equivalent forms the result has: sets come first, then counts, then the last gap, then the other gaps.
func (w widener) widen(part pattern.Sequence) {
	for n := range part.All() {
		if n.Number != nil {
			w.widenNumber(n)
		} else if n.Example != "" {
			w.widenSet(n)
		}
	}
	var repetitions, gaps []*pattern.Node
	for n := range part.All() {
		if n.IsGap() {
			gaps = append(gaps, n)
		} else if n.IsPlain() || n.Min > 1 {
			w.widenCount(n)
		}
		if n.IsPlain() && n.Min > 1 && n.Set != w.alphabet.All() {
			repetitions = append(repetitions, n)
		}
	}
	w.widenGap(gaps[len(gaps)-1])
	for _, gap := range gaps[:len(gaps)-1] {
		w.widenGap(gap)
	}
	for _, n := range repetitions {
		w.allowInterleaving(n)
	}
	// A literal character need not repeat if the gap beside it takes further copies. If it did, a word could
	// straddle the two nodes, where no repair of the gap could exclude it.
	for i, n := range part {
		if n.Min == 1 && n.Set.Len() == 1 && part.IsCoveredByAdjacentGap(i) {
			n.Max = 1
		}
	}
}

// whichFailAt reports for each text whether the alternative's example fails with that text in the place of n.
func (w widener) whichFailAt(n *pattern.Node, texts ...string) []bool {
	return w.whichFailRepeatedAt(n, texts, 1)
}

// failsAt is like whichFailAt, for one text.
func (w widener) failsAt(n *pattern.Node, text string) bool { return w.whichFailAt(n, text)[0] }

// whichFailRepeatedAt is like whichFailAt, but repeats each text count times, or as often as the length limit allows.
func (w widener) whichFailRepeatedAt(n *pattern.Node, texts []string, count int) []bool {
	if w.oracle.stopped() {
		return make([]bool, len(texts))
	}
	var inputs []string
	for _, text := range texts {
		input := w.alt.ExampleWith(n, strings.Repeat(text, count))
		if len(input) > w.lengthLimit && count > 1 {
			fixedLength := len(w.alt.ExampleWith(n, ""))
			fitting := (w.lengthLimit - fixedLength) * count / max(1, len(input)-fixedLength)
			input = w.alt.ExampleWith(n, strings.Repeat(text, max(1, fitting)))
		}
		inputs = append(inputs, input)
	}
	return w.oracle.whichFail(inputs)
}

// repeatedAt returns a test of whether the input fails with count copies of a character in the place of n.
func (w widener) repeatedAt(n *pattern.Node, count int) characterTest {
	return func(characters []string) []bool { return w.whichFailRepeatedAt(n, characters, count) }
}

// alreadyMatches reports whether the alternative matches its example with a text in the place of n.
// Once the oracle has stopped it reports true, so that nothing more is widened.
func (w widener) alreadyMatches(n *pattern.Node, text string) bool {
	return w.oracle.stopped() || w.matches(w.alt, w.alt.ExampleWith(n, text))
}

// isBroad reports whether a set is so large that it is best described by what it lacks.
func (w widener) isBroad(set pattern.Set) bool { return set.Len() > w.alphabet.All().Len()*2/3 }

// uncoveredSymbols returns the members of a set for which isCovered reports false. It asks about one member of
// each character class. Each character of separate is a class of its own.
func (w widener) uncoveredSymbols(set pattern.Set, separate string, isCovered func(character string) bool) pattern.Set {
	var uncovered pattern.Set
	for _, class := range w.characterClasses(separate) {
		class = class.Intersect(set)
		if class.Len() > 0 && !isCovered(w.alphabet.Spell(class.Members()[0])) {
			uncovered = uncovered.Union(class)
		}
	}
	return uncovered
}

// substitutes returns the symbols with which the input still fails in the place of n. It tests by themselves the
// characters of separate, and the node's example in both cases.
func (w widener) substitutes(n *pattern.Node, separate string) pattern.Set {
	separate += n.Example + strings.Map(unicode.SimpleFold, n.Example)
	return w.acceptedSymbols(w.inputSymbols(), separate, w.repeatedAt(n, max(1, n.Min)))
}

// widenSet adds its substitutes to a node. It leaves out a substitute with which the input is already known to
// fail for another reason, since that shows nothing about this node, unless the set is broad anyway.
func (w widener) widenSet(n *pattern.Node) {
	substitutes := w.substitutes(n, "")
	added := w.uncoveredSymbols(substitutes, n.Example, func(character string) bool {
		input := w.alphabet.Symbols(w.alt.ExampleWith(n, strings.Repeat(character, n.Min)))
		return w.alt.Matches(input) || w.condition.Matches(input)
	})
	if w.isBroad(added) {
		added = substitutes
	}
	n.Set = n.Set.Union(added)
}

// widenCount raises the number of pieces that a node may have.
func (w widener) widenCount(n *pattern.Node) {
	piece := n.Piece()
	if !w.alreadyMatches(n, strings.Repeat(piece, n.Min+1)) {
		n.Max = w.maxFailingCount(n, piece, n.Min)
	}
}

// maxFailingCount returns the most copies of a piece with which the input fails in the place of n, or
// [pattern.Unlimited]. The input must fail with minCount copies. It searches in growing steps, and then bisects.
func (w widener) maxFailingCount(n *pattern.Node, piece string, minCount int) int {
	fails := func(count int) bool { return w.whichFailRepeatedAt(n, []string{piece}, count)[0] }
	enough := 2*minCount + w.hints.longRun()/len(piece)
	low, high := minCount, minCount+1
	for fails(high) {
		if high >= enough {
			return pattern.Unlimited
		}
		low = high
		high = min(enough, high+3*(high-minCount))
	}
	for high-low > 1 {
		middle := (low + high) / 2
		if fails(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// widenGap gives an empty gap the symbols of which any number can stand there.
// If the input also fails with a few of some other symbols, the gap becomes a group that counts them.
func (w widener) widenGap(gap *pattern.Node) {
	allowedOnce := w.acceptedSymbols(w.inputSymbols(), "", w.repeatedAt(gap, 1))
	uncovered := w.uncoveredSymbols(allowedOnce, "", func(character string) bool { return w.alreadyMatches(gap, character) })
	if uncovered.Len() == 0 {
		return
	}
	// A gap within a repetition occurs several times in the example.
	occurrences := max(1, len(w.alt.ExampleWith(gap, "~"))-len(w.alt.ExampleWith(gap, "")))
	unlimited := w.acceptedSymbols(allowedOnce, "", w.repeatedAt(gap, max(16, w.hints.longRun()/occurrences)))
	gap.Set = unlimited.Intersect(uncovered)
	if w.isBroad(gap.Set) {
		gap.Set = unlimited
	} else if gap.Set.Len() > 0 {
		// A symbol that a neighbouring node matches may still be needed here, between the gap's own symbols.
		member := w.alphabet.Spell(gap.Set.Members()[0])
		needed := w.uncoveredSymbols(unlimited.Difference(uncovered), "", func(character string) bool {
			return w.alreadyMatches(gap, member+character+member)
		})
		gap.Set = gap.Set.Union(needed)
	}
	if limited := uncovered.Difference(unlimited); limited.Len() > 0 {
		w.addLimitedSymbols(gap, limited)
	}
}

// addLimitedSymbols lets a gap take a few symbols of a set, besides any number of its own.
// The gap G becomes G(?:[limited]G){0,n}, where n is the largest count with which the input fails.
func (w widener) addLimitedSymbols(gap *pattern.Node, limited pattern.Set) {
	example := w.alphabet.Spell(limited.Members()[limited.Len()/2])
	maxCount := min(w.maxFailingCount(gap, example, 1), w.hints.longRun())
	set := w.acceptedSymbols(limited, example, w.repeatedAt(gap, maxCount)).Union(w.symbolsOf(example))
	counted := &pattern.Node{Set: set, Max: maxCount}
	if gap.Set.Len() > 0 {
		symbol := &pattern.Node{Set: set, Min: 1, Max: 1, Example: example}
		counted = pattern.Group(pattern.Sequence{symbol, new(*gap)}, 0, maxCount)
	}
	*gap = *pattern.Group(pattern.Sequence{new(*gap), counted}, 1, 1)
}

// allowInterleaving lets other characters stand between the symbols of a repetition, if the input then still fails.
// For example, ",{3}" becomes "(?:,.*){3}" if only the number of commas matters.
func (w widener) allowInterleaving(n *pattern.Node) {
	original := *n
	symbol := &pattern.Node{Set: original.Set, Min: 1, Max: 1, Example: original.Example}
	gap := pattern.Gap()
	*n = *pattern.Group(pattern.Sequence{symbol, gap}, original.Min, original.Max)
	w.widenGap(gap)
	startsWithOthers := func(option pattern.Sequence) bool { return !original.Set.Covers(option[0].Set) }
	if original.Set.Covers(gap.Set) && !slices.ContainsFunc(gap.Options, startsWithOthers) {
		*n = original // the gap has gained nothing
	}
}
