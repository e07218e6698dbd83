package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// hints are what the program has been seen to compare something with.
type hints struct {
	tokens  []string
	numbers []int64
	noted   map[any]bool
}

const maxHints = 1000

func (h *hints) addToken(text string) {
	if text != "" && !h.noted[text] && len(h.tokens) < maxHints {
		h.tokens, h.noted[text] = append(h.tokens, text), true
	}
}

func (h *hints) addNumber(n int64) {
	if !h.noted[n] && len(h.numbers) < maxHints {
		h.numbers, h.noted[n] = append(h.numbers, n), true
	}
}

// wanted returns what the operands of a step could be compared with: its constants, and an operand that stays the same.
func (s step) wanted() (texts []string, numbers []int64) {
	texts, numbers = slices.Clone(s.Texts), slices.Clone(s.Numbers)
	for _, sample := range s.samples {
		if s.isTag() {
			break
		} else if s.hasNumbers() && !slices.Contains(numbers, sample.Numbers[1]) {
			numbers = append(numbers, sample.Numbers[1])
		} else if s.hasTexts() && !slices.Contains(texts, operand(sample, 1)) {
			texts = append(texts, operand(sample, 1))
		}
	}
	return texts, numbers
}

// characters returns the constants of a turn that are likely to be some.
func (t turn) characters() (found []string) {
	for _, n := range t.Numbers {
		if n >= '\t' && (n < utf8.RuneSelf || n <= utf8.MaxRune && strings.ContainsRune(t.Expr, rune(n))) {
			found = append(found, string(rune(n)))
		}
	}
	return found
}

// learn takes the hints of a detailed run.
func (s *search) learn(r *run) {
	for _, step := range r.path.steps {
		texts, numbers := step.wanted()
		for _, text := range texts {
			if !s.isSought(text) {
				s.addToken(text)
			}
		}
		for _, n := range numbers {
			s.addNumber(n)
		}
		for _, character := range step.characters() {
			s.addToken(character)
		}
	}
	s.sampler.Tokens, s.sampler.Classes = s.tokens, s.classes("")
}

// learnNearby takes the constants that stand nearest to the failure and to the branches
// that have been evaluated. They can matter with no branch behind them, as in s[:strings.Index(s, "</b>")].
func (s *search) learnNearby() {
	const most, longest, farthest = 40, 24, 30
	lines := map[string][]int{s.failure.File: {s.failure.Line}}
	for t := range s.tallies {
		lines[t.File] = append(lines[t.File], t.Line)
	}
	distances := make(map[string]int)
	for _, c := range s.binary.Table.All() {
		if !c.Constant || len(c.Value) > longest || s.isSought(c.Value) {
			continue
		}
		for _, line := range lines[c.File] {
			if distance := 1 + max(line-c.Line, c.Line-line); distance <= cmp.Or(distances[c.Value], farthest) {
				distances[c.Value] = distance
			}
		}
	}
	texts := slices.SortedFunc(maps.Keys(distances), func(a, b string) int { return cmp.Or(distances[a]-distances[b], cmp.Compare(a, b)) })
	for _, text := range texts[:min(len(texts), most)] {
		s.addToken(text)
	}
}

// isSought reports whether a text would be a match just by being in the input.
func (s *search) isSought(text string) bool { return s.Match != nil && s.Match.Match(text) }

// longest returns the length of a run of characters that passes all likely bounds.
func (h *hints) longest() int {
	longest := 300
	for _, n := range h.numbers {
		if n < 5000 {
			longest = max(longest, int(n)+16)
		}
	}
	return longest
}

// classes divides the symbols so that the program is likely to treat those of each class alike. Each of own has its own.
func (s *search) classes(own string) []pattern.Set {
	all := s.symbols()
	classes := []pattern.Set{all}
	split := func(by pattern.Set) {
		for i, class := range classes {
			if inside := class.Intersect(by); inside != class && inside != (pattern.Set{}) {
				classes[i], classes = inside, append(classes, class.Difference(by))
			}
		}
	}
	for _, span := range []string{"09", "af", "az", "AF", "AZ", "\v\f", " ~", "\x00\x7f"} {
		split(pattern.SetRange(span[0], span[1]))
	}
	singles := s.Symbols("\x00\t\n\r \xff" + own)
	if !s.isSlow() {
		singles = append(singles, pattern.SetRange('!', '~').Difference(pattern.Digits.Union(pattern.Lower).Union(pattern.Upper)).Members()...)
	}
	for _, text := range s.tokens {
		if symbols := s.Symbols(text); len(symbols) == 1 {
			singles = append(singles, symbols[0])
		}
	}
	if s.Binary {
		for _, n := range s.numbers {
			if n >= 0 && n < 256 {
				singles = append(singles, pattern.Symbol(n))
			}
		}
	} else {
		singles = append(singles, all.Difference(pattern.SetRange(0, pattern.Invalid)).Members()...)
	}
	for _, single := range singles {
		split(pattern.SetOf(single))
	}
	return classes
}

// symbols returns those that an input can have.
func (s *search) symbols() pattern.Set {
	if s.Input.Channel == Argument {
		return s.All().Difference(pattern.SetOf(0))
	}
	return s.All()
}

// admitted returns the symbols among some for which a test says yes. It asks about the ends of each class, and halves one whose ends differ.
func (s *search) admitted(among pattern.Set, own string, test func(characters []string) []bool) (set pattern.Set) {
	var open [][]pattern.Symbol
	for _, class := range s.classes(own) {
		if members := class.Intersect(among).Members(); members != nil {
			open = append(open, members)
		}
	}
	for len(open) > 0 {
		var ends []string
		for _, members := range open {
			last := s.Spellings(members[len(members)-1])
			ends = append(ends, s.Spell(members[0]), last[len(last)-1])
		}
		var halves [][]pattern.Symbol
		verdicts := test(ends)
		for i, members := range open {
			if verdicts[2*i] && verdicts[2*i+1] {
				set = set.Union(pattern.SetOf(members...))
			} else if verdicts[2*i] != verdicts[2*i+1] && len(members) > 1 {
				halves = append(halves, members[:len(members)/2], members[len(members)/2:])
			}
		}
		open = halves
	}
	if set.Len() > s.symbols().Len()/2 { // what cannot be in an input is not worth a mention
		set = set.Union(s.All().Difference(s.symbols()))
	}
	return set
}
