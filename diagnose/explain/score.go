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
	if len(s.condition) == 0 && s.ctx.Err() == nil && !report.Complete {
		s.condition = pattern.Condition{s.parse(s.Split(s.seed), false)}
	}
	s.findDeciding(report)
	simple := s.Simplify(s.condition)
	s.score(simple, report)
	report.Branches = s.branches()

	measured := fmt.Sprintf("the best one has a precision of %.0f%% and a recall of %.0f%%", 100*report.Precision, 100*report.Recall)
	switch {
	case !report.Complete && (report.Matching < 10 || report.Precision < leastPrecision || report.Recall < leastRecall):
		report.Verdict, report.Message = Unclear, "no simple condition has been found in the time; a larger --budget may find one"
		return
	case report.Precision < leastPrecision || report.Recall < leastRecall:
		report.Verdict, report.Message = Unclear, "no simple condition fits: "+measured
		return
	case report.Recall < goodRecall:
		report.Verdict, report.Message = Partial, "this is only a part of the answer: many inputs fail that it does not describe"
	default:
		report.Verdict = Explained
	}
	report.Pattern, report.Binary = s.Regexp(simple), s.Binary
	for _, way := range simple {
		report.Words = append(report.Words, s.Words(way))
	}
	if !simple.Matches(s.Read(s.Input.Text)) {
		report.Warnings = append(report.Warnings, "the condition holds for the smallest input, but not for the one that was given")
	}
}

// score runs inputs that have not been run before. Samples of the condition and mutants give
// the precision. The recall comes from the mutants alone, which know nothing of the condition.
func (s *search) score(simple pattern.Condition, report *Report) {
	const rounds, enough = 40, 500
	var right, found int
	for round := 0; round < rounds && min(report.Matching, report.Failing) < enough && !s.ended(); round++ {
		mutants := s.fresh(s.mutants(s.batch() * 2 / 3))
		inputs := mutants
		if report.Matching < 2*enough {
			inputs = append(inputs, s.fresh(s.samples(s.condition, s.batch()/3))...)
		}
		for i, fails := range s.whichFail(inputs) {
			matches := simple.Matches(s.Read(inputs[i]))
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
	// If there are no fresh ones, all that there are have been run.
	if report.Matching == 0 && len(simple) > 0 {
		right = count(simple, s.failing)
		report.Matching = right + count(simple, s.passing)
	}
	if report.Failing == 0 {
		report.Failing, found = len(s.failing), count(simple, s.failing)
	}
	report.Precision, report.Recall = share(right, report.Matching), share(found, report.Failing)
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
