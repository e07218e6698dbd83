package explain

import (
	"fmt"
	"math"
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// What a condition has to reach to be shown at all, and to count as the explanation.
const (
	leastPrecision = 0.95
	leastRecall    = 0.3
	goodRecall     = 0.8
)

// conclude fills in the report.
func (s *search) conclude(report *Report) {
	s.prune()
	s.tighten()
	s.findDeciding(report)
	simple := s.Simplify(s.condition)
	sound := len(simple) > 0 && s.score(simple, report)
	report.Branches = s.branches()

	switch poor := report.Precision < leastPrecision || report.Recall < leastRecall; {
	case len(simple) == 0 && report.Complete:
		report.Verdict, report.Message = Unclear, "no simple condition fits: too much of the input matters"
		return
	case !sound:
		report.Verdict, report.Complete = Unclear, false
		report.Message = "no simple condition has been found and tested in the time; a larger --budget may find one"
		return
	case poor:
		report.Verdict = Unclear
		report.Message = fmt.Sprintf("no simple condition fits: the best one has a precision of %.0f%% and a recall of %.0f%%", 100*report.Precision, 100*report.Recall)
		if !report.Complete {
			report.Message += "; a larger --budget may find a better one"
		}
		return
	case report.Recall < goodRecall:
		report.Verdict, report.Message = Partial, "this is only a part of the answer: many inputs fail that it does not describe"
	default:
		report.Verdict = Explained
	}
	var bounded pattern.Condition
	for _, way := range simple {
		words := s.Describe(way)
		if s.guard != unguarded {
			words += fmt.Sprintf(", and has at most %d bytes", s.guard)
			way, report.MaxLength = s.Bounded(way, s.guard), s.guard
		}
		report.Words, bounded = append(report.Words, words), append(bounded, way)
	}
	report.Pattern, report.Binary = s.Regexp(bounded), s.Binary
	if !simple.Matches(s.Symbols(s.given)) {
		report.Warnings = append(report.Warnings, "the condition holds for the smallest input, but not for the one that was given")
	}
}

// score runs inputs that have not been run before. Samples of the condition and mutants give
// the precision. The recall comes from the mutants alone, which know nothing of the condition.
// It reports whether there has been time for enough of them.
func (s *search) score(simple pattern.Condition, report *Report) bool {
	const rounds, enough, least = 40, 500, 20
	var right, found int
	for round := 0; round < rounds && min(report.Matching, report.Failing) < enough && !s.ended(); round++ {
		mutants := s.fresh(s.mutants(s.batch() * 2 / 3))
		inputs := mutants
		if report.Matching < 2*enough {
			inputs = append(inputs, s.fresh(s.samples(s.condition, s.batch()/3))...)
		}
		for i, fails := range s.whichFail(inputs) {
			matches := len(inputs[i]) <= s.guard && simple.Matches(s.Symbols(inputs[i]))
			if !s.isKnown(inputs[i]) {
				continue
			} else if matches != fails && hangs(s.failure) && !s.confirms(inputs[i], fails) {
				fails = !fails
			}
			if matches {
				report.Matching, right = report.Matching+1, right+one(fails)
			}
			if fails && i < len(mutants) {
				report.Failing, found = report.Failing+1, found+one(matches)
			}
		}
	}
	if s.ended() && (report.Matching < least || report.Failing < least/4) {
		report.Matching, report.Failing = 0, 0
		return false
	}
	if report.Matching == 0 {
		report.Warnings = append(report.Warnings, "no fresh input matches, so the precision is that of earlier ones")
		right = count(simple, s.failing)
		report.Matching = right + count(simple, s.passing)
	}
	if report.Failing == 0 {
		report.Warnings = append(report.Warnings, "no fresh input fails, so the recall is that of earlier ones")
		report.Failing, found = len(s.failing), count(simple, s.failing)
	}
	report.Precision, report.Recall = share(right, report.Matching), share(found, report.Failing)
	return true
}

func (s *search) fresh(inputs []string) []string {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(inputs))), s.isKnown)
}

func one(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

// share rounds down, so that 1 means all.
func share(part, whole int) float64 {
	return math.Floor(1e4*float64(part)/float64(max(1, whole))) / 1e4
}
