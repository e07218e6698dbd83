package monkey

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

// This file has the helpers for the tests that provoke a subject: one of the programs in testdata.

var long = flag.Bool("long", false, "also run the searches that take long")

// sharedBinaries holds the services that have been built, by their pattern. No test runs in parallel.
var sharedBinaries = make(map[string]*instrument.Binary)

func TestMain(m *testing.M) {
	instrument.Intercept()
	m.Run()
	for _, binary := range sharedBinaries {
		binary.Close()
	}
}

// noLimit is a time limit that even a slow machine does not reach. A search ends when it finds nothing new.
const noLimit = time.Hour

// subject returns the settings for the service in a folder of testdata, with the given arguments.
// They have no time limits, so a test whose subject hangs has to set Timeout.
func subject(t *testing.T, folder string, args ...string) Config {
	t.Helper()
	testenv.SkipIfShort(t)
	return Config{
		Patterns: []string{"./" + folder},
		Options:  instrument.Options{Dir: "testdata"},
		Args:     args,
		Budget:   noLimit,
		Timeout:  noLimit,
		Startup:  noLimit,
	}
}

// testsOf is like subject, for the tests in a folder of testdata.
func testsOf(t *testing.T, folder string) Config {
	t.Helper()
	config := subject(t, folder)
	config.Options.Test = true
	return config
}

// exploreOnly is the value of Config.Inducers for a test that needs no faults.
var exploreOnly = []Inducer{inducerNone}

// builtCampaign returns a campaign that has the binary of its service. Each service is built only once.
func builtCampaign(t *testing.T, config Config) *campaign {
	t.Helper()
	c, err := newCampaign(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.sandbox.Close)
	if binary := sharedBinaries[config.onlyPattern()]; binary != nil {
		err = c.useBinary(binary)
	} else {
		err = c.build(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	sharedBinaries[config.onlyPattern()] = c.binary
	return c
}

// run is like [Run], but shares the build of a service with other tests.
func run(t *testing.T, config Config) (*Report, error) {
	t.Helper()
	if config.Options.Test {
		return Run(t.Context(), config)
	}
	return builtCampaign(t, config).provokeService(t.Context())
}

// mustRun is like run, and ends the test on an error.
func mustRun(t *testing.T, config Config) *Report {
	t.Helper()
	report, err := run(t, config)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// mustComplete is like mustRun. It also checks that the run has ended by itself, with just the given warnings.
func mustComplete(t *testing.T, config Config, wantWarnings ...string) *Report {
	t.Helper()
	report := mustRun(t, config)
	checkComplete(t, report, wantWarnings...)
	return report
}

func checkComplete(t *testing.T, report *Report, wantWarnings ...string) {
	t.Helper()
	if !report.Complete {
		t.Error("the run has not completed")
	}
	if !slices.Equal(report.Warnings, wantWarnings) {
		t.Errorf("got the warnings %q, want %q", report.Warnings, wantWarnings)
	}
}

// mustReplay stores a report, reads it back, and replays its crashes.
// It is like [Replay], but shares the build of a service with other tests.
func mustReplay(t *testing.T, config Config, found *Report) *Report {
	t.Helper()
	crashes := mustRead(t, storedForm(t, found)).Crashes
	if len(crashes) == 0 {
		t.Fatalf("there is nothing to replay in\n%s", storedForm(t, found))
	}
	var (
		report *Report
		err    error
	)
	if config.Options.Test {
		report, err = Replay(t.Context(), config, crashes)
	} else {
		report, err = builtCampaign(t, config).replayService(t.Context(), crashes)
	}
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// storedForm returns a report as --json writes it.
func storedForm(t *testing.T, report *Report) string {
	t.Helper()
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for event := range report.Events() {
		if err := encoder.Encode(event); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

func mustRead(t *testing.T, stored string) *Report {
	t.Helper()
	report, err := Read(strings.NewReader(stored))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// readTestdata returns the content of a file in testdata.
func readTestdata(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// checkError checks that err is an error whose text contains each of the wanted texts.
func checkError(t *testing.T, err error, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

// checkCrashes checks that a report has exactly the crashes that the comments in a file of testdata call for.
// Such a comment has "want", the kind of the crash on its line, and the start of the name of its fault.
// Each crash must have been reproduced, with at most two requests.
func checkCrashes(t *testing.T, report *Report, file string) {
	t.Helper()
	wanted := make(map[string]string) // by position
	for i, line := range strings.Split(readTestdata(t, file), "\n") {
		if _, want, ok := strings.Cut(line, "// want "); ok {
			wanted[fmt.Sprint(filepath.Base(file), ":", i+1)] = want
		}
	}
	for _, crash := range report.Crashes {
		position := fmt.Sprint(filepath.Base(crash.File), ":", crash.Line)
		got := fmt.Sprint(crash.Kind, " ", crash.faultKind())
		want := cmp.Or(wanted[position], "no crash")
		delete(wanted, position)
		switch {
		case !strings.HasPrefix(got, want):
			t.Errorf("%s: got %q, want %q: %+v", position, got, want, crash)
		case !crash.Reproduced:
			t.Errorf("%s: the crash was not reproduced: %+v", position, crash)
		case len(crash.Requests) > 2:
			t.Errorf("%s: the crash was not shrunk: %q", position, crash.Curl)
		}
	}
	if len(wanted) > 0 {
		t.Errorf("these crashes were not found: %q", wanted)
	}
}

// checkUnreached checks the patterns of the routes, and then the functions of the calls, that were not reached.
func checkUnreached(t *testing.T, report *Report, want ...string) {
	t.Helper()
	var got []string
	for _, route := range report.Routes {
		if !route.Reached {
			got = append(got, route.Pattern)
		}
	}
	for _, call := range report.Calls {
		if !call.Reached {
			function, _, _ := strings.Cut(call.Expr, "(")
			got = append(got, function)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q were not reached, want %q", got, want)
	}
}
