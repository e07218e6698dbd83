package explain

import (
	"math/big"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// maxRanges is how many a number can have. With more, it is not their value that matters about the digits.
const maxRanges = 3

// widenNumber finds the values for which some digits fail. If that does not depend on their value, it makes them characters.
func (w widener) widenNumber(n *pattern.Node) {
	digits, zeros := n.Example, strings.Repeat("0", len(n.Example)-1)
	others := []string{zeros + "0", zeros + "1", "1" + zeros, "5" + zeros, strings.Repeat("9", len(digits))}
	long := w.try(n, []string{strings.Repeat("0", 30) + digits, strings.Repeat("9", 30) + digits}, 1)
	overflows := long[0] && !long[1]
	if !overflows && !slices.Contains(w.try(n, others, 1), false) || !w.measure(n) {
		inner := w.parse(w.Split(digits), false)
		*n = *pattern.Group(inner[1:len(inner)-1], 1, 1)
	}
}

// measure gives a node the ranges of its number, and reports whether there are just a few.
func (w widener) measure(n *pattern.Node) bool {
	number := new(pattern.Number)
	if len(n.Example) > 1 && n.Example[0] == '0' {
		number.Width = len(n.Example)
	} else {
		number.Zeros = !slices.Contains(w.try(n, []string{"0" + n.Example, "00000" + n.Example}, 1), false)
	}
	seed, _ := new(big.Int).SetString(n.Example, 10)
	values := w.landmarks(seed, number.Width)
	var texts []string
	for _, value := range values {
		texts = append(texts, number.Spell(value))
	}
	verdicts, changes := w.try(n, texts, 1), 0
	for i, fails := range verdicts {
		if i > 0 && fails != verdicts[i-1] {
			changes++
		}
		if !fails && values[i].BitLen() > 31 && values[i].Cmp(seed) > 0 { // beyond this, a sum overflows, and is erratic
			values, verdicts = values[:i+1], verdicts[:i+1]
			break
		}
	}
	if changes > 2*maxRanges || !slices.Contains(verdicts, true) {
		return false
	}
	fails := func(value *big.Int) bool { return w.try(n, []string{number.Spell(value)}, 1)[0] }
	for first := 0; first < len(values); first++ {
		if !verdicts[first] {
			continue
		}
		last := first
		for last+1 < len(values) && verdicts[last+1] {
			last++
		}
		r := pattern.Range{Low: border(values[first], values[max(0, first-1)], fails)}
		if last+1 < len(values) || number.Width > 0 {
			r.High = border(values[last], values[min(last+1, len(values)-1)], fails)
		}
		number.Ranges, first = append(number.Ranges, r), last
	}
	if r := number.Ranges[0]; len(number.Ranges) == 1 && r.High != nil && r.Low.Cmp(r.High) == 0 && (!number.Zeros || w.try(n, []string{"1" + n.Example}, 1)[0]) {
		return false // it is a part of a word
	}
	if last := number.Ranges[len(number.Ranges)-1].High; last != nil && last.Cmp(big.NewInt(9)) <= 0 && !number.Zeros && number.Width == 0 {
		return false // it is one character
	}
	n.Number = number
	return true
}

// border returns the value nearest to one that passes which fails, given one that does.
func border(failing, passing *big.Int, fails func(*big.Int) bool) *big.Int {
	for {
		distance := new(big.Int).Sub(passing, failing)
		if distance.BitLen() <= 1 {
			return failing
		}
		if middle := distance.Add(failing, distance.Quo(distance, big.NewInt(2))); fails(middle) {
			failing = middle
		} else {
			passing = middle
		}
	}
}

// landmarks returns the values at which a verdict is likely to change, and their neighbours, in order.
func (h *hints) landmarks(seed *big.Int, width int) (values []*big.Int) {
	marks := []*big.Int{seed, big.NewInt(1), big.NewInt(5), big.NewInt(50)}
	for _, n := range h.numbers[:min(len(h.numbers), 100)] {
		marks = append(marks, new(big.Int).Abs(big.NewInt(n)))
	}
	for _, bits := range []uint{7, 8, 15, 16, 31, 32, 63, 64} {
		marks = append(marks, new(big.Int).Lsh(big.NewInt(1), bits))
	}
	for _, zeros := range []int{1, 2, 3, 4, 5, 6, 9, 12, 18, 20, 30, width} {
		power, _ := new(big.Int).SetString("1"+strings.Repeat("0", zeros), 10)
		marks = append(marks, power)
	}
	for _, mark := range marks {
		for offset := range int64(3) {
			if value := new(big.Int).Add(mark, big.NewInt(offset-1)); value.Sign() >= 0 && (width == 0 || len(value.String()) <= width) {
				values = append(values, value)
			}
		}
	}
	slices.SortFunc(values, (*big.Int).Cmp)
	return slices.CompactFunc(values, func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
}
