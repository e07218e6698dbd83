package files

import (
	"os"
	"testing"
)

// Test checks that the copy of the module works like the original: its links lead to its own files, the folder
// around it can be read, and no earlier mutant has left it damaged.
func Test(t *testing.T) {
	if _, err := os.Stat("../../beside"); err != nil {
		t.Error(err)
	}
	paths := []string{"../go.sum", "absolute", "relative", "../node_modules/kept"}
	Spoil(paths)
	Rest(1)
	for _, path := range paths[:3] {
		if text, _ := os.ReadFile(path); len(text) == 0 {
			t.Error(path)
		}
	}
	if Server != "set" || Width(nil) != 3 {
		t.Fail()
	}
}
