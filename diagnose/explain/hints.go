package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// hints holds the values with which the program has been seen to compare something. Like the dictionary of a
// fuzzer, they suggest inputs that chance would not find.
type hints struct {
	tokens  []string
	numbers []int64

	hasToken  map[string]bool
	hasNumber map[int64]bool
}

const (
	maxHints        = 1000 // addToken and addNumber each keep at most this many values
	maxLengthNumber = 5000 // a number below this may be a length that the program checks
)

func newHints() *hints {
	return &hints{hasToken: make(map[string]bool), hasNumber: make(map[int64]bool)}
}

func (h *hints) addToken(token string) {
	if token != "" && !h.hasToken[token] && len(h.tokens) < maxHints {
		h.tokens = append(h.tokens, token)
		h.hasToken[token] = true
	}
}

func (h *hints) addNumber(n int64) {
	if !h.hasNumber[n] && len(h.numbers) < maxHints {
		h.numbers = append(h.numbers, n)
		h.hasNumber[n] = true
	}
}

// prependNumber adds a new number at the front, where it is used even by code that takes only the first numbers.
func (h *hints) prependNumber(n int64) {
	if !h.hasNumber[n] {
		h.numbers = slices.Insert(h.numbers, 0, n)
		h.hasNumber[n] = true
	}
}

// longRun returns a number of characters that exceeds every length which the program is likely to check.
// A node that can repeat this often is taken to have no upper limit.
func (h *hints) longRun() int {
	length := 300
	for _, n := range h.numbers {
		if n < maxLengthNumber {
			length = max(length, int(n)+16)
		}
	}
	return length
}

// comparedValues returns the values that the branch compares something with: the constants that its outcome
// depends on, and the second operands in its samples.
func (seen observation) comparedValues() (texts []string, numbers []int64) {
	texts = slices.Clone(seen.branch.Texts)
	numbers = slices.Clone(seen.branch.Numbers)
	if seen.isSwitchTag() {
		return texts, numbers
	}
	for _, sample := range seen.samples {
		switch {
		case seen.hasNumberOperands() && !slices.Contains(numbers, sample.Numbers[1]):
			numbers = append(numbers, sample.Numbers[1])
		case seen.hasTextOperands() && !slices.Contains(texts, textOperand(sample, 1)):
			texts = append(texts, textOperand(sample, 1))
		}
	}
	return texts, numbers
}

// characterConstants returns, as characters, the numeric constants of a branch that may be character codes.
// A code beyond ASCII counts only if the character stands in the source of the branch.
func characterConstants(branch *site.Branch) (characters []string) {
	for _, n := range branch.Numbers {
		if n >= '\t' && (n < utf8.RuneSelf || n <= utf8.MaxRune && strings.ContainsRune(branch.Expr, rune(n))) {
			characters = append(characters, string(rune(n)))
		}
	}
	return characters
}

// learnHints adds the values that the branches of a detailed run have compared something with.
func (s *search) learnHints(result *runResult) {
	for _, seen := range result.coverage.observations {
		texts, numbers := seen.comparedValues()
		for _, text := range texts {
			if !s.satisfiesQuery(text) {
				s.hints.addToken(text)
			}
		}
		for _, n := range numbers {
			s.hints.addNumber(n)
		}
		for _, character := range characterConstants(seen.branch) {
			s.hints.addToken(character)
		}
	}
	s.updateSampler()
}

// updateSampler makes the sampler use the current hints.
func (s *search) updateSampler() {
	s.sampler.Tokens = s.hints.tokens
	s.sampler.Classes = s.characterClasses("")
}

// learnNearbyConstants adds as tokens the string constants that stand nearest in the source to the failure, and
// to the branches that have been evaluated. A constant can matter although no branch depends on it, as in
// s[:strings.Index(s, "</b>")].
func (s *search) learnNearbyConstants() {
	const (
		maxConstants = 40
		maxLength    = 24 // in bytes
		maxDistance  = 30 // in lines; a constant on the same line has the distance 1
	)
	failure := s.oracle.failure
	linesByFile := map[string][]int{failure.File: {failure.Line}}
	for outcome := range s.oracle.outcomes {
		branch := outcome.branch
		linesByFile[branch.File] = append(linesByFile[branch.File], branch.Line)
	}
	distances := make(map[string]int)
	for _, candidate := range s.oracle.program.binary.Table.All() {
		if !candidate.Constant || len(candidate.Value) > maxLength || s.satisfiesQuery(candidate.Value) {
			continue
		}
		for _, line := range linesByFile[candidate.File] {
			distance := 1 + max(line-candidate.Line, candidate.Line-line)
			if distance <= cmp.Or(distances[candidate.Value], maxDistance) {
				distances[candidate.Value] = distance
			}
		}
	}
	nearestFirst := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(distances[a]-distances[b], cmp.Compare(a, b))
	})
	for _, constant := range firstN(nearestFirst, maxConstants) {
		s.hints.addToken(constant)
	}
}

// satisfiesQuery reports whether a text satisfies [Config.Match]. Such a text is useless as a token, because an
// input that contains it has a match merely by being read.
func (s *search) satisfiesQuery(text string) bool {
	query := s.oracle.config.Match
	return query != nil && query.Match(text)
}
