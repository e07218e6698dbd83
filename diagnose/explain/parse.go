package explain

import (
	"math/big"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// parse returns a sequence that matches just a seed. It has a node for each
// character, number and repetition, and empty gaps around them all.
func (s *search) parse(parts []string, numbers bool) pattern.Sequence {
	nodes := pattern.Sequence{pattern.Gap()}
	for len(parts) > 0 {
		n, size := s.parseNode(parts, numbers)
		nodes, parts = append(nodes, n, pattern.Gap()), parts[size:]
	}
	return nodes
}

// parseSeed is like parse, but notices a text that can be anywhere in the longest run. What matters is then the length of both.
func (s *search) parseSeed(parts []string) pattern.Sequence {
	from, to := 0, 0
	for at := 0; at < len(parts); {
		end := runEnd(parts, at, parts[at])
		if end-at > to-from {
			from, to = at, end
		}
		at = end
	}
	for size := 1; size <= maxPeriod && to-from >= minRepeats && parts[from] != "0"; size++ {
		for _, at := range []int{to, from - size} {
			if at >= 0 && at+size <= len(parts) {
				if nodes := s.parseAround(parts, at, at+size, parts[from]); nodes != nil {
					return nodes
				}
			}
		}
	}
	return s.parse(parts, true)
}

func runEnd(parts []string, at int, filler string) int {
	for at < len(parts) && parts[at] == filler {
		at++
	}
	return at
}

// parseAround returns nil unless some parts can move through the filler around them.
func (s *search) parseAround(parts []string, from, to int, filler string) pattern.Sequence {
	start, end, text := from, runEnd(parts, to, filler), strings.Join(parts[from:to], "")
	for start > 0 && parts[start-1] == filler {
		start--
	}
	count := end - start - (to - from)
	moved := func(before int) string {
		return strings.Join(parts[:start], "") + strings.Repeat(filler, before) + text + strings.Repeat(filler, count-before) + strings.Join(parts[end:], "")
	}
	if parts[from] == filler || parts[to-1] == filler || count > pattern.MaxContainingRun || !s.allFail(moved(1), moved(count/2), moved(count-1)) {
		return nil
	}
	before, after := slices.Clone(parts[:start]), slices.Clone(parts[end:])
	first, last := s.fails(moved(0)), s.fails(moved(count))
	if !first {
		before, count = append(before, filler), count-1
	}
	if !last {
		after, count = append([]string{filler}, after...), count-1
	}
	return slices.Concat(s.parse(before, true), pattern.Sequence{s.RunContaining(filler, count, text)}, s.parse(after, true))
}

const (
	maxDigits  = 21 // more are no number, but a length
	maxPeriod  = 16
	minRepeats = 4 // fewer may be a word with a double letter, or a pair of quotes
)

func (s *search) parseNode(parts []string, numbers bool) (_ *pattern.Node, size int) {
	period, count := repetition(parts)
	digits := slices.IndexFunc(parts, func(part string) bool { return !pattern.Digits.Has(part[0]) })
	if digits < 0 {
		digits = len(parts)
	}
	switch {
	case numbers && digits > 0 && digits <= maxDigits && period*count <= digits:
		text := strings.Join(parts[:digits], "")
		value, _ := new(big.Int).SetString(text, 10)
		return &pattern.Node{Number: &pattern.Number{Ranges: []pattern.Range{{Low: value, High: value}}, Width: digits}, Min: 1, Max: 1, Example: text}, digits
	case period > 1:
		return pattern.Group(s.parse(parts[:period], numbers)[1:], count, count), period * count
	}
	return &pattern.Node{Set: pattern.SetOf(s.Symbols(parts[0])...), Min: count, Max: count, Example: parts[0]}, count
}

// repetition returns the one that takes most of the start of parts, or 1 and 1.
func repetition(parts []string) (period, count int) {
	period, count = 1, 1
	for p := 1; p <= maxPeriod; p++ {
		end := p
		for end < len(parts) && parts[end] == parts[end-p] {
			end++
		}
		if end/p >= minRepeats && end/p*p > period*count {
			period, count = p, end/p
		}
	}
	return period, count
}
