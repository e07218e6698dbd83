package explain

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// maxWorkingSize is the length in bytes of the longest input that the search takes apart, varies or generalises.
// A longer input is only run and shrunk.
const maxWorkingSize = 1 << 17

// A search looks for a condition that the failing inputs meet, and the passing inputs do not.
// Its methods are spread over the files that the package comment lists.
type search struct {
	oracle   *oracle
	alphabet *pattern.Alphabet
	sampler  pattern.Sampler
	random   *rand.Rand
	hints    *hints

	firstSeed string // the seed that the user's input was shrunk to
	original  string // the user's input, or firstSeed if that input is longer than maxWorkingSize

	// The answer so far.
	condition   pattern.Condition
	lengthLimit int // no input with more bytes seems to fail; see lengthlimit.go

	// The inputs against which changes of the condition are judged. See examples.go.
	failing, passing []*example // the latest inputs of each kind
	seeds            []*example // all seeds, including firstSeed
	counterexamples  []*example // the shrunk counterexamples that have narrowed an alternative

	// The state of the exploration. See explore.go.
	corpus    []string // the inputs that have been studied
	proposals []string // inputs that may take a branch the other way, and have not been tried; the newest is last
}

// newSearch returns a search that starts from the seed of the user's input. It may run the program.
func newSearch(o *oracle, seed string) *search {
	s := &search{
		oracle:      o,
		random:      rand.New(rand.NewPCG(uint64(o.config.Seed), 0)),
		hints:       newHints(),
		firstSeed:   seed,
		original:    o.config.Input.Text,
		lengthLimit: noLengthLimit,
	}
	if len(s.original) > maxWorkingSize {
		s.original = seed
	}
	s.alphabet = s.textAlphabet()
	if s.invalidBytesMatter() {
		s.alphabet = &pattern.Alphabet{Binary: true}
	}
	s.sampler = pattern.Sampler{Alphabet: s.alphabet, Random: s.random}
	s.updateSampler()
	return s
}

// textAlphabet returns an alphabet for UTF-8 that has a symbol for each rune which is likely to matter:
// the runes of the seed, and the runes in the constants of the branches that have been evaluated.
func (s *search) textAlphabet() *pattern.Alphabet {
	runes := []rune(s.firstSeed[:min(len(s.firstSeed), maxWorkingSize)])
	for outcome := range s.oracle.outcomes {
		constants := slices.Concat(outcome.branch.Texts, characterConstants(outcome.branch))
		runes = append(runes, []rune(strings.Join(constants, ""))...)
	}
	slices.Sort(runes)
	// The shrinker uses "é" as a filler, so there it stands for any rune beyond ASCII.
	return pattern.NewTextAlphabet(slices.DeleteFunc(runes, func(r rune) bool { return r == 'é' }))
}

// invalidBytesMatter reports whether the seed passes once its bytes of invalid UTF-8 are replaced with others.
// An alphabet for text has only one symbol for all such bytes, so it cannot describe that failure.
func (s *search) invalidBytesMatter() bool {
	if utf8.ValidString(s.firstSeed) || len(s.firstSeed) > maxWorkingSize {
		return false
	}
	var inputs []string
	for _, replacement := range s.alphabet.Spellings(pattern.Invalid) {
		characters := s.alphabet.Split(s.firstSeed)
		for i, character := range characters {
			if !utf8.ValidString(character) {
				characters[i] = replacement
			}
		}
		inputs = append(inputs, strings.Join(characters, ""))
	}
	return !s.oracle.allFail(inputs...)
}

// findCondition sets s.condition. It generalises the first seed, and then improves the result.
// The condition stays empty if the seed is too complex, or if the oracle stops too soon.
func (s *search) findCondition() {
	seed := s.newExample(s.firstSeed, independent)
	s.seeds = append(s.seeds, seed)
	s.study(s.firstSeed)
	s.learnNearbyConstants()
	s.study(s.original)
	s.lengthLimit = s.findLengthLimit()
	alt := s.generalise(s.firstSeed)
	if alt == nil {
		return
	}
	s.adopt(alt, noAlternative, seed)
	s.collectExamples([]string{s.original}, independent)
	s.cover(s.newExample(s.original, independent))
	s.refine()
}

// refine tries batches of new inputs, and corrects the condition wherever it is wrong about one of them.
// It ends when neither the condition nor the coverage has changed for a while.
func (s *search) refine() {
	const patience = 20 // how many batches in a row must change nothing
	for unchanged := 0; unchanged < patience && !s.oracle.stopped(); unchanged++ {
		knownOutcomes := len(s.oracle.outcomes)
		s.collectExamples(s.explore(s.oracle.batchSize()), independent)
		s.collectExamples(s.samples(s.condition, s.oracle.batchSize()/5), sampled)
		if len(s.condition) > 0 && unchanged%4 == 3 { // the exploration may have found new tokens
			s.collectExamples(s.tokenSamples(pick(s.random, s.condition)), sampled)
		}
		narrowed := s.narrowCondition()
		extended := false
		if e := s.pickUncoveredExample(); e != nil {
			extended = s.cover(e)
		}
		if narrowed || extended || len(s.oracle.outcomes) > knownOutcomes {
			unchanged = 0
		} else if len(s.proposals) > 0 {
			unchanged = min(unchanged, patience-2) // go on until all proposals have been tried
		}
	}
}

// holds reports whether a condition holds for an input.
func (s *search) holds(c pattern.Condition, input string) bool {
	return c.Matches(s.alphabet.Symbols(input))
}

// matches reports whether an alternative matches an input.
func (s *search) matches(alt pattern.Sequence, input string) bool {
	return alt.Matches(s.alphabet.Symbols(input))
}

// symbolsOf returns the set of the symbols in a text.
func (s *search) symbolsOf(text string) pattern.Set {
	return pattern.SetOf(s.alphabet.Symbols(text)...)
}

// shuffle puts inputs into a random order.
func (s *search) shuffle(inputs []string) {
	s.random.Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
}

// pick returns a random element of choices, which must not be empty.
func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// firstN returns the first n elements of a slice, or all of them if there are fewer.
func firstN[T any](elements []T, n int) []T { return elements[:min(len(elements), n)] }

// lastByte returns the last byte of a text as a string, or "" for an empty text.
func lastByte(text string) string { return text[max(0, len(text)-1):] }
