package explain

import (
	"math"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// A fraction counts how many of some inputs have a property.
type fraction struct{ hits, total int }

// add counts one more input.
func (f *fraction) add(hit bool) {
	f.total++
	if hit {
		f.hits++
	}
}

// value returns the fraction as a number from 0 to 1. It rounds down to four decimals, so that 1 means all inputs.
func (f fraction) value() float64 {
	return math.Floor(1e4*float64(f.hits)/float64(max(1, f.total))) / 1e4
}

// score measures the precision and the recall of the simplified condition, and puts them into the report.
// It reports false, and leaves the report alone, if the time has ended before enough inputs were run.
func (s *search) score(simplified pattern.Condition, report *Report) bool {
	const (
		minMatching = 20
		minFailing  = 5
	)
	precision, recall := s.measure(simplified)
	if s.oracle.stopped() && (precision.total < minMatching || recall.total < minFailing) {
		return false
	}
	if precision.total == 0 {
		report.warn("no fresh input matches, so the precision was measured on earlier inputs")
		precision.hits = countMatching(simplified, s.failing)
		precision.total = precision.hits + countMatching(simplified, s.passing)
	}
	if recall.total == 0 {
		report.warn("no fresh input fails, so the recall was measured on earlier inputs")
		recall = fraction{hits: countMatching(simplified, s.failing), total: len(s.failing)}
	}
	report.Precision = precision.value()
	report.Matching = precision.total
	report.Recall = recall.value()
	report.Failing = recall.total
	return true
}

// measure runs fresh inputs, which have had no part in making the condition. The precision comes from both random
// mutations and samples of the condition. The recall comes from the mutations alone, since a sample always matches.
func (s *search) measure(simplified pattern.Condition) (precision, recall fraction) {
	const (
		maxRounds = 40
		enough    = 500 // inputs behind each fraction
	)
	o := s.oracle
	for round := 0; round < maxRounds && min(precision.total, recall.total) < enough && !o.stopped(); round++ {
		inputs := o.unknownInputs(s.mutations(o.batchSize() * 2 / 3))
		mutationCount := len(inputs)
		if precision.total < 2*enough {
			// The simplified condition may lack the examples that the sampler needs.
			inputs = append(inputs, o.unknownInputs(s.samples(s.condition, o.batchSize()/3))...)
		}
		for i, fails := range o.whichFail(inputs) {
			input := inputs[i]
			if !o.isKnown(input) {
				continue
			}
			matches := len(input) <= s.lengthLimit && s.holds(simplified, input)
			// Whether a run hangs depends on the load of the machine, so a surprising answer gets a second run.
			if matches != fails && o.failure.isHang() && !o.confirm(input, fails) {
				fails = !fails
			}
			if matches {
				precision.add(fails)
			}
			if fails && i < mutationCount {
				recall.add(matches)
			}
		}
	}
	return precision, recall
}
