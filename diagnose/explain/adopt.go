package explain

import (
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

const (
	maxAlternatives = 8  // the most alternatives that a condition may have
	noAlternative   = -1 // an index that names no alternative of the condition
	// toleratedLoss is how many of an alternative's 200 samples may be lost when its extension replaces it.
	toleratedLoss = 2
)

// alternativesExcept returns the condition without the alternative at index, which may be noAlternative.
// It also leaves out the nil entries that [search.narrowCondition] has yet to remove.
func (s *search) alternativesExcept(index int) (others pattern.Condition) {
	for i, alt := range s.condition {
		if i != index && alt != nil {
			others = append(others, alt)
		}
	}
	return others
}

// adopt validates an alternative that was made for a seed, and adds it to the condition if the condition then holds
// for more failing examples. It removes the alternatives that have become redundant, and reports whether the
// condition has changed. The parameter parent is the index of the alternative that alt extends, or noAlternative.
func (s *search) adopt(alt pattern.Sequence, parent int, seed *example) bool {
	alt = s.validate(alt, s.alternativesExcept(parent), seed)
	// An alternative whose validation was cut short is only better than nothing.
	if alt == nil || s.oracle.stopped() && len(s.condition) > 0 {
		return false
	}
	if parent != noAlternative {
		alt = s.regainLostOptions(alt, parent, seed)
	}
	next := append(slices.Clone(s.condition), alt)
	if len(s.condition) > 0 && countMatching(next, s.failing) <= countMatching(s.condition, s.failing) {
		return false
	}
	for i := len(next) - 2; i >= 0; i-- {
		rest := slices.Delete(slices.Clone(next), i, i+1)
		if s.subsumes(rest, next[i], 0) || i == parent && s.subsumes(rest, next[i], toleratedLoss) {
			next = rest
		}
	}
	if len(next) > maxAlternatives {
		return false
	}
	s.condition = next
	return true
}

// regainLostOptions handles an extension whose repairs have removed options, so that it cannot replace its parent.
// It returns the extension with the parent's options added again, if the result is valid and loses nothing.
// In every other case it returns the extension as it is.
func (s *search) regainLostOptions(extension pattern.Sequence, parent int, seed *example) pattern.Sequence {
	if s.subsumes(pattern.Condition{extension}, s.condition[parent], toleratedLoss) {
		return extension
	}
	merged := extension.Clone()
	for i, n := range s.condition[parent].Clone() {
		if n.IsGap() && merged[i].IsGap() {
			merged[i].Options = append(merged[i].Options, n.Options...)
		}
	}
	merged = s.validate(merged, s.alternativesExcept(parent), seed)
	if merged == nil || s.oracle.stopped() || !s.subsumes(pattern.Condition{merged}, extension, 0) {
		return extension
	}
	return merged
}

// subsumes reports whether a condition seems to hold for all that an alternative matches. It must hold for the
// alternative's example, and may miss at most maxMissed of 200 samples.
func (s *search) subsumes(c pattern.Condition, alt pattern.Sequence, maxMissed int) bool {
	if !s.holds(c, alt.Example()) {
		return false
	}
	missed := 0
	for _, input := range s.samples(pattern.Condition{alt}, 200) {
		if !s.holds(c, input) {
			missed++
		}
	}
	return missed <= maxMissed
}
