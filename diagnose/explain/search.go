package explain

import (
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// A search looks for the condition.
type search struct {
	*lab
	*pattern.Alphabet
	hints
	explorer
	sampler pattern.Sampler
	random  *rand.Rand

	seed      string
	given     string // the input, or if that is too long, the seed again
	condition pattern.Condition
	guard     int // see findGuard
	deciding  []step

	failing, passing []*example // a sample of each
	refuting         []*example // the least passing ones that have narrowed a way
	seeds            []*example // and the least failing ones that have been generalised
}

func newSearch(l *lab, seed string) *search {
	s := &search{lab: l, seed: seed, guard: unguarded, random: rand.New(rand.NewPCG(uint64(l.Seed), 0))}
	if s.given = l.Input.Text; len(s.given) > maxExplored {
		s.given = seed
	}
	s.noted = make(map[any]bool)
	runes := []rune(seed[:min(len(seed), maxExplored)])
	for t := range l.tallies {
		runes = append(runes, []rune(strings.Join(slices.Concat(t.Texts, t.characters()), ""))...)
	}
	slices.Sort(runes)
	s.Alphabet = pattern.NewTextAlphabet(slices.DeleteFunc(runes, func(r rune) bool { return r == 'é' })) // which is filler
	if s.tellsBytesApart() {
		s.Alphabet = &pattern.Alphabet{Binary: true}
	}
	s.sampler = pattern.Sampler{Alphabet: s.Alphabet, Random: s.random}
	s.learn(new(run))
	return s
}

// tellsBytesApart reports whether it matters which bytes of invalid UTF-8 the seed has.
func (s *search) tellsBytesApart() bool {
	if utf8.ValidString(s.seed) || len(s.seed) > maxExplored {
		return false
	}
	var inputs []string
	for _, other := range s.Spellings(pattern.Invalid) {
		parts := s.Split(s.seed)
		for i, part := range parts {
			if !utf8.ValidString(part) {
				parts[i] = other
			}
		}
		inputs = append(inputs, strings.Join(parts, ""))
	}
	return !s.allFail(inputs...)
}
