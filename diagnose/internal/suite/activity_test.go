package suite

import (
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/mapped"
	"github.com/rtsearch/rtsearch/instrument"
)

func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}

func TestActivityShowsHowLongATestMeansToWait(t *testing.T) {
	built, err := instrument.BuildSuite(t.Context(), []string{"./testdata/waits"}, instrument.Options{Kind: instrument.Coverage})
	if err != nil {
		t.Fatal(err)
	}
	defer built.Close()
	tester, err := NewTester(built, built.Packages[0])
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"TestSleeps", "TestWaitsForATimer"} {
		t.Run(name, func(t *testing.T) {
			file, err := mapped.Create[agent.Ledger]()
			if err != nil {
				t.Fatal(err)
			}
			defer file.Close()
			tester.layout.open(file.Contents, nil)
			cmd := exec.CommandContext(t.Context(), tester.binary.Path, "-test.run="+name, "-test.timeout=5m")
			cmd.Env = slices.Concat(cmd.Environ(), tester.env, []string{agent.LedgerVariable + "=" + file.Path})
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			ended := make(chan struct{})
			go func() {
				_ = cmd.Wait() // it is killed when the test ends
				close(ended)
			}()
			t.Cleanup(func() { <-ended })
			// Shared memory gives no event, so this polls it as a Tester does.
			for tick := time.Tick(pollPeriod); readActivity(file.Contents).sleep != 9*time.Minute; {
				select {
				case <-tick:
				case <-ended:
					t.Fatalf("the activity is %+v", readActivity(file.Contents))
				}
			}
		})
	}
}
