package explain

import (
	"slices"
	"strconv"
	"strings"
)

// mutants returns random changes of the inputs that the exploration has found, half of them of failing ones.
func (s *search) mutants(n int) (inputs []string) {
	failing := []string{s.seed, s.given}
	for _, e := range s.failing {
		if e.natural && len(e.input) <= 2*len(s.seed)+200 {
			failing = append(failing, e.input)
		}
	}
	for range n {
		parents := [][]string{failing[:2], failing, slices.Concat(failing[:1], s.corpus), slices.Concat(failing[:1], s.corpus)}[s.random.IntN(4)]
		input := pick(s, parents)
		for range 1 + s.random.IntN(3) {
			input = s.mutate(input, pick(s, parents))
		}
		inputs = append(inputs, input[:min(len(input), 2*maxExplored)])
	}
	return inputs
}

func pick[T any](s *search, choices []T) T { return choices[s.random.IntN(len(choices))] }

// offset returns the start of a character, or quite often the start or the end of the input.
func (s *search) offset(input string) int {
	at := min(max(s.random.IntN(len(input)*3/2+3)-len(input)/4-1, 0), len(input))
	for n := 0; !s.Binary && n < 3 && 0 < at && at < len(input) && input[at]&0xc0 == 0x80; n++ {
		at--
	}
	return at
}

// stretch returns a part of an input, which is mostly short.
func (s *search) stretch(input string) (from, to int) {
	from = s.offset(input)
	if s.random.IntN(3) == 0 {
		return from, from + s.offset(input[from:])
	}
	return from, from + s.offset(input[from:min(len(input), from+3)])
}

func (s *search) mutate(input, other string) string {
	from, to := s.stretch(input)
	before, part, after := input[:from], input[from:to], input[to:]
	switch s.random.IntN(12) {
	case 0:
		return before + after
	case 1, 2:
		return before + s.word() + after
	case 3, 4, 5:
		return before + s.word() + part + after
	case 6:
		return before + s.word() + s.word() + part + after
	case 7:
		return before + strings.Repeat(part[:min(len(part), 20)], s.length()) + part + after
	case 8:
		return pick(s, []string{part + before + after, before + after + part, part + after + before})
	case 9:
		from, to = s.stretch(other)
		return before + other[from:to] + pick(s, []string{"", part}) + after
	case 10:
		return pick(s, []string{input + s.word() + other, other + s.word() + input})
	}
	if runs := digitRun().FindAllStringIndex(input, 20); runs != nil {
		run := pick(s, runs)
		before, after = input[:run[0]], input[run[1]:]
	}
	return before + s.number() + after
}

// word returns something to put into an input.
func (s *search) word() string {
	switch kind := s.random.IntN(10); {
	case kind < 3 && len(s.tokens) > 0:
		return pick(s, s.tokens)
	case kind < 5:
		return pick(s, []string{"a", "key", "Zq", "7", " ", "\n"})
	case kind < 6:
		return strings.Repeat(s.sampler.Character(s.symbols()), s.length())
	}
	return s.sampler.Character(s.symbols())
}

func (s *search) length() int {
	if n := pick(s, append([]int64{0}, s.numbers...)); 0 < n && n < 5000 && s.random.IntN(2) == 0 {
		return int(n) + s.random.IntN(3) - 1
	}
	return 1 + s.random.IntN(pick(s, []int{3, 10, 70}))
}

func (s *search) number() string {
	n := s.random.Int64N(pick(s, []int64{10, 100, 1000, 1e5, 1e10}))
	if len(s.numbers) > 0 && s.random.IntN(2) == 0 {
		n = pick(s, s.numbers) + s.random.Int64N(3) - 1
	}
	return strconv.FormatInt(n*pick(s, []int64{1, 1, 1, -1}), 10)
}
