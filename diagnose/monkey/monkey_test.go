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

	"github.com/rtsearch/rtsearch/internal/permit"
)

// service has another beside it, which its pages link to.
func service(t *testing.T, args ...string) Config {
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			t.Errorf("a monkey has left its instance, for %s", r.URL)
		}
		fmt.Fprint(w, "[1.5]")
	}))
	t.Cleanup(upstream.Close)
	text, _ := os.ReadFile("testdata/service/guide.yaml")
	guide, err := ReadGuide(strings.NewReader(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	return in("service", Config{Guide: guide, Args: append(args, "-upstream", upstream.URL), Permit: permit.Set{Connect: []string{upstream.Listener.Addr().String()}}})
}

func TestPlantedFaults(t *testing.T) {
	report := run(t, service(t))
	checkCrashes(t, report, "service/faults.go")
	if got := unreached(report); !slices.Equal(got, []string{"POST /wipe", "db.Exec"}) {
		t.Errorf("it has not reached %q", got)
	}

	stored, err := Read(strings.NewReader(encode(report)))
	if err != nil {
		t.Fatal(err)
	}
	again, err := Replay(t.Context(), service(t), stored.Crashes)
	if err != nil {
		t.Fatal(err)
	}
	checkCrashes(t, again, "service/faults.go")
	if mended, err := Replay(t.Context(), service(t, "-repaired"), stored.Crashes); err != nil || len(mended.Crashes)+len(mended.Warnings) > 0 {
		t.Errorf("the repaired service gives %v, and\n%s", err, encode(mended))
	}
}

func TestRepairedService(t *testing.T) {
	if report := run(t, service(t, "-repaired")); len(report.Crashes) > 0 || len(unreached(report)) != 2 {
		t.Error(encode(report))
	}
}

func TestWrongLogin(t *testing.T) {
	for want, login := range map[string]Login{
		"answers with status 403":     {Page: "/login", Fields: map[string]string{"user": "bob"}},
		"no form with the fields who": {Page: "/login", Fields: map[string]string{"who": "ann"}},
	} {
		config := service(t)
		config.Guide.Login = &login
		if _, err := Run(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHooksOfRouters(t *testing.T) {
	report := run(t, in("routers", Config{}))
	checkCrashes(t, report, "routers/main.go")
	var got []string
	for _, r := range report.Routes {
		got = append(got, fmt.Sprint(r.Pattern, " ", r.Reached))
	}
	want := []string{"GET /gin/users/:name true", "POST /gin/users true", "PUT /members/{id:[0-9]+} true", "/any true", "GET / true", "GET /hand/* true"}
	if !slices.Equal(got, want) {
		t.Errorf("the routes are %q", got)
	}
}

func TestIdioms(t *testing.T) {
	checkCrashes(t, run(t, in("idioms", Config{Inducers: []Inducer{inducerInput}})), "idioms/main.go")
}

func TestSkipHoldsForReplays(t *testing.T) {
	config := service(t)
	config.Guide.Skip = []string{"/report"}
	crash := &Crash{Requests: []*Request{{Server: ":8080", Method: "GET", Path: "/report"}}}
	if report, err := Replay(t.Context(), config, []*Crash{crash}); err != nil || len(report.Crashes) > 0 {
		t.Errorf("got %v, and %+v", err, report)
	}
}

func TestHitTestRunsNoHandler(t *testing.T) {
	for _, everyLink := range []bool{false, true} {
		log := filepath.Join(t.TempDir(), "log")
		config := Config{Args: []string{log}, Inducers: []Inducer{inducerClock}, NoHitTest: everyLink}
		config.Permit.Write = []string{filepath.Dir(log)}
		report := run(t, in("listing", config))
		runs, _ := os.ReadFile(log)
		if each := len(runs) / report.Monkeys; everyLink && each < 1000 || !everyLink && each != 1 {
			t.Errorf("with every link %t, a monkey has run the handler %d times", everyLink, each)
		}
	}
}

func TestBudgetOfRequests(t *testing.T) {
	report, err := Run(t.Context(), in("listing", Config{Args: []string{os.DevNull}, Requests: 50}))
	if err != nil || report.Requests != 50 || report.Complete {
		t.Errorf("got %v, and %+v", err, report)
	}
}

func TestHooksKeepTheProgramOnThisMachine(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://127.0.0.1:1")
	_, err := Run(t.Context(), in("guards", Config{}))
	for _, want := range []string{
		"exit code 3 before it served HTTP; it was not allowed to connect to host.test (--allow=host.test allows that), nor connect to text.test",
		"tcp 127.0.0.1 udp 127.0.0.1",
		"lookup host.test: rtsearch refuses",
		"lookup text.test: rtsearch refuses",
		"would reach itself",
		`proxy ""`,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestProgramThatNeverServes(t *testing.T) {
	_, err := Run(t.Context(), in("guards", Config{Args: []string{"wait"}, Startup: time.Second}))
	if err == nil || !strings.Contains(err.Error(), "has not served HTTP") {
		t.Errorf("got %v", err)
	}
}

func TestFaultsInTests(t *testing.T) {
	config := in("library", Config{})
	config.Options.Test = true
	report := run(t, config, "TestRed of example.com/subjects/library fails by itself, and is left out")
	checkCrashes(t, report, "library/library.go")
	if got := unreached(report); !slices.Equal(got, []string{"os.Remove"}) {
		t.Errorf("it has not reached %q", got)
	}
	again, err := Replay(t.Context(), config, report.Crashes)
	if err != nil {
		t.Fatal(err)
	}
	checkCrashes(t, again, "library/library.go")
}
