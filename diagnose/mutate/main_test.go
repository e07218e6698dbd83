package mutate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
)

func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}

// A module is a copy of testdata.
type module struct {
	*testing.T
	dir, cache string
}

func newModule(t *testing.T) module {
	t.Parallel()
	m := module{t, filepath.Join(t.TempDir(), "module"), t.TempDir()}
	m.check(os.CopyFS(m.dir, os.DirFS("testdata")))
	return m
}

func (m module) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m module) config(name string, config Config) Config {
	config.Patterns, config.Options.Dir, config.Cache = []string{"./" + name + "/..."}, m.dir, m.cache
	config.Permit.Write = append(config.Permit.Write, m.cache) // where some tests keep count of their runs
	return config
}

// run mutates a folder, and checks how each warning starts.
func (m module) run(name string, config Config, warnings ...string) *Report {
	m.Helper()
	report, err := Run(m.Context(), m.config(name, config))
	m.check(err)
	if !slices.EqualFunc(report.Warnings, warnings, strings.HasPrefix) {
		m.Errorf("the warnings are %q, want %q", report.Warnings, warnings)
	}
	return report
}

func (m module) read(path string) string {
	m.Helper()
	src, err := os.ReadFile(filepath.Join(m.dir, path))
	m.check(err)
	return string(src)
}

func (m module) replace(path, old, next string) {
	m.Helper()
	if !strings.Contains(m.read(path), old) {
		m.Fatalf("%s lacks %q", path, old)
	}
	m.write(path, strings.Replace(m.read(path), old, next, 1))
}

func (m module) write(path, text string) {
	m.Helper()
	m.check(os.WriteFile(filepath.Join(m.dir, path), []byte(text), 0o666))
}

// checkLines compares the verdicts on each line with its comment: "// want", and a list of them in the report's order.
func (m module) checkLines(report *Report) {
	m.Helper()
	if len(report.Sources) == 0 {
		m.Error("there are no mutants")
	}
	for path, src := range report.Sources {
		for i, line := range strings.Split(src, "\n") {
			var got []string
			for _, mutant := range report.Mutants {
				if mutant.Path == path && mutant.Line == i+1 {
					got = append(got, mutant.Summary())
				}
			}
			if _, want, ok := strings.Cut(line, "// want "); ok && strings.Join(got, "; ") != want {
				m.Errorf("%s:%d has %q, want %s", path, i+1, got, want)
			}
		}
	}
}
