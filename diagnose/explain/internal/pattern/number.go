package pattern

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
)

// A Number matches decimal digits by their value. It is not changed once it is in a node.
type Number struct {
	Ranges []Range
	Width  int  // if set, there are just so many digits
	Zeros  bool // otherwise, whether zeros may come first
}

// A Range includes its ends. High is nil if it has none.
type Range struct{ Low, High *big.Int }

// Spell returns the shortest way to write a value.
func (n *Number) Spell(value *big.Int) string { return fmt.Sprintf("%0*d", n.Width, value) }

// ends relies on each further digit making a value larger, so that a range has its ends in a row.
func (n *Number) ends(input []Symbol, starts places) places {
	var found rows
	for _, r := range n.Ranges {
		low, high := strings.TrimPrefix(r.Low.String(), "0"), strings.TrimPrefix(r.High.String(), "0")
		first, reach := 0, 0 // where the zeros end, and the digits
		for _, start := range starts {
			first, reach = Of('0').reach(input, max(first, start)), Digits.reach(input, max(reach, start))
			from, to := start+max(1, n.Width), reach
			if n.Width > 0 || !n.Zeros && first > start {
				to = min(to, from)
			}
			if end := first + len(low); low != "" {
				if end <= reach && string(input[first:end]) < low {
					end++
				}
				from = max(from, end)
			}
			if end := first + len(high); r.High != nil {
				if end <= reach && string(input[first:end]) > high {
					end--
				}
				to = min(to, end)
			}
			found = append(found, [2]int{from, to})
		}
	}
	return found.places()
}

// sample favours small values and the ends of ranges.
func (n *Number) sample(random *rand.Rand) string {
	r := n.Ranges[random.IntN(len(n.Ranges))]
	offset := new(big.Int).SetUint64(random.Uint64() >> random.IntN(65))
	if r.High != nil {
		size := new(big.Int).Sub(r.High, r.Low)
		if offset.Mod(offset, new(big.Int).Add(size, big.NewInt(1))); random.IntN(4) == 0 {
			offset.Sub(size, offset)
		}
	}
	text := n.Spell(offset.Add(offset, r.Low))
	if n.Zeros && random.IntN(4) == 0 {
		return strings.Repeat("0", 1+random.IntN(3)) + text
	}
	return text
}

func (n *Number) regexp() string {
	var options []string
	for _, r := range n.Ranges {
		low, high := n.Spell(r.Low), strings.Repeat("9", len(n.Spell(r.Low)))
		if r.High != nil {
			high = n.Spell(r.High)
		}
		if len(low) < len(high) {
			options = append(options, between(low, strings.Repeat("9", len(low))))
			if len(high)-len(low) > 1 {
				options = append(options, "[1-9]"+repeat(`\d`, len(low), len(high)-2, 1))
			}
			low = "1" + strings.Repeat("0", len(high)-1)
		}
		if options = append(options, between(low, high)); r.High == nil {
			options = append(options, "[1-9]"+repeat(`\d`, len(low), Many, 1))
		}
	}
	if n.Zeros {
		return "0*" + either(options)
	}
	return either(options)
}

// between matches the digits from low to high, which are as long as each other.
func between(low, high string) string {
	if low == high {
		return low
	} else if low[0] == high[0] {
		return low[:1] + between(low[1:], high[1:])
	}
	rest := len(low) - 1
	zeros, nines := strings.Repeat("0", rest), strings.Repeat("9", rest)
	var before, after []string
	first, last := low[0], high[0]
	if low[1:] != zeros {
		before, first = []string{low[:1] + between(low[1:], nines)}, first+1
	}
	if high[1:] != nines {
		after, last = []string{high[:1] + between(zeros, high[1:])}, last-1
	}
	if first <= last {
		before = append(before, new(Alphabet).class(Span(first, last))+repeat(`\d`, rest, rest, 1))
	}
	return either(append(before, after...))
}

func (n *Number) words() string {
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
