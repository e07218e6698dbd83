package explain

import (
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
)

func TestWhichFailuresAreTheSame(t *testing.T) {
	panicked := &Failure{Kind: "panic", ID: "a1", Message: "index 8"}
	exited := &Failure{Kind: crash.Exit, exitCode: 1, identifyingWords: []string{"forbidden"}}
	failedTest := &Failure{Kind: kindTest, File: "a_test.go", Line: 7}
	for _, test := range []struct {
		name           string
		failure, other *Failure
		want           bool
	}{
		{"no failure", panicked, nil, false},
		{"another kind", panicked, exited, false},
		{"the same bucket", panicked, &Failure{Kind: "panic", ID: "a1", Message: "index 9"}, true},
		{"another bucket", panicked, &Failure{Kind: "panic", ID: "b2", Message: "index 8"}, false},
		{"the same words", exited, &Failure{Kind: crash.Exit, exitCode: 1, lastLine: "12:00 forbidden sign"}, true},
		{"other words", exited, &Failure{Kind: crash.Exit, exitCode: 1, lastLine: "no key"}, false},
		{"another exit code", exited, &Failure{Kind: crash.Exit, exitCode: 2, lastLine: "forbidden"}, false},
		{"the same line of a test", failedTest, &Failure{Kind: kindTest, File: "a_test.go", Line: 7, Message: "x"}, true},
		{"another line of a test", failedTest, &Failure{Kind: kindTest, File: "a_test.go", Line: 8}, false},
		{"a hang anywhere", &Failure{Kind: crash.Hang, ID: "a1", Line: 3}, &Failure{Kind: crash.Hang}, true},
	} {
		if got := test.failure.sameAs(test.other); got != test.want {
			t.Errorf("%s: got %t, want %t", test.name, got, test.want)
		}
	}
}

func TestExitMessageOmitsQuotesAndNumbers(t *testing.T) {
	output := "starting\n2031/01/02 request 7f3a: bad key \"some text\" near 'x'\n\n"
	want := []string{"request", "bad", "key", "near"}
	if got := messageWords(lastLine(output)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
