package explain_test

import (
	"os"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/explain"
	"github.com/rtsearch/rtsearch/instrument"
)

func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}

func subject(name, input string) explain.Config {
	return explain.Config{
		Input: &explain.Input{Channel: explain.Stdin, Text: input}, Package: "./testdata/subjects/cmd", Args: []string{name}, Seed: *seed,
	}
}

func explainSubject(t *testing.T, name, input string) *explain.Report {
	t.Helper()
	config := subject(name, input)
	if !*all { // which measures what the usual budget gives
		config.Budget = 10 * explain.DefaultBudget // it ends when nothing changes
	}
	report, err := explain.Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return report
}
