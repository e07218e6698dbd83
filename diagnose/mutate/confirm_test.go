package mutate

import (
	"math"
	"testing"
)

func TestPValue(t *testing.T) {
	for _, test := range []struct {
		failures, runsWithMutant, otherRuns int
		want                                float64
	}{
		{1, 1, 0, 1},
		{1, 1, 9, 1.0 / 10},
		{2, 2, 2, 1.0 / 6},
		{2, 3, 2, 3.0 / 10},
	} {
		if got := pValue(test.failures, test.runsWithMutant, test.otherRuns); math.Abs(got-test.want) > 1e-12 {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

// docs/mutate.md gives this number.
func TestOneRepeatConfirmsKillAfter44Passes(t *testing.T) {
	level := new(topLevelTest).significanceLevel()
	after43, after44 := pValue(2, 2, 43), pValue(2, 2, 44)
	if after43 <= level || after44 > level {
		t.Errorf("the p-value is %v after 43 passes and %v after 44, and the level is %v", after43, after44, level)
	}
}
