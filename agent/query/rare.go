package query

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/matcher"
)

// odds guesses how many of the bytes of a program's texts are c. A wrong guess costs only time.
func odds(c byte) float64 {
	const letters = "etsnraiolcdupmfhgbyvwkxjqz" // the commonest first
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

// A choice is some bytes, of which each match has at least one. It is nil if there are none such.
type choice []byte

// maxOdds is how common the bytes of a choice may be, for a search of them to pay.
const maxOdds = 0.012

func (c choice) odds() (p float64) {
	if c == nil || len(c) > len(matcher.Shortcuts{}.Rare) {
		return 1
	}
	for _, b := range c {
		p += odds(b) + 0.002 // each takes a search of its own
	}
	return p
}

func rarer(a, b choice) choice {
	if b.odds() < a.odds() {
		return b
	}
	return a
}

func rareInText(text string) (rare choice) {
	for i := range len(text) {
		rare = rarer(rare, choice{text[i]})
	}
	return rare
}

func rareInPattern(re *syntax.Regexp) (rare choice) {
	either := func(choices ...choice) choice {
		if slices.ContainsFunc(choices, func(c choice) bool { return c == nil }) {
			return nil
		}
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(choices...))))
	}
	var choices []choice
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			choices = choices[:0]
			for pair := range slices.Chunk(runePairs(syntax.Inst{Rune: []rune{r}, Arg: uint32(re.Flags)}), 2) {
				choices = append(choices, rareInText(string(pair[0])))
			}
			if exact(r) {
				rare = rarer(rare, either(choices...))
			}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range re.Sub {
			rare = rarer(rare, rareInPattern(sub))
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			choices = append(choices, rareInPattern(sub))
		}
		rare = either(choices...)
	}
	return rare
}
