package flaky

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"
)

var script = flag.String("script", "", "the file that tells TestErratic what to do")

// TestErratic follows a script with one letter for each run. At "." it passes, at "F" it fails, at "P" it panics,
// and at "H" it hangs. At "M" it fails if a mutant is on. The letters before a "|" are used once, and the letters
// after it are repeated for ever.
func TestErratic(t *testing.T) {
	Unchecked(1)
	Checked()
	mutated := os.Getenv("RTSEARCH_MUTANT") != ""
	switch nextLetter() {
	case 'F':
		t.Fatal("unlucky")
	case 'P':
		panic("unlucky")
	case 'H':
		println("hanging on purpose")
		time.Sleep(time.Hour)
	case 'M':
		if mutated {
			t.Fatal("unlucky")
		}
	}
}

// nextLetter returns the letter for this run, and rewrites the script for the next run.
func nextLetter() byte {
	text, _ := os.ReadFile(*script)
	once, repeated, _ := strings.Cut(string(text), "|")
	if once == "" {
		once = repeated
	}
	os.WriteFile(*script, []byte(once[1:]+"|"+repeated), 0o666)
	return once[0]
}

func TestSteady(t *testing.T) {
	if Checked() != 1 {
		t.Fail()
	}
}
