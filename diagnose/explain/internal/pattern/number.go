package pattern

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
)

// A Number matches a string of decimal digits whose value lies in one of its ranges.
// It must not be changed once it is in a node, because clones of the node share it.
type Number struct {
	Ranges []Range
	Width  int  // if not 0, the exact number of digits, including leading zeros
	Zeros  bool // whether leading zeros are allowed, if Width is 0
}

// A Range holds the values from Low to High, inclusive. High is nil if there is no upper limit.
type Range struct{ Low, High *big.Int }

// Spell returns the shortest way to write a value in at least Width digits.
func (n *Number) Spell(value *big.Int) string { return fmt.Sprintf("%0*d", n.Width, value) }

// ends returns the offsets at which the number can end, if it begins at one of starts.
// A further digit never makes a value smaller, so the ends for one start and one range are consecutive.
func (n *Number) ends(input []Symbol, starts offsets) offsets {
	var found offsetRanges
	for _, r := range n.Ranges {
		// The limits have no leading zeros, so the value 0 is the empty string.
		low := strings.TrimPrefix(r.Low.String(), "0")
		high := strings.TrimPrefix(r.High.String(), "0") // unused if r.High is nil
		zerosEnd, digitsEnd := 0, 0
		for _, start := range starts {
			zerosEnd = SetOf('0').runEnd(input, max(zerosEnd, start))
			digitsEnd = Digits.runEnd(input, max(digitsEnd, start))

			firstEnd, lastEnd := start+max(1, n.Width), digitsEnd
			onlyZeroFits := !n.Zeros && zerosEnd > start // of "007", only "0" has no leading zero
			if n.Width > 0 || onlyZeroFits {
				lastEnd = min(lastEnd, firstEnd)
			}
			// The value needs as many digits as low, or one more if those digits are less than low.
			if low != "" {
				end := zerosEnd + len(low)
				if end <= digitsEnd && string(input[zerosEnd:end]) < low {
					end++
				}
				firstEnd = max(firstEnd, end)
			}
			// The value may have as many digits as high, or one fewer if those digits are greater than high.
			if r.High != nil {
				end := zerosEnd + len(high)
				if end <= digitsEnd && string(input[zerosEnd:end]) > high {
					end--
				}
				lastEnd = min(lastEnd, end)
			}
			found = append(found, [2]int{firstEnd, lastEnd})
		}
	}
	return found.offsets()
}

// sample returns a random match. It favours values near the ends of the ranges.
func (n *Number) sample(random *rand.Rand) string {
	r := n.Ranges[random.IntN(len(n.Ranges))]
	offset := new(big.Int).SetUint64(random.Uint64() >> random.IntN(65))
	if r.High != nil {
		size := new(big.Int).Sub(r.High, r.Low)
		offset.Mod(offset, new(big.Int).Add(size, big.NewInt(1)))
		if random.IntN(4) == 0 {
			offset.Sub(size, offset)
		}
	}
	text := n.Spell(offset.Add(offset, r.Low))
	if n.Zeros && random.IntN(4) == 0 {
		return strings.Repeat("0", 1+random.IntN(3)) + text
	}
	return text
}

// regexp returns a regular expression for the number. It splits each range by the number of digits:
// 5 to 250 consists of 5 to 9, all numbers of two digits, and 100 to 250.
func (n *Number) regexp() string {
	var options []string
	for _, r := range n.Ranges {
		low, high := n.Spell(r.Low), strings.Repeat("9", len(n.Spell(r.Low)))
		if r.High != nil {
			high = n.Spell(r.High)
		}
		if len(low) < len(high) {
			options = append(options, digitRangeRegexp(low, strings.Repeat("9", len(low))))
			if len(high)-len(low) > 1 {
				options = append(options, "[1-9]"+repeat(`\d`, len(low), len(high)-2, 1))
			}
			low = "1" + strings.Repeat("0", len(high)-1)
		}
		options = append(options, digitRangeRegexp(low, high))
		if r.High == nil {
			options = append(options, "[1-9]"+repeat(`\d`, len(low), Unlimited, 1))
		}
	}
	if n.Zeros {
		return "0*" + alternation(options)
	}
	return alternation(options)
}

// digitRangeRegexp returns a regular expression for the strings of digits from low to high, which must be equally
// long. For example, 17 to 42 gives (?:1[7-9]|[23]\d|4[0-2]).
func digitRangeRegexp(low, high string) string {
	if low == high {
		return low
	}
	if low[0] == high[0] {
		return low[:1] + digitRangeRegexp(low[1:], high[1:])
	}
	rest := len(low) - 1
	zeros, nines := strings.Repeat("0", rest), strings.Repeat("9", rest)
	var before, after []string
	first, last := low[0], high[0]
	if low[1:] != zeros {
		before = []string{low[:1] + digitRangeRegexp(low[1:], nines)}
		first++
	}
	if high[1:] != nines {
		after = []string{high[:1] + digitRangeRegexp(zeros, high[1:])}
		last--
	}
	if first <= last {
		before = append(before, new(Alphabet).classRegexp(SetRange(first, last))+repeat(`\d`, rest, rest, 1))
	}
	return alternation(append(before, after...))
}

// describe returns a noun phrase for the number, such as "a number from 5 to 10".
func (n *Number) describe() string {
	var ranges []string
	for _, r := range n.Ranges {
		switch {
		case r.High == nil:
			ranges = append(ranges, "of at least "+n.Spell(r.Low))
		case r.Low.Cmp(r.High) == 0:
			ranges = append(ranges, "equal to "+n.Spell(r.Low))
		default:
			ranges = append(ranges, "from "+n.Spell(r.Low)+" to "+n.Spell(r.High))
		}
	}
	return "a number " + strings.Join(ranges, " or ")
}
