package fallback

import "testing"

func TestLoad(t *testing.T) {
	if len(Load()) == 0 {
		t.Error("there are no settings")
	}
}
