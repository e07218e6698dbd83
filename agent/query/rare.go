package query

// This file chooses the rare bytes of a query. The runtime searches for a single byte very
// quickly, so the agent first rules out the texts that have none of those bytes.

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/matcher"
)

// frequency estimates what fraction of the bytes in a program's texts are c. A wrong estimate costs only time.
func frequency(c byte) float64 {
	const letters = "etsnraiolcdupmfhgbyvwkxjqz" // the most common letter first
	switch rank := strings.IndexByte(letters, c); {
	case c == ' ':
		return 0.08
	case rank >= 0:
		return 0.08 * (1 - float64(rank)/float64(len(letters))) / (1 + float64(rank)/6)
	case strings.IndexByte("\x00\t\n\",-./01:_", c) >= 0:
		return 0.012
	case ' ' < c && c < utf8.RuneSelf:
		return 0.003
	}
	return 0.0005
}

// rareBytes is a set of bytes of which every match has at least one. It is nil if no such set is known.
type rareBytes []byte

// maxRareCost is the greatest [rareBytes.cost] at which it pays to search for the bytes.
const maxRareCost = 0.012

// cost estimates how often a search for the bytes of r finds one, plus a charge for each byte,
// since each needs a search of its own. It is 1 if r is nil, or has more bytes than the matcher has room for.
func (r rareBytes) cost() float64 {
	const costPerSearch = 0.002
	if r == nil || len(r) > len(matcher.Shortcuts{}.Rare) {
		return 1
	}
	sum := 0.0
	for _, c := range r {
		sum += frequency(c) + costPerSearch
	}
	return sum
}

// cheaper returns the better of two sets that both hold for every match.
func cheaper(a, b rareBytes) rareBytes {
	if b.cost() < a.cost() {
		return b
	}
	return a
}

// union returns the set for a choice between alternatives, given the set of each alternative.
func union(alternatives []rareBytes) rareBytes {
	var all rareBytes
	for _, r := range alternatives {
		if r == nil {
			return nil
		}
		all = append(all, r...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// rareInText returns the rarest byte of a plain text.
func rareInText(text string) (rare rareBytes) {
	for i := range len(text) {
		rare = cheaper(rare, rareBytes{text[i]})
	}
	return rare
}

// rareInRune returns the rare bytes of one rune of a literal: one byte for each case of the rune that matches.
func rareInRune(r rune, flags syntax.Flags) rareBytes {
	if lacksOwnEncoding(r) {
		return nil
	}
	var cases []rareBytes
	for bounds := range slices.Chunk(literalRanges(r, flags), 2) {
		cases = append(cases, rareInText(string(bounds[0])))
	}
	return union(cases)
}

// rareInPattern returns the cheapest set of rare bytes that it can find for the simplified pattern re.
func rareInPattern(re *syntax.Regexp) (rare rareBytes) {
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			rare = cheaper(rare, rareInRune(r, re.Flags))
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range re.Sub {
			rare = cheaper(rare, rareInPattern(sub))
		}
	case syntax.OpAlternate:
		var alternatives []rareBytes
		for _, sub := range re.Sub {
			alternatives = append(alternatives, rareInPattern(sub))
		}
		rare = union(alternatives)
	}
	return rare
}
