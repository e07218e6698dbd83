package flaky

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"
)

var dir = flag.String("dir", "", "")

// TestErratic follows the file "schedule", which has a letter for each run and starts again at its end.
// At an F it fails, at a P it panics, and at an H it hangs. At an M it fails if a mutant is on.
func TestErratic(t *testing.T) {
	Unchecked(1)
	Checked()
	mutated := os.Getenv("RTSEARCH_MUTANT") != ""
	schedule, _ := os.ReadFile(*dir + "/schedule")
	runs, _ := os.ReadFile(*dir + "/runs")
	os.WriteFile(*dir+"/runs", []byte(strings.Repeat(".", len(runs)+1)), 0o666)
	switch schedule[len(runs)%len(schedule)] {
	case 'F':
		t.Fatal("unlucky")
	case 'P':
		panic("unlucky")
	case 'H':
		time.Sleep(time.Hour)
	case 'M':
		if mutated {
			t.Fatal("unlucky")
		}
	}
}

func TestSteady(t *testing.T) {
	if Checked() != 1 {
		t.Fail()
	}
}
