package query

// This file chooses the windows that the matcher's prefilters look for. Any
// window gives correct results, so the estimates of cost here affect only speed.

import (
	"regexp/syntax"
	"slices"

	"github.com/rtsearch/rtsearch/agent/matcher"
)

// prefilter returns the prefilter that looks for w. Its anchor is the
// rarest of the bytes that are the only possible byte at their position.
func (w window) prefilter() matcher.Prefilter {
	f := matcher.Prefilter{Width: uint32(len(w))}
	for distance, set := range w {
		position := len(w) - 1 - distance // a prefilter counts from the start of the window
		members := set.members()
		for _, c := range members {
			f.Positions[c] |= 1 << position
		}
		if len(members) == 1 && (f.AnchorEnd == 0 || frequency(members[0]) < frequency(f.Anchor)) {
			f.Anchor = members[0]
			f.AnchorEnd = uint8(position + 1)
		}
	}
	return f
}

// maxWindows is how many windows of a pattern are compared. They end at the last parts of the pattern.
const maxWindows = 32

// chooseWindows returns the window of the simplified pattern re that rules
// out texts at the least cost, and the window at the end of a match.
func chooseWindows(re *syntax.Regexp, wholeWord bool) (best, atEnd window) {
	sequence := flatten(re)
	// The matcher stops at the first offset where a match can end, so it never consumes an optional end of the
	// pattern. For a whole word it may have to, in order to reach the end of the word.
	untilEnd := sequence
	if !wholeWord {
		untilEnd = trimOptionalEnd(sequence)
	}
	atEnd, leastCost := cheapestPart(windowAtEnd(untilEnd))
	best = atEnd
	for end := len(sequence) - 1; end > max(0, len(sequence)-maxWindows); end-- {
		w, cost := cheapestPart(windowAtEnd(trimOptionalEnd(sequence[:end])))
		if cost < leastCost {
			best, leastCost = w, cost
		}
	}
	return best, atEnd
}

// trimOptionalEnd returns a sequence of patterns without the repetitions at its end that a match can do without.
// So `ab+c?` becomes `ab`. Each match of the sequence starts with a match of the result.
func trimOptionalEnd(sequence []*syntax.Regexp) []*syntax.Regexp {
	if len(sequence) == 0 {
		return nil
	}
	rest := slices.Clip(sequence[:len(sequence)-1])
	switch last := sequence[len(sequence)-1]; last.Op {
	case syntax.OpStar, syntax.OpQuest:
		return trimOptionalEnd(rest)
	case syntax.OpPlus:
		return trimOptionalEnd(append(rest, flatten(last.Sub[0])...))
	case syntax.OpAlternate:
		trimmed := &syntax.Regexp{Op: syntax.OpAlternate}
		for _, sub := range last.Sub {
			trimmed.Sub = append(trimmed.Sub, concat(trimOptionalEnd(flatten(sub))))
		}
		return append(rest, trimmed)
	}
	return sequence
}

// matcherCost is what it costs to run the matcher on a text that has
// passed a prefilter. The unit of cost is a prefilter's read of one byte.
const matcherCost = 300

// cheapestPart returns the part at the end of w that is cheapest to look for, and its cost for each byte of
// a text. A wider window is not always better, because a position that most bytes fit only slows a prefilter.
func cheapestPart(w window) (best window, leastCost float64) {
	leastCost = matcherCost // every text passes an empty window
	var frequencies []float64
	for _, set := range w {
		frequencies = append(frequencies, set.frequency())
		if cost := windowCost(frequencies); cost < leastCost {
			best, leastCost = w[:len(frequencies)], cost
		}
	}
	return best, leastCost
}

// windowCost estimates what [matcher.Prefilter.Find] and the matcher together cost for each
// byte of a text, given how often a byte of a text fits each position of the window.
func windowCost(frequencies []float64) float64 {
	// At each stop, the prefilter reads backwards for as long as the bytes that it has read fit somewhere in the
	// window. It then skips ahead by the rest of the width.
	width := len(frequencies)
	reads := 1.0
	for n := 2; n <= width; n++ {
		fitsSomewhere := 0.0
		for start := range width - n + 1 {
			fitsSomewhere += product(frequencies[start : start+n])
		}
		reads += min(fitsSomewhere, 1)
	}
	skip := max(1, float64(width)-reads)
	return reads/skip + matcherCost*product(frequencies)
}

func product(factors []float64) float64 {
	p := 1.0
	for _, factor := range factors {
		p *= factor
	}
	return p
}

// frequency estimates what fraction of the bytes in a program's texts are in s.
func (s *byteSet) frequency() float64 {
	sum := 0.0
	for c := range 256 {
		if s.has(c) {
			sum += frequency(byte(c))
		}
	}
	return min(sum, 1)
}
