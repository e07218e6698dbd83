package dialer

import "testing"

func TestLoad(t *testing.T) {
	if !Load() {
		t.Error("there are no settings")
	}
}
