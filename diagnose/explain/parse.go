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
	return &pattern.Node{Set: pattern.Of(s.Read(parts[0])...), Min: count, Max: count, Example: parts[0]}, count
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
