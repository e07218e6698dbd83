package mutate

import "math"

// A Tally counts mutants by their status. Its JSON form is a part of the stored "score" event.
type Tally struct {
	Killed     int `json:"killed"`
	TimedOut   int `json:"timeout"`
	Survived   int `json:"survived"`
	NotCovered int `json:"notCovered"`
	Pending    int `json:"pending"`
	LeftOut    int `json:"leftOut"`

	// The mutants that these fields count are also counted above.
	Trivial int `json:"trivials"`          // killed by a crash before any test
	Reused  int `json:"reuses"`            // with the result of an earlier run
	Refused int `json:"refused,omitempty"` // left out because of a refusal of the sandbox
}

// Count returns the tally of the given mutants.
func Count(mutants []*Mutant) Tally {
	var t Tally
	for _, m := range mutants {
		switch m.Status {
		case Killed:
			t.Killed++
		case TimedOut:
			t.TimedOut++
		case Survived:
			t.Survived++
		case NotCovered:
			t.NotCovered++
		case Pending:
			t.Pending++
		case LeftOut:
			t.LeftOut++
			if len(m.Refusals) > 0 {
				t.Refused++
			}
		}
		if m.Trivial {
			t.Trivial++
		}
		if m.Reused {
			t.Reused++
		}
	}
	return t
}

// Scored returns how many mutants count for the score: all that are neither pending nor left out.
func (t Tally) Scored() int { return t.Killed + t.TimedOut + t.Survived + t.NotCovered }

// Score returns the percentage of the scored mutants that are killed or timed out, rounded down to a tenth.
// It is 100 if no mutant is scored.
func (t Tally) Score() float64 {
	if t.Scored() == 0 {
		return 100
	}
	return math.Floor(float64(1000*(t.Killed+t.TimedOut))/float64(t.Scored())) / 10
}
