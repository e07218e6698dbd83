package explain

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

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
		return !s.condition.Matches(s.Symbols(input)) && (s.Binary || !s.condition.Matches(s.Symbols(widthwise(input))))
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
