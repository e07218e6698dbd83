package explain

import (
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// apart returns the ways but one, or with -1 all.
func (s *search) apart(index int) (others pattern.Condition) {
	for i, way := range s.condition {
		if i != index && way != nil {
			others = append(others, way)
		}
	}
	return others
}

// adopt validates a way, and adds it if that covers more. Unless the index is -1, it is meant to replace that one.
func (s *search) adopt(index int, way pattern.Sequence, seed *example) bool {
	if way != nil {
		way = s.validate(way, s.apart(index), seed)
	}
	if way == nil || s.ended() && len(s.condition) > 0 {
		return false
	}
	if index >= 0 && !s.subsumes(pattern.Condition{way}, s.condition[index], tolerance) { // its repairs have cost an option
		if both := s.validate(withOptions(way, s.condition[index]), s.apart(index), seed); both != nil && !s.ended() && s.subsumes(pattern.Condition{both}, way, 0) {
			way = both
		}
	}
	next := append(slices.Clone(s.condition), way)
	if len(s.condition) > 0 && count(next, s.failing) <= count(s.condition, s.failing) {
		return false
	}
	for i := len(next) - 2; i >= 0; i-- {
		if rest := slices.Delete(slices.Clone(next), i, i+1); s.subsumes(rest, next[i], 0) || i == index && s.subsumes(rest, next[i], tolerance) {
			next = rest
		}
	}
	if len(next) > maxWays {
		return false
	}
	s.condition = next
	return true
}

// tolerance is how many samples of a way may be lost when another replaces it.
const tolerance = 2

// subsumes reports whether a condition holds for the witness of a way, and for all but a few of its samples.
func (s *search) subsumes(c pattern.Condition, way pattern.Sequence, few int) bool {
	holds := func(input string) bool { return c.Matches(s.Symbols(input)) }
	return holds(way.Example()) && len(slices.DeleteFunc(s.samples(pattern.Condition{way}, 200), holds)) <= few
}

// withOptions returns a copy of a way whose outer gaps also have the options of those of the way that it has come from.
func withOptions(way, old pattern.Sequence) pattern.Sequence {
	way = way.Clone()
	for i, n := range old.Clone() {
		if n.IsGap() && way[i].IsGap() {
			way[i].Options = append(way[i].Options, n.Options...)
		}
	}
	return way
}
