package explain

import (
	"iter"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// This file makes the condition hold for more of the failing inputs. It shrinks such an input to a seed, and then
// extends an alternative to match that seed, or else generalises the seed to a new alternative.

// pickUncoveredExample returns a failing example for which the condition does not hold, and which cover has not
// tried yet, or nil. It takes the shortest of a few random ones, so common ways to fail are likely to come first.
func (s *search) pickUncoveredExample() (chosen *example) {
	var uncovered []*example
	for _, e := range s.failing {
		if !e.coverTried && !s.condition.Matches(e.symbols) {
			uncovered = append(uncovered, e)
		}
	}
	for range min(3, len(uncovered)) {
		e := pick(s.random, uncovered)
		if chosen == nil || len(e.input) < len(chosen.input) {
			chosen = e
		}
	}
	return chosen
}

// cover tries to make the condition hold for a failing example, and reports whether the condition has changed.
func (s *search) cover(e *example) bool {
	e.coverTried = true
	if !s.isUncovered(e.input) || !s.oracle.confirm(e.input, true) {
		return false
	}
	_, shrunk := s.oracle.shrinkWhile(e.input, s.whichFailUncovered)
	if slices.ContainsFunc(s.seeds, func(seed *example) bool { return seed.input == shrunk }) || s.oracle.stopped() {
		return false
	}
	seed := s.newExample(shrunk, independent)
	s.seeds = append(s.seeds, seed)
	s.failing = append(s.failing, seed)
	s.study(seed.input)
	if s.extendAlternative(seed) {
		return true
	}
	if len(s.condition) >= maxAlternatives {
		return false
	}
	alt := s.generalise(seed.input)
	return alt != nil && s.adopt(alt, noAlternative, seed)
}

// isUncovered reports whether the condition misses an input. A regular expression counts runes where the program
// may count bytes. That is no other way to fail, so an input also counts as covered if the condition holds for an
// ASCII input with as many bytes.
func (s *search) isUncovered(input string) bool {
	if s.holds(s.condition, input) {
		return false
	}
	return s.alphabet.Binary || !s.holds(s.condition, replaceMultibyteRunes(input))
}

// replaceMultibyteRunes replaces each rune of several bytes with as many ASCII fillers.
func replaceMultibyteRunes(input string) string {
	characters := splitCharacters(input)
	for i, character := range characters {
		if len(character) > 1 {
			characters[i] = strings.Repeat(fillers[0], len(character))
		}
	}
	return strings.Join(characters, "")
}

// whichFailUncovered reports for each input whether it fails although the condition misses it.
func (s *search) whichFailUncovered(inputs []string) []bool {
	uncovered := make([]bool, len(inputs))
	for i, input := range inputs {
		uncovered[i] = s.isUncovered(input)
	}
	return s.oracle.whichFailAmong(inputs, uncovered)
}

// extendAlternative tries a few extensions that match a seed, starting with the newest alternative.
// It reports whether one of them has been adopted.
func (s *search) extendAlternative(seed *example) bool {
	attemptsLeft := 4
	for i, alt := range slices.Backward(s.condition) {
		for extended := range s.extensions(alt, seed) {
			if s.adopt(extended, i, seed) {
				return true
			}
			attemptsLeft--
			if attemptsLeft == 0 {
				return false
			}
		}
	}
	return false
}

// extensions yields copies of an alternative that also match a seed. In each copy, one node has more symbols, or
// one gap has a further option. Making a copy runs the program, so each is made only when it is asked for.
func (s *search) extensions(alt pattern.Sequence, seed *example) iter.Seq[pattern.Sequence] {
	return func(yield func(pattern.Sequence) bool) {
		for i, node := range alt.Nodes() {
			if !node.IsPlain() || node.Min == 0 {
				continue
			}
			extended := s.extendSet(alt, i, seed)
			if extended != nil && !yield(extended) {
				return
			}
		}
		for _, chunk := range s.surplusChunks(alt, seed.input) {
			extended := s.extendGap(alt, chunk, seed)
			if extended != nil && !yield(extended) {
				return
			}
		}
	}
}

// extendSet returns a copy of an alternative that matches a seed because the plain node at an index has more
// symbols. It returns nil if there is no such copy.
func (s *search) extendSet(alt pattern.Sequence, index int, seed *example) pattern.Sequence {
	widest := alt.CloneWith(index, func(n *pattern.Node) { n.Set = s.alphabet.All() })
	if !widest.Matches(seed.symbols) {
		return nil
	}
	w := widener{search: s, alt: alt.Clone()}
	node := w.alt.Nodes()[index]
	node.Set = node.Set.Union(w.substitutes(node, seed.input))
	if !w.alt.Matches(seed.symbols) {
		return nil
	}
	return w.alt
}

// surplusChunks returns a few of the shortest substrings of a seed without which an alternative would match it.
func (s *search) surplusChunks(alt pattern.Sequence, seed string) (chunks []string) {
	const (
		maxLength    = 24 // in characters
		enoughChunks = 6
	)
	characters := s.alphabet.Split(seed)
	for length := 1; length <= maxLength && len(chunks) < enoughChunks; length++ {
		previous := ""
		for from := 0; from+length <= len(characters); from++ {
			chunk := strings.Join(characters[from:from+length], "")
			isNew := chunk != previous && !slices.Contains(chunks, chunk)
			if isNew && s.matches(alt, joinWithout(characters, from, from+length)) {
				chunks = append(chunks, chunk)
			}
			previous = chunk
		}
	}
	return chunks
}

// extendGap returns a copy of an alternative that matches a seed because one gap also takes a chunk, such as a
// whole line before the line that fails. It uses the first gap that will do, and returns nil if none does.
func (s *search) extendGap(alt pattern.Sequence, chunk string, seed *example) pattern.Sequence {
	for i, node := range alt.Nodes() {
		if !node.IsGap() || s.oracle.stopped() {
			continue
		}
		w := widener{search: s, alt: alt.Clone()}
		if w.addOption(w.alt.Nodes()[i], chunk, seed) {
			return w.alt
		}
	}
	return nil
}

// addOption makes a chunk an option of a gap, and widens that option. It reports whether the input fails with the
// chunk in the gap, and the alternative then matches the seed. If not, the caller must discard the alternative.
func (w widener) addOption(gap *pattern.Node, chunk string, seed *example) bool {
	oldGap := *gap
	option := w.parse(w.alphabet.Split(chunk), digitsAsNumbers)
	gap.Options = append(gap.Options, option)
	if !w.alt.Matches(seed.symbols) || !w.failsAt(gap, chunk) {
		return false
	}
	// The chunk may be allowed only once, or only before or after the other contents of the gap.
	filler := w.firstFillerIn(oldGap.Set)
	answers := w.whichFailAt(gap, strings.Repeat(chunk, 3), filler+chunk, chunk+filler)
	if !allTrue(answers) {
		placement := optionPlacement{repeats: answers[0], afterGap: answers[1], beforeGap: answers[2]}
		*gap = *placement.group(&oldGap, option)
		if !w.alt.Matches(seed.symbols) {
			return false
		}
	}
	w.widen(option)
	w.makeNeedlessNodesOptional(option)
	return true
}

// firstFillerIn returns the first filler that is a member of a set, or "" if none is.
func (s *search) firstFillerIn(set pattern.Set) string {
	for _, filler := range fillers {
		if set.Covers(s.symbolsOf(filler)) {
			return filler
		}
	}
	return ""
}

// An optionPlacement says where a new option may stand in relation to the other contents of a gap.
type optionPlacement struct {
	repeats   bool // it may occur several times in a row
	afterGap  bool // it may follow the other contents
	beforeGap bool // it may precede the other contents
}

// group returns a node that matches the gap with the option in the places that p allows.
// If p allows neither side, the gap is kept on both sides, and validation finds what is wrong with that.
func (p optionPlacement) group(gap *pattern.Node, option pattern.Sequence) *pattern.Node {
	optional := pattern.Group(option, 0, 1)
	if p.repeats {
		optional.Max = pattern.Unlimited
	}
	var nodes pattern.Sequence
	if p.afterGap || !p.beforeGap {
		nodes = pattern.Sequence{gap}.Clone()
	}
	nodes = append(nodes, optional)
	if p.beforeGap || !p.afterGap {
		nodes = append(nodes, gap)
	}
	return pattern.Group(nodes, 1, 1)
}

// makeNeedlessNodesOptional sets Min to 0 in the nodes of a new option without which the input still fails.
// The option's seed was shrunk only as far as it stayed uncovered, so it can have more than it needs to fail.
func (w widener) makeNeedlessNodesOptional(option pattern.Sequence) {
	if len(option) <= 3 { // a single node between two gaps
		return
	}
	var needless []*pattern.Node
	for _, n := range option {
		if n.IsPlain() && n.Min == 1 && n.Set.Len() > 1 && w.failsAt(n, "") {
			needless = append(needless, n)
		}
	}
	for _, n := range needless {
		n.Min = 0
	}
}
