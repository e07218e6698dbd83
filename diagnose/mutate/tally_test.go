package mutate

import "testing"

func TestScore(t *testing.T) {
	for _, test := range []struct {
		tally Tally
		want  float64
	}{
		{Tally{}, 100},
		{Tally{Killed: 1, TimedOut: 1, Survived: 1}, 66.6},
		{Tally{Killed: 1, NotCovered: 1, LeftOut: 5, Pending: 5}, 50},
		{Tally{Killed: 9999, Survived: 1}, 99.9},
	} {
		if got := test.tally.Score(); got != test.want {
			t.Errorf("%+v has the score %v, want %v", test.tally, got, test.want)
		}
	}
}
