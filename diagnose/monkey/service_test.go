package monkey

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// plantedService returns the settings for testdata/service, which has a planted bug for each kind of fault.
// It starts the upstream server that the service calls and links to, and fails the test if a monkey goes there.
func plantedService(t *testing.T, args ...string) Config {
	t.Helper()
	config := subject(t, "service", args...)
	config.Timeout = DefaultTimeout // two of the bugs are hangs
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			t.Errorf("a monkey has left its instance, for %s", r.URL)
		}
		fmt.Fprint(w, "[1.5]")
	}))
	t.Cleanup(upstream.Close)
	config.Args = append(config.Args, "-upstream", upstream.URL)
	config.Permit.Connect = []string{upstream.Listener.Addr().String()}
	guide, err := ReadGuide(strings.NewReader(readTestdata(t, "service/guide.yaml")))
	if err != nil {
		t.Fatal(err)
	}
	config.Guide = guide
	return config
}

// skippedByGuide lists the route of testdata/service that its guide skips, and the call that only main makes.
var skippedByGuide = []string{"POST /wipe", "db.Exec"}

func TestPlantedBugsAreFoundAndReplayed(t *testing.T) {
	found := mustComplete(t, plantedService(t))
	checkCrashes(t, found, "service/faults.go")
	checkUnreached(t, found, skippedByGuide...)

	checkCrashes(t, mustReplay(t, plantedService(t), found), "service/faults.go")

	repaired := mustReplay(t, plantedService(t, "-repaired"), found)
	if len(repaired.Crashes) > 0 || len(repaired.Warnings) > 0 {
		t.Errorf("the replay on the repaired service gives\n%s", storedForm(t, repaired))
	}
}

func TestRepairedServiceHasNoCrash(t *testing.T) {
	if !*long {
		t.Skip("this search needs -long")
	}
	report := mustComplete(t, plantedService(t, "-repaired"))
	checkUnreached(t, report, skippedByGuide...)
	if len(report.Crashes) > 0 {
		t.Errorf("want no crash; got\n%s", storedForm(t, report))
	}
}

func TestWrongLoginIsAnError(t *testing.T) {
	for want, fields := range map[string]map[string]string{
		"answers with status 403":     {"user": "bob"},
		"no form with the fields who": {"who": "ann"},
	} {
		config := plantedService(t)
		config.Timeout = noLimit
		config.Guide.Login = &Login{Page: "/login", Fields: fields}
		_, err := run(t, config)
		checkError(t, err, want)
	}
}

func TestReplayObeysTheGuidesSkip(t *testing.T) {
	config := plantedService(t)
	config.Guide.Skip = []string{"/report"} // its handler always panics
	crash := &Crash{Requests: []*Request{{Server: ":8080", Method: "GET", Path: "/report"}}}
	report := mustReplay(t, config, &Report{Crashes: []*Crash{crash}})
	if len(report.Crashes) > 0 {
		t.Errorf("want no crash; got\n%s", storedForm(t, report))
	}
}

func TestHooksReportTheRoutesOfChiAndGin(t *testing.T) {
	report, err := Run(t.Context(), subject(t, "routers"))
	if err != nil {
		t.Fatal(err)
	}
	checkComplete(t, report)
	checkCrashes(t, report, "routers/main.go")
	checkUnreached(t, report)
	var got []string
	for _, route := range report.Routes {
		got = append(got, route.Pattern)
	}
	want := []string{"GET /gin/users/:name", "POST /gin/users", "PUT /members/{id:[0-9]+}", "/any", "GET /", "GET /hand/*"}
	if !slices.Equal(got, want) {
		t.Errorf("got the routes %q, want %q", got, want)
	}
}

// testdata/idioms has code that could hide a crash, split its bucket, or make a crash up.
// It also has a server with no handlers, on port 9090.
func TestIdiomsNeitherHideNorInventCrashes(t *testing.T) {
	config := subject(t, "idioms")
	config.Inducers = []Inducer{inducerInput}
	config.Timeout = DefaultTimeout // one goroutine never ends
	report := mustComplete(t, config)
	checkCrashes(t, report, "idioms/main.go")
	if want := []string{":9090"}; !slices.Equal(report.UnreachedServers, want) {
		t.Errorf("the servers %q were not reached, want %q", report.UnreachedServers, want)
	}
}

// testdata/listing has 1,000 links to one handler, which adds a byte to a log each time it runs.
func TestHitTestsRunAHandlerOnlyOnce(t *testing.T) {
	runsPerMonkey := func(noHitTest bool) int {
		log := filepath.Join(t.TempDir(), "log")
		config := subject(t, "listing", log)
		config.Permit.Write = []string{filepath.Dir(log)}
		config.Inducers = []Inducer{inducerClock} // the handler reads no clock, so it gets no faults
		config.NoHitTest = noHitTest
		report := mustComplete(t, config)
		runs, err := os.ReadFile(log)
		if err != nil {
			t.Fatal(err)
		}
		return len(runs) / report.Monkeys
	}
	if runs := runsPerMonkey(false); runs != 1 {
		t.Errorf("with hit tests, each monkey has run the handler %d times, want once", runs)
	}
	if runs := runsPerMonkey(true); runs < 1000 {
		t.Errorf("without hit tests, each monkey has run the handler %d times, want once for each link", runs)
	}
}

func TestRunStopsAtTheBudgetOfRequests(t *testing.T) {
	config := subject(t, "listing", os.DevNull)
	config.Requests = 50
	report := mustRun(t, config)
	if report.Requests != 50 || report.Complete {
		t.Errorf("want an incomplete run with 50 requests; got %+v", report.Summary)
	}
}

func TestProgramThatNeverServesIsAnError(t *testing.T) {
	config := subject(t, "guards", "wait")
	config.Startup = time.Second // the program waits for ever, so any limit gives the same result
	_, err := run(t, config)
	checkError(t, err, "has not served HTTP")
}
