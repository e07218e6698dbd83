package cached

import "testing"

func TestFills(*testing.T) { Fill() }

func TestUses(t *testing.T) {
	if Value != 1 {
		t.Fail()
	}
}
