package explain

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/instrument"
)

func TestRegressionTestFitsTheChannelAndTheFailure(t *testing.T) {
	dir := t.TempDir()
	for _, test := range []struct {
		name    string
		channel Channel
		failure Failure
		want    []string // parts of the test's source
	}{
		{"panic", Stdin, Failure{Kind: "panic"}, []string{"cmd.Stdin =", "panic: |", "1500*time.Millisecond"}},
		{"exit", File, Failure{Kind: crash.Exit, exitCode: 3}, []string{`"rows.csv"`, "ExitCode() == 3"}},
		{"signal", Stdin, Failure{Kind: crash.Exit, exitCode: 137, signaled: true}, []string{"ExitCode() == -1"}},
		{"match", Argument, Failure{Kind: kindMatch}, []string{`"(?m)(?i)a\\.b"`, `"{}", input`, `os.Chdir("..")`}},
	} {
		t.Run(test.name, func(t *testing.T) {
			config := &Config{Input: &Input{Channel: test.channel, Path: "data/rows.csv"}, Timeout: 1500 * time.Millisecond}
			config.Options.Dir = filepath.Dir(dir)
			if test.failure.Kind == kindMatch {
				config.Match = compileQuery(t, query.Query{Text: "a.b", IgnoreCase: true})
			}
			o := newOracle(&program{config: config, binary: &instrument.Binary{PackageDir: dir}})
			o.matchIsPrinted = true
			report := &Report{Failure: &test.failure, Smallest: "!", oracle: o}
			contents, err := report.testContents(filepath.Join(dir, "input_test.go"))
			if err != nil {
				t.Fatal(err)
			}
			for _, want := range test.want {
				if !strings.Contains(string(contents), want) {
					t.Errorf("the test lacks %s:\n%s", want, contents)
				}
			}
		})
	}
}

func compileQuery(t *testing.T, q query.Query) *query.Compiled {
	t.Helper()
	compiled, err := query.Compile(q)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}
