package shorthash

import "testing"

func TestHashStaysTheSameBetweenVersions(t *testing.T) {
	if got, want := Of("a", 1), "bf9dafd63c57"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
