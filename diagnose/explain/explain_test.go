package explain

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

// endingsConfig returns a configuration for testdata/endings, whose first argument says how it fails on "!".
func endingsConfig(input string, args ...string) Config {
	return stdinConfig("./testdata/endings", input, args...)
}

// digitsPattern is the true condition of the subject "digits".
const digitsPattern = `(?s)^id=\d{9,}.*$`

// The program exits with 3 on "!", but panics on "?".
func TestAnotherFailureCountsAsPassing(t *testing.T) {
	report := runAnalysis(t, newTestAnalysis(t, endingsConfig("Hello, world!\n", "exit")))
	if want := `(?s)^[^?]*![^?]*$`; report.Pattern != want {
		t.Errorf("the pattern is %s, want %s", report.Pattern, want)
	}
	if report.Failure.Message != "exit code 3" {
		t.Errorf("the failure is %v, want exit code 3", report.Failure)
	}
	if !report.Complete || report.Precision != 1 || report.Recall != 1 {
		t.Errorf("got %+v, want a complete answer with full precision and recall", report)
	}
	if !slices.ContainsFunc(report.NearMisses, func(miss NearMiss) bool { return miss.Input == "" }) {
		t.Errorf("the near misses are %q, want the empty input among them", report.NearMisses)
	}
	wantPause := "rtsearch find --at=testdata/endings/main.go:23 '' ./testdata/endings -- exit"
	if !strings.HasSuffix(report.Pause, wantPause) {
		t.Errorf("the command to pause is %s, want it to end with %s", report.Pause, wantPause)
	}
	classWhenTrue := make(map[string]Class)
	for _, b := range report.Branches {
		if b.Outcome {
			classWhenTrue[b.Expr] = b.Class
		}
	}
	for expr, want := range map[string]Class{
		`bytes.Contains(input, []byte("?"))`: PassingOnly,
		`bytes.Contains(input, []byte("!"))`: FailingOnly,
	} {
		if got := classWhenTrue[expr]; got != want {
			t.Errorf("the class of %s is %q, want %q", expr, got, want)
		}
	}
}

// Without "k=", the program also exits with 1, but prints another message.
func TestAnotherErrorWithTheSameExitCodeCountsAsPassing(t *testing.T) {
	report := runUntilShrunk(t, newTestAnalysis(t, stdinConfig("./testdata/fatal", "k=Hello, world!")))
	if report.Smallest != "k=!" || !strings.Contains(report.Failure.Message, "forbidden sign") {
		t.Errorf("the smallest input is %q, and the failure is %v", report.Smallest, report.Failure)
	}
}

// With a query, the way in which the program ends does not matter.
func TestAppearanceOfATextIsAFailure(t *testing.T) {
	config := stdinConfig("./testdata/fatal", "k=Hello, world!")
	config.Match = compileQuery(t, query.Query{Text: "FORBIDDEN", IgnoreCase: true, AsShown: true})
	report := runUntilShrunk(t, newTestAnalysis(t, config))
	if report.Smallest != "k=!" || report.Failure.Kind != kindMatch {
		t.Errorf("the smallest input is %q, and the failure is %v", report.Smallest, report.Failure)
	}
	if want := "rtsearch find -i --at=testdata/fatal/main.go:29 -e FORBIDDEN"; !strings.Contains(report.Pause, want) {
		t.Errorf("the command to pause is %s, want it to contain %s", report.Pause, want)
	}
}

// checkShrunkToExclamationMark checks the report of testdata/endings after runUntilShrunk.
func checkShrunkToExclamationMark(t *testing.T, report *Report, wantKind string, wantLine int) {
	t.Helper()
	if f := report.Failure; f.Kind != wantKind || f.Line != wantLine {
		t.Errorf("the failure is %+v, want the kind %q at line %d", f, wantKind, wantLine)
	}
	if report.Smallest != "!" || report.Complete {
		t.Errorf(`got %+v, want an incomplete answer with the smallest input "!"`, report)
	}
}

func TestUsingTooMuchMemoryIsAFailure(t *testing.T) {
	config := endingsConfig("Hello, world!\n", "memory")
	config.Memory = 50 << 20
	checkShrunkToExclamationMark(t, runUntilShrunk(t, newTestAnalysis(t, config)), kindMemory, 0)
}

func TestInputThatFailsEveryOtherTimeIsFlaky(t *testing.T) {
	for name, passesFirst := range map[string]bool{"first run fails": false, "first run passes": true} {
		t.Run(name, func(t *testing.T) {
			// The program passes and removes this file if it exists. Otherwise it creates the file and fails.
			marker := filepath.Join(t.TempDir(), "marker")
			if passesFirst {
				if err := os.WriteFile(marker, nil, 0o666); err != nil {
					t.Fatal(err)
				}
			}
			config := endingsConfig("!", "flaky", marker)
			config.Permit.Write = []string{filepath.Dir(marker)}
			report := runAnalysis(t, newTestAnalysis(t, config))
			if report.Verdict != Flaky || report.Pattern != "" {
				t.Errorf("got %+v, want the verdict %q and no pattern", report, Flaky)
			}
		})
	}
}

func TestRunReportsAnInputThatPasses(t *testing.T) {
	testenv.SkipIfShort(t)
	report, err := Run(t.Context(), endingsConfig("Hello", "exit"))
	if err != nil {
		t.Fatal(err)
	}
	if report.Verdict != Passes || report.Fails() {
		t.Errorf("got %+v, want the verdict %q", report, Passes)
	}
}

func TestRunRejectsBadConfigurations(t *testing.T) {
	for want, config := range map[string]Config{
		"there is no input":   {},
		"there is no channel": {Input: &Input{Channel: "pipe"}},
		"come from ReadInput": {Input: &Input{Channel: Fuzz}},
		"a limit is negative": {Input: &Input{Channel: Stdin}, Budget: -1},
		"and the limit is":    {Input: &Input{Channel: Stdin, Text: strings.Repeat("x", maxInputSize+1)}},
	} {
		if _, err := Run(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestInterruptionKeepsTheBestAnswer(t *testing.T) {
	config := subjectConfig("digits", "id=4815162342108")
	config.Budget = forever // even with -real-limits, the interruption has to come before the end of the budget
	report := runUntilFirstCondition(t, newTestAnalysis(t, config))
	if report.Complete || report.Pattern != digitsPattern {
		t.Errorf("got %+v, want an incomplete answer with the pattern %s", report, digitsPattern)
	}
}

func TestInterruptionEndsSlowScoringAfterTwoSeconds(t *testing.T) {
	if !*realLimitsFlag {
		t.Skip("the test needs the command's limits on time; give -real-limits to run it")
	}
	config := subjectConfig("digits", "id=4815162342108")
	config.Budget = 5 * time.Minute // ends the scoring if the interruption does not
	a := newTestAnalysis(t, config)
	var interrupted time.Time
	report := runUntil(t, a, func(p Progress) bool {
		if p.Stage == Scoring {
			<-a.oracle.ctx.Done() // the scoring is too slow for any limit
		}
		if interrupted.IsZero() && hasCondition(a) {
			interrupted = time.Now()
		}
		return !interrupted.IsZero()
	})
	if waited := time.Since(interrupted); waited < 2*time.Second {
		t.Errorf("the scoring was ended %v after the interruption, want at least 2s", waited)
	}
	if report.Seconds >= config.Budget.Seconds() {
		t.Error("the scoring has gone on until the end of the budget")
	}
	if report.Verdict != Unclear || report.Complete || report.Pattern != "" {
		t.Errorf("got %+v, want an incomplete answer with no pattern", report)
	}
}

func TestSpentBudgetLeavesTheInputUnexplained(t *testing.T) {
	const input = "id=4815162342108"
	config := subjectConfig("digits", input)
	config.Budget = time.Nanosecond // it is over before the first run ends
	report := runAnalysis(t, newTestAnalysis(t, config))
	if report.Verdict != Unclear || report.Complete || report.Pattern != "" || report.Smallest != input {
		t.Errorf("got %+v, want an incomplete answer with no pattern, and the input as it was", report)
	}
}

func TestInputOfSomeMegabytes(t *testing.T) {
	config := subjectConfig("digits", "id=1234567890123 "+strings.Repeat("The quick brown fox.\n", 300_000))
	t.Run("is shrunk", func(t *testing.T) {
		report := runUntilShrunk(t, newTestAnalysis(t, config))
		if len(report.Smallest) != 12 {
			t.Errorf("the smallest input has %d bytes, want 12", len(report.Smallest))
		}
	})
	t.Run("is explained", func(t *testing.T) {
		skipUnlessLong(t)
		report := runAnalysis(t, newTestAnalysis(t, config))
		if report.Pattern != digitsPattern {
			t.Errorf("the pattern is %s, want %s: %s", report.Pattern, digitsPattern, report.Message)
		}
	})
}

func TestChecksumHasNoSimpleCondition(t *testing.T) {
	skipUnlessLong(t)
	input := "checksum"
	for !subjectPanics("checksum", input) {
		input += "x"
	}
	config := subjectConfig("checksum", input)
	config.Budget = DefaultBudget / 3 // the answer never stops changing, and is unclear however far the search gets
	report := runAnalysis(t, newTestAnalysis(t, config))
	if report.Verdict != Unclear || report.Pattern != "" || !subjectPanics("checksum", report.Smallest) {
		t.Errorf("got %+v, want no pattern, and a smallest input that fails", report)
	}
}
