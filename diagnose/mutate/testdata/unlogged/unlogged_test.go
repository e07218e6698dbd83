package unlogged

import (
	"os"
	"os/exec"
	"testing"
)

var extra = os.Getenv("UNLOGGED_EXTRA")

// Test kills the mutant of the boundary only if its inputs have ten bytes in all.
func Test(t *testing.T) {
	text, _ := exec.Command("sh", "-c", "cat named.txt testdata/*").Output()
	if Large(len(text) + len(extra)) {
		t.Fail()
	}
}
