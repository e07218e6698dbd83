package explain_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/explain"
	"github.com/rtsearch/rtsearch/diagnose/explain/testdata/subjects"
)

func failing(input string, args ...string) explain.Config {
	config := subject("", input)
	config.Package, config.Args, config.Budget = "./testdata/endings", args, 10*explain.DefaultBudget
	return config
}

// until runs explain, and interrupts it once a stage has begun.
func until(t *testing.T, stage explain.Stage, config explain.Config) *explain.Report {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	config.Progress = func(p explain.Progress) {
		if p.Stage == stage {
			interrupt()
		}
	}
	report, err := explain.Run(ctx, config)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestAnotherFailureIsNoPartOfTheCondition(t *testing.T) {
	report := until(t, "", failing("Hello, world!\n", "exit"))
	if report.Pattern != `(?s)^[^?]*![^?]*$` || report.Failure.Message != "exit code 3" || !report.Complete || report.Precision != 1 || report.Recall != 1 {
		t.Errorf("got %+v", report)
	}
	if !slices.ContainsFunc(report.NearMisses, func(m explain.NearMiss) bool { return m.Input == "" }) || !strings.HasSuffix(report.Pause, "rtsearch find --at=testdata/endings/main.go:23 '' ./testdata/endings -- exit") {
		t.Errorf("the near misses are %q, and the command is %s", report.NearMisses, report.Pause)
	}
	classes := make(map[string]explain.Class)
	for _, b := range report.Branches {
		if b.Outcome {
			classes[b.Expr] = b.Class
		}
	}
	if classes[`bytes.Contains(input, []byte("?"))`] != explain.PassingOnly || classes[`bytes.Contains(input, []byte("!"))`] != explain.FailingOnly {
		t.Errorf("the classes are %v", classes)
	}
}

func TestAnotherErrorWithTheSameExitCodeIsNoPartOfTheCondition(t *testing.T) {
	config := failing("k=Hello, world!")
	config.Package = "./testdata/fatal"
	report := until(t, "scoring", config)
	if report.Smallest != "k=!" || !strings.Contains(report.Failure.Message, "forbidden sign") {
		t.Errorf("the smallest input is %q, and the failure is %v", report.Smallest, report.Failure)
	}
}

func TestLimits(t *testing.T) {
	for name, want := range map[string]explain.Failure{"loop": {Kind: "hang", Line: 26}, "child": {Kind: "hang", Line: 29}, "memory": {Kind: "memory"}} {
		t.Run(name, func(t *testing.T) {
			config := failing("Hello, world!\n", name)
			config.Memory, config.Timeout = 100<<20, time.Second
			if name == "memory" {
				config.Timeout = 20 * time.Second // a busy machine is slow to hand out pages
			}
			report := until(t, "generalising", config)
			if f := report.Failure; f.Kind != want.Kind || f.Line != want.Line || report.Smallest != "!" || report.Complete {
				t.Errorf("got %+v, with %+v", report, f)
			}
		})
	}
}

func TestSlowInputDoesNotHang(t *testing.T) {
	config := failing("!", "slow")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	config.Progress = func(p explain.Progress) {
		if p.Runs > 900 {
			interrupt()
		}
	}
	if report, err := explain.Run(ctx, config); err != nil || !holds(report)("a!") || holds(report)("#") {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestFlaky(t *testing.T) {
	for _, passesFirst := range []bool{false, true} {
		mark := filepath.Join(t.TempDir(), "mark")
		if passesFirst {
			_ = os.WriteFile(mark, nil, 0o666)
		}
		config := failing("!", "flaky", mark)
		config.Permit.Write = []string{filepath.Dir(mark)}
		if report := until(t, "", config); report.Verdict != explain.Flaky || report.Pattern != "" {
			t.Errorf("got %+v", report)
		}
	}
}

func TestInterruptionKeepsTheBestAnswer(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	config := subject("digits", "id=4815162342108")
	config.Budget, config.Progress = time.Hour, func(p explain.Progress) {
		if p.Runs > 2500 {
			interrupt()
		}
	}
	report, err := explain.Run(ctx, config)
	if err != nil || report.Complete || report.Pattern != `(?s)^id=\d{9,}.*$` {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestInputOfSomeMegabytes(t *testing.T) {
	report := explainSubject(t, "digits", "id=1234567890123 "+strings.Repeat("The quick brown fox.\n", 300_000))
	if report.Pattern != `(?s)^id=\d{9,}.*$` || len(report.Smallest) != 12 {
		t.Errorf("got %s, with %d bytes: %s", report.Pattern, len(report.Smallest), report.Message)
	}
}

func TestNoSimpleCondition(t *testing.T) {
	input := "checksum"
	for !panics(subjects.All["checksum"], input) {
		input += "x"
	}
	config := subject("checksum", input)
	config.Budget = explain.DefaultBudget / 3
	if report := until(t, "", config); report.Verdict != explain.Unclear || report.Pattern != "" || !panics(subjects.All["checksum"], report.Smallest) {
		t.Errorf("got %+v", report)
	}
}
