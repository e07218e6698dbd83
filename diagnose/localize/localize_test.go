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

func TestFaultySQLOfThePaperRanksFirst(t *testing.T) {
	report := rankSubject(t, "sales", localize.Config{})
	if report.Failed != 2 || report.Passed != 5 {
		t.Errorf("%d tests fail and %d pass, want 2 and 5", report.Failed, report.Passed)
	}
	checkCallsAndColumns(t, report,
		"0.82 sql SELECT product, price FROM sale WHERE merchant_id >= ?",
		"0.00 sql SELECT product, price FROM sale WHERE customer_id = ?",
		"0.82 column merchant_id",
		"0.53 column price",
		"0.53 column product",
		"0.00 column customer_id")

	// Every test reaches every statement, so the statements alone would not locate the fault.
	statements := report.Suspects[1 : len(report.Suspects)-1]
	if len(statements) != 11 {
		t.Errorf("there are %d statements, want 11", len(statements))
	}
	for _, s := range statements {
		if got := fmt.Sprintf("%.2f %s %s", s.Score, s.Kind, s.DescribeRank()); got != "0.53 statement 2–12" {
			t.Errorf("%s has the score, kind and ranks %s", s.Text, got)
		}
	}

	top := report.Suspects[0]
	wantTests := []string{"TestSold/merchant_1", "TestSold/merchant_2"}
	if got := slices.Sorted(slices.Values(top.Tests)); !slices.Equal(got, wantTests) {
		t.Errorf("the top suspect has the failing tests %q, want %q", got, wantTests)
	}
	if got := fmt.Sprint(top.Examples[2]); got != "{TestSold/merchant_3 false "+top.Text+" [3]}" {
		t.Errorf("the top suspect's last example is %s, want the passing test's", got)
	}
	if len(top.Marks) != 3 {
		t.Errorf("the top suspect has the marks %+v, want one for each of 3 columns", top.Marks)
	}
	for _, m := range top.Marks {
		if top.Text[m.Start:m.End] != m.Name || m.Suspicious != (m.Name == "merchant_id") {
			t.Errorf("the top suspect has the wrong mark %+v", m)
		}
	}
}

func TestTarantulaRanksTheFaultySQLFirst(t *testing.T) {
	report := rankSubject(t, "sales", localize.Config{Formula: localize.Tarantula})
	checkCallsAndColumns(t, report,
		"0.83 sql SELECT product, price FROM sale WHERE merchant_id >= ?",
		"0.00 sql SELECT product, price FROM sale WHERE customer_id = ?",
		"0.83 column merchant_id",
		"0.50 column price",
		"0.50 column product",
		"0.00 column customer_id")
}

func TestRequestsAndPathsAreRankedByTheirShapes(t *testing.T) {
	report := rankSubject(t, "outside", localize.Config{})
	tempDir := filepath.Join(os.TempDir(), "*")
	checkCallsAndColumns(t, report,
		"0.71 http GET http://127.0.0.1:*/user's/*",
		"0.71 file "+tempDir+"/settings.jsn",
		"0.50 http GET http://127.0.0.1:*/users/*",
		"0.00 http GET http://127.0.0.1:*/users/*?a=*&b=*",
		"0.00 file "+tempDir+"/settings.json")
}

func TestEachFormOfStatementIsCounted(t *testing.T) {
	report := rankSubject(t, "forms", localize.Config{})
	checkWantComments(t, "forms", report)
}

// .ci/run runs this test with each release of Go.
func TestHooksCreditTheRightTest(t *testing.T) {
	report := rankSubject(t, "owners", localize.Config{Rerun: localize.RerunNone}, "no test has passed")
	checkWantComments(t, "owners", report)
}

func TestOtherTestsStillRunAfterACrash(t *testing.T) {
	report := rankSubject(t, "crashes", localize.Config{}, "the subtests of TestNewNames have new names")
	checkWantComments(t, "crashes", report)
	verdicts := make(map[string]string)
	for _, test := range report.Tests {
		name := strings.TrimRight(test.Name, "0123456789") // the subtests of TestNewNames have random numbers
		verdicts[name] += test.Verdict + test.Rerun
	}
	want := map[string]string{
		"TestBefore":             "failed" + "passed", // two packages have a test of this name
		"TestSkipped":            "skipped",
		"TestExit":               "exited",
		"TestExitZero":           "exited",
		"TestPanic":              "panicked",
		"TestGoroutine":          "panicked",
		"TestFatal":              "panicked",
		"TestOverflow":           "panicked",
		"TestDeadlock":           "hung",
		"TestNewNames/":          "panicked",
		"TestTable/first":        "failed",
		"TestTable/second":       "panicked",
		"TestTable/third":        "failed",
		"TestTable/again":        "panicked",
		"TestParent":             "failed",
		"TestParent/fine":        "passed",
		"TestParallel/killed":    "panicked",
		"TestParallel/bystander": "failed",
		"TestLate":               "panicked",
		"TestVictim":             "failed",
		"Example_panics":         "failed",
		"Example_after":          "failed",
	}
	if !maps.Equal(verdicts, want) {
		t.Errorf("the verdicts are\n%v\nwant\n%v", verdicts, want)
	}
}
