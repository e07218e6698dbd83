package explain

import (
	"math/big"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// maxRanges is the most ranges that a number may have. If it needs more, something other than its value matters.
const maxRanges = 3

// widenNumber gives a number node the ranges of values with which the input fails.
// If the failure does not depend on the value, the node becomes a group of ordinary nodes for its digits.
func (w widener) widenNumber(n *pattern.Node) {
	if w.valueMatters(n) {
		if number := w.measureNumber(n); number != nil {
			n.Number = number
			return
		}
	}
	nodes := w.parse(w.alphabet.Split(n.Example), digitsAsCharacters)
	*n = *pattern.Group(nodes[1:len(nodes)-1], 1, 1) // the number already has a gap on each side
}

// valueMatters reports whether the program seems to read the digits of a node as a number. It does if the input
// passes with another value of the same length, or with a huge value but not with as many leading zeros.
func (w widener) valueMatters(n *pattern.Node) bool {
	digits := n.Example
	long := w.whichFailAt(n, strings.Repeat("0", 30)+digits, strings.Repeat("9", 30)+digits)
	if long[0] && !long[1] {
		return true
	}
	zeros := strings.Repeat("0", len(digits)-1)
	return !allTrue(w.whichFailAt(n, zeros+"0", zeros+"1", "1"+zeros, "5"+zeros, strings.Repeat("9", len(digits))))
}

// measureNumber finds the values with which the input fails in the place of a number node.
// It returns nil if a few ranges of values do not describe the node well.
func (w widener) measureNumber(n *pattern.Node) *pattern.Number {
	number := new(pattern.Number)
	if len(n.Example) > 1 && n.Example[0] == '0' {
		number.Width = len(n.Example) // the shrinker could not remove the leading zero
	} else {
		number.Zeros = allTrue(w.whichFailAt(n, "0"+n.Example, "00000"+n.Example))
	}
	number.Ranges = w.failingRanges(n, number)
	if number.Ranges == nil {
		return nil
	}
	highest := number.Ranges[len(number.Ranges)-1].High
	if highest == nil {
		return number
	}
	isOneValue := len(number.Ranges) == 1 && number.Ranges[0].Low.Cmp(highest) == 0
	if isOneValue && (!number.Zeros || w.failsAt(n, "1"+n.Example)) {
		return nil // the digits are part of a word, as in "utf8"
	}
	if highest.Cmp(big.NewInt(9)) <= 0 && !number.Zeros && number.Width == 0 {
		return nil // a set of characters says the same more simply
	}
	return number
}

// failingRanges returns the ranges of the values with which the input fails in the place of n, when they are
// spelled in the given format. It returns nil if there is no such value, or if there are too many ranges.
func (w widener) failingRanges(n *pattern.Node, format *pattern.Number) (ranges []pattern.Range) {
	values, answers := w.tryLikelyBounds(n, format)
	changes := 0
	for i := 1; i < len(answers); i++ {
		if answers[i] != answers[i-1] {
			changes++
		}
	}
	if changes > 2*maxRanges {
		return nil
	}
	fails := func(value *big.Int) bool { return w.failsAt(n, format.Spell(value)) }
	for first := 0; first < len(values); first++ {
		if !answers[first] {
			continue
		}
		last := first
		for last+1 < len(values) && answers[last+1] {
			last++
		}
		r := pattern.Range{Low: bisectValues(values[first], values[max(0, first-1)], fails)}
		if last+1 < len(values) || format.Width > 0 {
			r.High = bisectValues(values[last], values[min(last+1, len(values)-1)], fails)
		}
		ranges = append(ranges, r)
		first = last
	}
	return ranges
}

// tryLikelyBounds returns some values in increasing order, and for each whether the input fails with that value in
// the place of n.
func (w widener) tryLikelyBounds(n *pattern.Node, format *pattern.Number) (values []*big.Int, answers []bool) {
	seedValue, _ := new(big.Int).SetString(n.Example, 10)
	values = likelyBounds(seedValue, w.hints.numbers, format.Width)
	var texts []string
	for _, value := range values {
		texts = append(texts, format.Spell(value))
	}
	answers = w.whichFailAt(n, texts...)
	for i, fails := range answers {
		// A huge value that passes may have overflowed in the program. The answers beyond it are then erratic.
		if !fails && values[i].BitLen() > 31 && values[i].Cmp(seedValue) > 0 {
			return values[:i+1], answers[:i+1]
		}
	}
	return values, answers
}

// bisectValues returns a failing value that is next to a passing value, between the two given values.
// If the two are equal, it returns that value.
func bisectValues(failing, passing *big.Int, fails func(*big.Int) bool) *big.Int {
	for {
		distance := new(big.Int).Sub(passing, failing)
		if distance.BitLen() <= 1 {
			return failing
		}
		half := new(big.Int).Quo(distance, big.NewInt(2))
		middle := new(big.Int).Add(failing, half)
		if fails(middle) {
			failing = middle
		} else {
			passing = middle
		}
	}
}

// likelyBounds returns, in increasing order, the values at which a program is likely to change its behaviour, and
// the neighbours of those values: the seed's value, the hints, the limits of integer types, and powers of ten.
// If width is not 0, it leaves out the values that have more digits.
func likelyBounds(seedValue *big.Int, hints []int64, width int) (values []*big.Int) {
	bounds := []*big.Int{seedValue, big.NewInt(1), big.NewInt(5), big.NewInt(50)}
	for _, n := range firstN(hints, 100) {
		bounds = append(bounds, new(big.Int).Abs(big.NewInt(n)))
	}
	for _, bits := range []uint{7, 8, 15, 16, 31, 32, 63, 64} {
		bounds = append(bounds, new(big.Int).Lsh(big.NewInt(1), bits))
	}
	for _, zeros := range []int{1, 2, 3, 4, 5, 6, 9, 12, 18, 20, 30, width} {
		power, _ := new(big.Int).SetString("1"+strings.Repeat("0", zeros), 10)
		bounds = append(bounds, power)
	}
	for _, bound := range bounds {
		for _, offset := range []int64{-1, 0, 1} {
			value := new(big.Int).Add(bound, big.NewInt(offset))
			if value.Sign() >= 0 && (width == 0 || len(value.String()) <= width) {
				values = append(values, value)
			}
		}
	}
	slices.SortFunc(values, (*big.Int).Cmp)
	return slices.CompactFunc(values, func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
}
