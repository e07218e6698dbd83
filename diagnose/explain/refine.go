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

// An example is an input that has been run.
type example struct {
	input   string
	read    []pattern.Symbol
	natural bool // it is no sample of a condition
	spent   bool // it has had its chance to extend the condition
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
	s.Alphabet = pattern.Text(slices.DeleteFunc(runes, func(r rune) bool { return r == 'é' })) // which is filler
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

func (s *search) example(input string, natural bool) *example {
	return &example{input: input, read: s.Read(input), natural: natural}
}

func (s *search) samples(c pattern.Condition, n int) (inputs []string) {
	s.sampler.Longest = max(1, min(s.longest(), s.guard-len(s.seed)))
	for i := 0; i < n && len(c) > 0; i++ {
		inputs = append(inputs, s.sampler.Sample(c[i%len(c)]))
	}
	return s.fitting(inputs)
}

// examine runs inputs, and keeps them as examples.
func (s *search) examine(inputs []string, natural bool) {
	const room = 2000
	inputs = s.fitting(slices.Compact(slices.Sorted(slices.Values(inputs))))
	s.random.Shuffle(len(inputs), func(i, j int) { inputs[i], inputs[j] = inputs[j], inputs[i] })
	for i, fails := range s.whichFail(inputs) {
		kept := &s.passing
		if fails {
			kept = &s.failing
		}
		if s.isKnown(inputs[i]) {
			*kept = append((*kept)[max(0, len(*kept)+1-room):], s.example(inputs[i], natural))
		}
	}
}

// forget drops an example that has seemed to pass.
func (s *search) forget(e *example) {
	is := func(other *example) bool { return other == e }
	s.passing, s.refuting = slices.DeleteFunc(s.passing, is), slices.DeleteFunc(s.refuting, is)
}

// matching returns the latest examples that a condition holds for, up to a limit.
func matching(c pattern.Condition, examples []*example, limit int) (found []*example) {
	for _, e := range slices.Backward(examples) {
		if len(found) < limit && c.Matches(e.read) {
			found = append(found, e)
		}
	}
	return found
}

func count(c pattern.Condition, examples []*example) int {
	return len(matching(c, examples, len(examples)))
}

// refine makes the condition, and improves it until nothing has changed for a while.
func (s *search) refine() {
	const patience = 20 // batches
	s.seeds = append(s.seeds, s.example(s.seed, true))
	s.study(s.seed)
	s.learnNearby()
	s.study(s.given)
	s.guard = s.findGuard()
	way := s.generalise(s.seed)
	if way == nil {
		return
	}
	s.adopt(-1, way, s.seeds[0])
	s.examine([]string{s.given}, true)
	s.cover(s.example(s.given, true))
	for quiet := 0; quiet < patience && !s.ended(); quiet++ {
		turns := len(s.tallies)
		s.examine(s.explore(s.batch()), true)
		s.examine(s.samples(s.condition, s.batch()/5), false)
		if len(s.condition) > 0 && quiet%4 == 3 { // there may be new words
			s.examine(s.challenges(pick(s, s.condition)), false)
		}
		narrowed := s.revalidate()
		if extended := s.cover(s.uncoveredExample()); narrowed || extended || len(s.tallies) > turns {
			quiet = 0
		} else if len(s.proposals) > 0 {
			quiet = min(quiet, patience-2)
		}
	}
}

// revalidate narrows the ways that match an input which has since been seen to pass.
func (s *search) revalidate() (changed bool) {
	for i, way := range s.condition {
		if narrowed := s.narrow(way, s.apart(i)); narrowed != nil {
			s.condition[i], changed = s.validate(narrowed, s.apart(i), nil), true
		}
	}
	s.condition = slices.DeleteFunc(s.condition, func(way pattern.Sequence) bool { return way == nil })
	return changed
}

// uncoveredExample returns a short one that fails and does not match, or nil. The commoner its kind, the likelier.
func (s *search) uncoveredExample() (chosen *example) {
	var open []*example
	for _, e := range s.failing {
		if !e.spent && !s.condition.Matches(e.read) {
			open = append(open, e)
		}
	}
	for range min(3, len(open)) {
		if e := open[s.random.IntN(len(open))]; chosen == nil || len(e.input) < len(chosen.input) {
			chosen = e
		}
	}
	return chosen
}

const (
	maxWays     = 8
	maxAttempts = 4 // to extend those, before a seed gets a way of its own
)

// cover tries to make the condition hold for an input that fails, and reports whether it has changed.
func (s *search) cover(e *example) bool {
	if e == nil {
		return false
	}
	e.spent = true
	// A length in bytes is no other way to fail, though a regular expression counts runes.
	uncovered := func(input string) bool {
		return !s.condition.Matches(s.Read(input)) && (s.Binary || !s.condition.Matches(s.Read(widthwise(input))))
	}
	if !uncovered(e.input) || !s.confirms(e.input, true) {
		return false
	}
	_, seed := s.shrink(e.input, uncovered)
	if slices.ContainsFunc(s.seeds, func(e *example) bool { return e.input == seed }) || s.ended() {
		return false
	}
	least, attempts := s.example(seed, true), 0
	s.seeds, s.failing = append(s.seeds, least), append(s.failing, least)
	s.study(seed)
	for i := len(s.condition) - 1; i >= 0 && attempts < maxAttempts; i-- {
		for extended := range s.extensions(s.condition[i], least) {
			if s.adopt(i, extended, least) {
				return true
			} else if attempts++; attempts == maxAttempts {
				break
			}
		}
	}
	return len(s.condition) < maxWays && s.adopt(-1, s.generalise(seed), least)
}

// widthwise has a character of ASCII for each byte of each rune beyond it.
func widthwise(input string) string {
	parts := characters(input)
	for i, part := range parts {
		if len(part) > 1 {
			parts[i] = strings.Repeat(fillers[0], len(part))
		}
	}
	return strings.Join(parts, "")
}
