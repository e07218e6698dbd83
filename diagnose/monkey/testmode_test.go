package monkey

import (
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/instrument"
)

// libraryTests returns the settings for the tests of testdata/library, which has planted bugs.
func libraryTests(t *testing.T) Config {
	t.Helper()
	config := testsOf(t, "library")
	config.Timeout = DefaultTimeout // one of the bugs is a hang
	return config
}

func TestBugsAreFoundAndReplayedThroughTests(t *testing.T) {
	config := libraryTests(t)
	found := mustComplete(t, config, "TestRed of example.com/subjects/library fails by itself, and is left out")
	checkCrashes(t, found, "library/library.go")
	checkUnreached(t, found, "os.Remove")
	checkCrashes(t, mustReplay(t, config, found), "library/library.go")
}

func TestTestThatHangsWithNoFaultIsNamed(t *testing.T) {
	config := testsOf(t, "stuck")
	config.Budget = 16 * time.Second // a test may take a quarter of the budget
	config.Timeout = time.Millisecond
	_, err := Run(t.Context(), config)
	checkError(t, err,
		"no fault was tried: no test has passed", // the error would name the budget if that had ended first
		"TestHangs of example.com/subjects/stuck has not ended within 4s",
	)
}

func TestRunFlagKeepsTheUsersSubtests(t *testing.T) {
	for _, test := range []struct {
		args []string
		want string
	}{
		{nil, "-test.run=^TestA$"},
		{[]string{"-test.run=Test"}, "-test.run=^TestA$"},
		{[]string{"-test.run=Test/small"}, "-test.run=^TestA$/small"},
		{[]string{"--test.run", "/small/red"}, "-test.run=^TestA$/small/red"},
		{[]string{"-test.run=/first", "-test.v", "-test.run=/last"}, "-test.run=^TestA$/last"},
		{[]string{"-test.run"}, "-test.run=^TestA$"},
	} {
		p := &testPackage{campaign: &campaign{config: Config{Args: test.args}}, binary: new(instrument.TestBinary)}
		if got := p.runFlagFor("TestA"); got != test.want {
			t.Errorf("%q: got %s, want %s", test.args, got, test.want)
		}
	}
}
