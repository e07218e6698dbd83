package explain

import (
	"math/big"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// This file turns a seed into a sequence of nodes, which widen.go then widens. The choice of nodes decides what
// can be generalised: "0000" as a number can get a range of values, and as a repetition it can get a count.

const (
	maxDigits  = 21 // a longer string of digits is no number; it is likely to matter by its length
	maxPeriod  = 16 // the most characters in the unit of a repetition
	minRepeats = 4  // fewer copies are no repetition; they may be a double letter, or a pair of quotes
)

// A digitMode says what the parser makes of a string of digits.
type digitMode int

const (
	digitsAsNumbers digitMode = iota
	digitsAsCharacters
)

// parse returns a sequence that matches only the given characters. It has a node for each number, repetition and
// other character. Before, between and after these nodes are gaps that are still empty.
func (s *search) parse(characters []string, mode digitMode) pattern.Sequence {
	nodes := pattern.Sequence{pattern.Gap()}
	for len(characters) > 0 {
		node, length := s.parseNode(characters, mode)
		nodes = append(nodes, node, pattern.Gap())
		characters = characters[length:]
	}
	return nodes
}

// parseNode returns a node for the start of characters, and how many characters the node matches.
func (s *search) parseNode(characters []string, mode digitMode) (_ *pattern.Node, length int) {
	period, count := leadingRepetition(characters)
	digits := slices.IndexFunc(characters, func(character string) bool { return !pattern.Digits.Has(character[0]) })
	if digits < 0 {
		digits = len(characters)
	}
	switch {
	case mode == digitsAsNumbers && digits > 0 && digits <= maxDigits && period*count <= digits:
		text := strings.Join(characters[:digits], "")
		value, _ := new(big.Int).SetString(text, 10)
		number := &pattern.Number{Ranges: []pattern.Range{{Low: value, High: value}}, Width: digits}
		return &pattern.Node{Number: number, Min: 1, Max: 1, Example: text}, digits
	case period > 1:
		// The gap that ends one copy of the unit also stands before the next, so the unit needs no gap at its start.
		unit := s.parse(characters[:period], mode)[1:]
		return pattern.Group(unit, count, count), period * count
	}
	return &pattern.Node{Set: s.symbolsOf(characters[0]), Min: count, Max: count, Example: characters[0]}, count
}

// leadingRepetition finds the longest repetition at the start of characters: count copies of a unit of period
// characters. It returns 1 and 1 if there is no repetition.
func leadingRepetition(characters []string) (period, count int) {
	period, count = 1, 1
	for p := 1; p <= maxPeriod; p++ {
		end := p
		for end < len(characters) && characters[end] == characters[end-p] {
			end++
		}
		if copies := end / p; copies >= minRepeats && copies*p > period*count {
			period, count = p, copies
		}
	}
	return period, count
}

// parseSeed is like parse, but also recognises a text that may stand anywhere within the seed's longest run of one
// character. Such a seed, as "@~~~~~~~~", stands for inputs that contain the text and are long enough.
// To test for that, parseSeed runs the program.
func (s *search) parseSeed(characters []string) pattern.Sequence {
	from, to := longestRun(characters)
	if to-from < minRepeats || characters[from] == "0" {
		return s.parse(characters, digitsAsNumbers)
	}
	for length := 1; length <= maxPeriod; length++ {
		for _, at := range []int{to, from - length} { // the text follows the run, or precedes it
			if at < 0 || at+length > len(characters) {
				continue
			}
			if nodes := s.parseMovableText(characters, at, at+length, characters[from]); nodes != nil {
				return nodes
			}
		}
	}
	return s.parse(characters, digitsAsNumbers)
}

// longestRun returns the indexes of the first of the longest stretches of equal characters.
func longestRun(characters []string) (from, to int) {
	for at := 0; at < len(characters); {
		end := runEnd(characters, at, characters[at])
		if end-at > to-from {
			from, to = at, end
		}
		at = end
	}
	return from, to
}

// runEnd returns the first index, from at onwards, whose character is not the filler, or else len(characters).
func runEnd(characters []string, at int, filler string) int {
	for at < len(characters) && characters[at] == filler {
		at++
	}
	return at
}

// parseMovableText tests whether the seed still fails when characters[from:to] is moved through the copies of
// filler around it. If so, it parses the seed with one node for that text and those copies. If not, it returns nil.
func (s *search) parseMovableText(characters []string, from, to int, filler string) pattern.Sequence {
	start := from
	for start > 0 && characters[start-1] == filler {
		start--
	}
	end := runEnd(characters, to, filler)
	count := end - start - (to - from) // the copies of filler
	if characters[from] == filler || characters[to-1] == filler || count > pattern.MaxContainingRun {
		return nil
	}
	text := strings.Join(characters[from:to], "")
	before, after := slices.Clone(characters[:start]), slices.Clone(characters[end:])
	withTextAfter := func(copies int) string {
		run := strings.Repeat(filler, copies) + text + strings.Repeat(filler, count-copies)
		return strings.Join(before, "") + run + strings.Join(after, "")
	}
	if !s.oracle.allFail(withTextAfter(1), withTextAfter(count/2), withTextAfter(count-1)) {
		return nil
	}
	// If the text cannot stand at one end of the run, then the filler at that end gets a node of its own.
	canBeFirst := s.oracle.fails(withTextAfter(0))
	canBeLast := s.oracle.fails(withTextAfter(count))
	if !canBeFirst {
		before = append(before, filler)
		count--
	}
	if !canBeLast {
		after = slices.Insert(after, 0, filler)
		count--
	}
	run := pattern.Sequence{s.alphabet.RunContaining(filler, count, text)}
	return slices.Concat(s.parse(before, digitsAsNumbers), run, s.parse(after, digitsAsNumbers))
}
