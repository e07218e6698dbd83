package explain

import (
	"math"
	"slices"
	"sort"
	"strings"
)

// A program may reject every input above some length, before it reaches the failure. The nodes of a condition
// cannot share one bound on their total length. So the search finds that limit first, and keeps its inputs within
// it, and the report states the limit beside the condition.

// noLengthLimit is the length limit of a program that fails on inputs of any length.
const noLengthLimit = math.MaxInt

// hugeLength is a length in bytes that is taken to exceed any length limit.
// It stays below the 64 KiB at which a bufio.Scanner gives up on a line.
const hugeLength = 60_000

// A padding returns the first seed, padded at one position to a length in bytes.
type padding func(length int) string

// findLengthLimit returns the length in bytes beyond which no input seems to fail, or noLengthLimit.
// If the seed can grow at only one position, it returns noLengthLimit, since the node there can state the bound.
func (s *search) findLengthLimit() int {
	paddings := s.boundedPaddings()
	if len(paddings) < 2 {
		return noLengthLimit
	}
	seedLength := len(s.firstSeed)
	limit := seedLength + sort.Search(hugeLength-seedLength, func(extra int) bool {
		return !s.oracle.fails(paddings[0](seedLength + extra + 1))
	})
	for _, pad := range paddings {
		if !s.oracle.fails(pad(limit)) || s.oracle.fails(pad(limit+1)) {
			return noLengthLimit
		}
	}
	if len(s.oracle.config.Input.Text) > limit || s.limitsOnlyOneRecord(limit) || s.oracle.stopped() {
		return noLengthLimit
	}
	return limit
}

// boundedPaddings returns the paddings with which the seed still fails when it is one byte longer.
// It returns nil if the seed still fails at hugeLength with any of them.
func (s *search) boundedPaddings() (paddings []padding) {
	const positionsAtEachEnd = 20 // the middle of a long seed is not tried
	seed := s.firstSeed
	characters := s.alphabet.Split(seed)
	if len(characters) >= hugeLength {
		return nil
	}
	var distinct []string // the seed with one byte of each padding, to recognise paddings that are the same
	for i := 0; i <= len(characters) && !s.oracle.stopped(); i++ {
		if i > positionsAtEachEnd && i < len(characters)-positionsAtEachEnd {
			continue
		}
		before, after := strings.Join(characters[:i], ""), strings.Join(characters[i:], "")
		for _, filler := range []string{lastByte(before), "~", "0"} {
			pad := func(length int) string { return before + strings.Repeat(filler, length-len(seed)) + after }
			oneLonger := pad(len(seed) + 1)
			if filler == "" || !s.oracle.fails(oneLonger) {
				continue
			}
			if s.oracle.fails(pad(max(hugeLength, len(seed)))) {
				return nil
			}
			if !slices.Contains(distinct, oneLonger) {
				distinct = append(distinct, oneLonger)
				paddings = append(paddings, pad)
			}
			if filler == "~" { // this position takes anything, so "0" would not be another padding
				break
			}
		}
	}
	return paddings
}

// limitsOnlyOneRecord reports whether a limit applies to one line or field, and not to the whole input.
// That is so if copies of the seed, joined by some separator, fail although together they exceed the limit.
func (s *search) limitsOnlyOneRecord(limit int) bool {
	const maxTokens = 40
	var inputs []string
	for _, separator := range slices.Concat([]string{"\n", " ", ",", ";", "&"}, firstN(s.hints.tokens, maxTokens)) {
		record := s.firstSeed + separator
		inputs = append(inputs, strings.Repeat(record, limit/len(record)+1)+s.firstSeed)
	}
	return slices.Contains(s.oracle.whichFail(inputs), true)
}

// withinLengthLimit removes the inputs that exceed the length limit, in place.
func (s *search) withinLengthLimit(inputs []string) []string {
	return slices.DeleteFunc(inputs, func(input string) bool { return len(input) > s.lengthLimit })
}
