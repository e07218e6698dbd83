package mutants

import "testing"

func Test(t *testing.T) {
	t.Run("<u>\x1b[2J", func(t *testing.T) {
		if Label(1) != "few" || Label(10) == "few" {
			t.Fail()
		}
	})
}
