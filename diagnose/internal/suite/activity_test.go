package suite

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/agent/cover"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}

func TestActivityShowsHowLongATestMeansToWait(t *testing.T) {
	testenv.SkipIfShort(t)
	options := instrument.Options{Kind: instrument.Coverage}
	built, err := instrument.BuildSuite(t.Context(), []string{"./testdata/waits"}, options)
	if err != nil {
		t.Fatal(err)
	}
	defer built.Close()
	runner, err := NewRunner(built, built.Packages[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"TestSleeps", "TestWaitsForATimer"} {
		t.Run(name, func(t *testing.T) {
			file, err := runner.layout.createCoverageFile(RunOptions{})
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			cmd := Command(runner.binary, "-test.run="+name, "-test.timeout=5m")
			cmd.Env = slices.Concat(cmd.Environ(), runner.env, []string{cover.FileVariable + "=" + file.Path})
			process, err := child.Start(cmd, child.Options{})
			if err != nil {
				t.Fatal(err)
			}
			defer process.Close()

			// A write to shared memory gives no event, so this polls the file as a monitor does.
			errSleepSeen := errors.New("the sleep was seen")
			check := func() error {
				if readActivity(file.Contents).sleep == 9*time.Minute {
					return errSleepSeen
				}
				return nil
			}
			err = process.Watch(t.Context(), child.Limits{Check: check, CheckPeriod: pollPeriod})
			if !errors.Is(err, errSleepSeen) {
				t.Fatalf("the process has ended, and its activity is %+v", readActivity(file.Contents))
			}
		})
	}
}
