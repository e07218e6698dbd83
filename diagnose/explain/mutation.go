package explain

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// mutations returns n random changes of earlier inputs. Each change starts, with equal probability, from a
// failing input or from an input in the corpus. No change is derived from the condition, so the changes can
// measure its recall.
func (s *search) mutations(n int) (inputs []string) {
	given := []string{s.firstSeed, s.original}
	failing := slices.Clone(given)
	for _, e := range s.failing {
		if e.source == independent && len(e.input) <= 2*len(s.firstSeed)+200 {
			failing = append(failing, e.input)
		}
	}
	corpus := append([]string{s.firstSeed}, s.corpus...)
	for range n {
		parents := pick(s.random, [][]string{given, failing, corpus, corpus})
		input := pick(s.random, parents)
		for range 1 + s.random.IntN(3) {
			input = s.mutate(input, pick(s.random, parents))
		}
		inputs = append(inputs, input[:min(len(input), 2*maxWorkingSize)])
	}
	return inputs
}

var digitRun = lazy.Regexp(`\d+`)

// mutate makes one random change to an input. Some changes take text from another input, the donor.
func (s *search) mutate(input, donor string) string {
	from, to := s.randomRange(input)
	before, part, after := input[:from], input[from:to], input[to:]
	switch s.random.IntN(12) {
	case 0: // delete the part
		return before + after
	case 1, 2: // replace the part
		return before + s.randomText() + after
	case 3, 4, 5: // insert a text
		return before + s.randomText() + part + after
	case 6: // insert two texts
		return before + s.randomText() + s.randomText() + part + after
	case 7: // repeat the start of the part
		return before + strings.Repeat(part[:min(len(part), 20)], s.randomCount()) + part + after
	case 8: // move the part
		return pick(s.random, []string{part + before + after, before + after + part, part + after + before})
	case 9: // splice in a part of the donor
		from, to := s.randomRange(donor)
		return before + donor[from:to] + pick(s.random, []string{"", part}) + after
	case 10: // join the input and the donor
		return pick(s.random, []string{input + s.randomText() + donor, donor + s.randomText() + input})
	default: // replace a number, or the part if there is no number
		if numbers := digitRun().FindAllStringIndex(input, 20); numbers != nil {
			bounds := pick(s.random, numbers)
			before, after = input[:bounds[0]], input[bounds[1]:]
		}
		return before + s.randomNumber() + after
	}
}

// randomOffset returns an offset in an input, at which a character starts or the input ends.
// It favours the two ends of the input.
func (s *search) randomOffset(input string) int {
	// The range reaches beyond both ends of the input, and an offset out there moves to the nearer end.
	at := s.random.IntN(len(input)*3/2+3) - len(input)/4 - 1
	at = min(max(at, 0), len(input))
	if s.alphabet.Binary {
		return at
	}
	for moved := 0; moved < utf8.UTFMax-1 && 0 < at && at < len(input) && !utf8.RuneStart(input[at]); moved++ {
		at--
	}
	return at
}

// randomRange returns the offsets of a part of an input. Most parts have at most three bytes.
func (s *search) randomRange(input string) (from, to int) {
	from = s.randomOffset(input)
	if s.random.IntN(3) == 0 {
		return from, from + s.randomOffset(input[from:])
	}
	return from, from + s.randomOffset(input[from:min(len(input), from+3)])
}

// randomText returns a text to put into an input: a token, an ordinary word, a repeated character, or one character.
func (s *search) randomText() string {
	kind := s.random.IntN(10)
	switch {
	case kind < 3 && len(s.hints.tokens) > 0:
		return pick(s.random, s.hints.tokens)
	case kind < 5:
		return pick(s.random, []string{"a", "key", "Zq", "7", " ", "\n"})
	case kind < 6:
		return strings.Repeat(s.sampler.Character(s.inputSymbols()), s.randomCount())
	}
	return s.sampler.Character(s.inputSymbols())
}

// randomCount returns how often to repeat something: a small number, or a number that is near a hint.
func (s *search) randomCount() int {
	hint := pick(s.random, append([]int64{0}, s.hints.numbers...))
	if 0 < hint && hint < maxLengthNumber && s.random.IntN(2) == 0 {
		return int(hint) + s.random.IntN(3) - 1
	}
	return 1 + s.random.IntN(pick(s.random, []int{3, 10, 70}))
}

// randomNumber returns a decimal number, which is often near a hint, and sometimes negated.
func (s *search) randomNumber() string {
	n := s.random.Int64N(pick(s.random, []int64{10, 100, 1000, 1e5, 1e10}))
	if len(s.hints.numbers) > 0 && s.random.IntN(2) == 0 {
		n = pick(s.random, s.hints.numbers) + s.random.Int64N(3) - 1
	}
	sign := pick(s.random, []int64{1, 1, 1, -1})
	return strconv.FormatInt(sign*n, 10)
}
