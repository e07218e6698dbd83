package explain

import (
	"fmt"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

const (
	minPrecision = 0.95 // a condition with a lower precision is not shown
	minRecall    = 0.3  // nor is a condition with a lower recall
	goodRecall   = 0.8  // a condition with a lower recall is only a [Partial] answer
)

// conclude tidies and scores the condition, and puts the results of the search into the report.
func (s *search) conclude(report *Report) {
	s.dropMinorAlternatives()
	s.sortAlternatives()
	s.tightenAlternatives()
	nearMisses, deciding := s.findNearMisses()
	report.NearMisses = nearMisses
	simplified := s.alphabet.Simplify(s.condition)
	found := len(simplified) > 0
	scored := found && s.score(simplified, report)
	report.Branches = s.oracle.reportBranches(deciding)
	report.setVerdict(found, scored)
	if report.Verdict != Unclear {
		s.describeCondition(simplified, report)
	}
}

// setVerdict sets the verdict and the message, from the report's precision and recall.
// The parameters say whether the search has found a condition, and whether there was time to score it.
func (r *Report) setVerdict(found, scored bool) {
	switch {
	case !found && r.Complete:
		r.Verdict = Unclear
		r.Message = "no simple condition fits: too much of the input matters"
	case !scored:
		r.Verdict = Unclear
		r.Complete = false
		r.Message = "no simple condition has been found and tested in the time; a larger --budget may find one"
	case r.Precision < minPrecision || r.Recall < minRecall:
		r.Verdict = Unclear
		r.Message = fmt.Sprintf("no simple condition fits: the best one has a precision of %.0f%% and a recall of %.0f%%",
			100*r.Precision, 100*r.Recall)
		if !r.Complete {
			r.Message += "; a larger --budget may find a better one"
		}
	case r.Recall < goodRecall:
		r.Verdict = Partial
		r.Message = "this is only a part of the answer: many inputs fail that it does not describe"
	default:
		r.Verdict = Explained
	}
}

// describeCondition puts the simplified condition into the report, in words and as a regular expression.
func (s *search) describeCondition(simplified pattern.Condition, report *Report) {
	var bounded pattern.Condition
	for _, alt := range simplified {
		words := s.alphabet.Describe(alt)
		if s.lengthLimit != noLengthLimit {
			words += fmt.Sprintf(", and has at most %d bytes", s.lengthLimit)
			alt = s.alphabet.Bounded(alt, s.lengthLimit)
			report.MaxLength = s.lengthLimit
		}
		report.Words = append(report.Words, words)
		bounded = append(bounded, alt)
	}
	report.Pattern = s.alphabet.Regexp(bounded)
	report.Binary = s.alphabet.Binary
	if !s.holds(simplified, s.original) {
		report.warn("the condition holds for the smallest input, but not for the one that was given")
	}
}
