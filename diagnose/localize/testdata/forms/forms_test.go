package forms

import "testing"

func Test(t *testing.T) {
	if Run(0) == 4 {
		t.Error("this is the right result")
	}
}

func TestNothing(*testing.T) {}
