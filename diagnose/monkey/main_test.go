package monkey

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
)

func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}

func in(folder string, config Config) Config {
	config.Patterns, config.Options.Dir = []string{"./" + folder}, "testdata"
	return config
}

func run(t *testing.T, config Config, warnings ...string) *Report {
	t.Helper()
	config.Budget = 10 * DefaultBudget // it ends when it finds nothing new
	report, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	} else if fmt.Sprint(report.Warnings) != fmt.Sprint(warnings) || !report.Complete {
		t.Errorf("it is complete: %t, with the warnings %q", report.Complete, report.Warnings)
	}
	return report
}

// checkCrashes compares them with the comments of a file: "// want", a kind, and how its fault starts.
func checkCrashes(t *testing.T, report *Report, file string) {
	t.Helper()
	src, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	wanted := make(map[string]string)
	for i, line := range strings.Split(string(src), "\n") {
		if _, want, ok := strings.Cut(line, "// want "); ok {
			wanted[fmt.Sprint(filepath.Base(file), ":", i+1)] = want
		}
	}
	for _, c := range report.Crashes {
		at, got := fmt.Sprint(filepath.Base(c.File), ":", c.Line), fmt.Sprint(c.Kind, " ", c.faultKind())
		if want, ok := wanted[at]; !ok || !strings.HasPrefix(got, want) || !c.Reproduced || len(c.Requests) > 2 {
			t.Errorf("%s has %s, want %q: %+v", at, got, want, c)
		}
		delete(wanted, at)
	}
	if len(wanted) > 0 {
		t.Errorf("these were not found: %q", wanted)
	}
}

func unreached(report *Report) (names []string) {
	for _, r := range report.Routes {
		if !r.Reached {
			names = append(names, r.Pattern)
		}
	}
	for _, c := range report.Calls {
		if name, _, _ := strings.Cut(c.Expr, "("); !c.Reached {
			names = append(names, name)
		}
	}
	return names
}
