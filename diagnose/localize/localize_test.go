package localize_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/localize"
)

func TestExampleOfThePaper(t *testing.T) {
	report := run(t, "sales", localize.Config{})
	if report.Failed != 2 || report.Passed != 5 {
		t.Errorf("%d tests fail, and %d pass", report.Failed, report.Passed)
	}
	checkRows(t, report,
		"0.82 sql SELECT product, price FROM sale WHERE merchant_id >= ?",
		"0.00 sql SELECT product, price FROM sale WHERE customer_id = ?",
		"0.82 column merchant_id", "0.53 column price", "0.53 column product", "0.00 column customer_id")
	statements := report.Suspects[1 : len(report.Suspects)-1]
	for _, s := range statements {
		if got := fmt.Sprintf("%.2f %s %s", s.Score, s.Kind, s.Places()); got != "0.53 statement 2–12" {
			t.Errorf("%s is %s", s.Text, got)
		}
	}
	top := report.Suspects[0]
	if got := slices.Sorted(slices.Values(top.Tests)); len(statements) != 11 || !slices.Equal(got, []string{"TestSold/merchant_1", "TestSold/merchant_2"}) {
		t.Errorf("there are %d statements, and the first row has the tests %q", len(statements), got)
	}
	if got := fmt.Sprint(top.Examples[2]); got != "{TestSold/merchant_3 false "+top.Text+" [3]}" {
		t.Errorf("its last example is %s", got)
	}
	for _, m := range top.Marks {
		if top.Text[m.Start:m.End] != m.Name || m.Suspicious != (m.Name == "merchant_id") || len(top.Marks) != 3 {
			t.Errorf("it has the marks %+v", top.Marks)
		}
	}
}

func TestTarantula(t *testing.T) {
	checkRows(t, run(t, "sales", localize.Config{Formula: localize.Tarantula}),
		"0.83 sql SELECT product, price FROM sale WHERE merchant_id >= ?",
		"0.00 sql SELECT product, price FROM sale WHERE customer_id = ?",
		"0.83 column merchant_id", "0.50 column price", "0.50 column product", "0.00 column customer_id")
}

func TestRequestsAndPaths(t *testing.T) {
	temporary := filepath.Join(os.TempDir(), "*")
	checkRows(t, run(t, "outside", localize.Config{}),
		"0.71 http GET http://127.0.0.1:*/user's/*", "0.71 file "+temporary+"/settings.jsn",
		"0.50 http GET http://127.0.0.1:*/users/*",
		"0.00 http GET http://127.0.0.1:*/users/*?a=*&b=*", "0.00 file "+temporary+"/settings.json")
}

func TestFormsOfStatement(t *testing.T) { checkLines(t, "forms", run(t, "forms", localize.Config{})) }

// .ci/run runs this with each release of Go.
func TestHooksCreditTheRightTest(t *testing.T) {
	checkLines(t, "owners", run(t, "owners", localize.Config{Rerun: localize.RerunNone}, "no test has passed"))
}

func TestCrashCostsNoOtherTest(t *testing.T) {
	report := run(t, "crashes", localize.Config{}, "the subtests of TestNewNames have new names")
	checkLines(t, "crashes", report)
	got := make(map[string]string)
	for _, test := range report.Tests {
		got[strings.TrimRight(test.Name, "0123456789")] += test.Verdict + test.Rerun
	}
	want := map[string]string{
		"TestBefore": "failedpassed", "TestNewNames/": "panicked", "TestTable/again": "panicked", "TestSkipped": "skipped", "TestExit": "exited", "TestExitZero": "exited",
		"TestPanic": "panicked", "TestGoroutine": "panicked", "TestFatal": "panicked", "TestOverflow": "panicked", "TestDeadlock": "hung",
		"TestTable/first": "failed", "TestTable/second": "panicked", "TestTable/third": "failed", "TestParent": "failed", "TestParent/fine": "passed",
		"TestParallel/killed": "panicked", "TestParallel/bystander": "failed", "TestLate": "panicked", "TestVictim": "failed",
		"Example_panics": "failed", "Example_after": "failed",
	}
	if !maps.Equal(got, want) {
		t.Errorf("the verdicts are\n%v\nwant\n%v", got, want)
	}
}
