package localize

import (
	"fmt"
	"slices"
	"testing"
)

func TestFormulasGiveTheirPublishedScores(t *testing.T) {
	const allFailed, allPassed = 2, 5
	for _, test := range []struct {
		formula        Formula
		failed, passed float64
		want           string
	}{
		{Ochiai, 2, 0, "1.00"},
		{Ochiai, 2, 1, "0.82"},
		{Ochiai, 2, 5, "0.53"},
		{Ochiai, 0, 0, "0.00"},
		{Tarantula, 1, 0, "1.00"},
		{Tarantula, 2, 1, "0.83"},
		{Tarantula, 2, 5, "0.50"},
		{Tarantula, 0, 3, "0.00"},
	} {
		got := fmt.Sprintf("%.2f", test.formula.score(test.failed, test.passed, allFailed, allPassed))
		if got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestEqualScoresShareTheirRanks(t *testing.T) {
	suspects := []*Suspect{{Score: 1}, {Score: 0.5}, {Score: 0.5}, {Score: 0.5}, {Score: 0}}
	assignRanks(suspects)
	var got []string
	for _, s := range suspects {
		got = append(got, s.DescribeRank())
	}
	if want := []string{"1", "2–4", "2–4", "2–4", "5"}; !slices.Equal(got, want) {
		t.Errorf("the ranks are %q, want %q", got, want)
	}
}
