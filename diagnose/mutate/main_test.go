package mutate

// This file has what the tests share. Most tests mutate a "subject": one of the small packages in testdata, which
// is a module of its own. Building a subject costs more than mutating it, so the tests that leave the source
// alone share one copy of that module, and one build of each subject.

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

func TestMain(m *testing.M) {
	instrument.Intercept()
	defer shared.close()
	m.Run()
}

// These are the operators that most tests use, because their mutants are few and easy to predict.
var (
	removals   = []site.Operator{site.StatementRemoved}
	boundaries = []site.Operator{site.Boundary}
)

// shared holds the copy of testdata and the builds that tests share.
var shared sharedBuilds

type sharedBuilds struct {
	mu      sync.Mutex
	tempDir string
	suites  map[string]*instrument.Suite // by the name of the subject
}

// build returns the shared build of a subject, and makes it if this is the first call for that subject.
func (s *sharedBuilds) build(t *testing.T, name string) *instrument.Suite {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tempDir == "" {
		dir, err := os.MkdirTemp("", "mutate-test")
		must(t, err)
		s.tempDir = dir
		s.suites = make(map[string]*instrument.Suite)
		must(t, os.CopyFS(filepath.Join(dir, "module"), os.DirFS("testdata")))
	}
	if s.suites[name] == nil {
		options := instrument.Options{Kind: instrument.Mutants, Dir: filepath.Join(s.tempDir, "module")}
		built, err := instrument.BuildSuite(context.Background(), []string{"./" + name + "/..."}, options)
		must(t, err)
		s.suites[name] = built
	}
	return s.suites[name]
}

func (s *sharedBuilds) close() {
	for _, built := range s.suites {
		built.Close()
	}
	_ = os.RemoveAll(s.tempDir)
}

// A subject is a package in a copy of testdata, as one test sees it.
type subject struct {
	t       *testing.T
	name    string            // the package's folder
	root    string            // the folder of the module
	cache   string            // holds this test's journal
	scratch string            // a folder outside the module, to which the subject's tests may write
	built   *instrument.Suite // the shared build; nil if the test has its own copy of the module

	healthyRunTimedOut atomic.Bool // a run has timed out before it has printed hangNotice
}

// hangNotice is what a subject's test prints just before it hangs.
const hangNotice = "hanging on purpose"

// sharedSubject returns a subject whose files the test must not change.
func sharedSubject(t *testing.T, name string) *subject {
	t.Helper()
	testenv.SkipIfShort(t)
	built := shared.build(t, name)
	return &subject{t: t, name: name, root: built.Mutation.Root, cache: t.TempDir(), scratch: t.TempDir(), built: built}
}

// privateSubject returns a subject in a new copy of the module, which the test may change.
// Each run builds the subject again.
func privateSubject(t *testing.T, name string) *subject {
	t.Helper()
	testenv.SkipIfShort(t)
	root := filepath.Join(t.TempDir(), "module")
	must(t, os.CopyFS(root, os.DirFS("testdata")))
	return &subject{t: t, name: name, root: root, cache: t.TempDir(), scratch: t.TempDir()}
}

// tryRun mutates the subject. Unless config has a timeout, no run times out, however loaded the machine is.
func (s *subject) tryRun(ctx context.Context, config Config) (*Report, error) {
	config.Patterns = []string{"./" + s.name + "/..."}
	config.Options.Dir = s.root
	config.Cache = s.cache
	config.Permit.Write = append(slices.Clone(config.Permit.Write), s.scratch)
	if config.Timeout == 0 {
		config.Timeout = time.Hour
	}
	config.onRun = func(run *suite.ProcessResult) {
		if run.TimedOut && !strings.Contains(run.Output, hangNotice) {
			s.healthyRunTimedOut.Store(true)
		}
	}
	if s.built == nil {
		return Run(ctx, config)
	}
	return runCampaign(ctx, config, s.built, nil)
}

// run mutates the subject, and checks that the report's warnings start with the given texts.
func (s *subject) run(config Config, warnings ...string) *Report {
	s.t.Helper()
	report, err := s.tryRun(s.t.Context(), config)
	must(s.t, err)
	check(s.t, matchWarnings(report, warnings...))
	return report
}

// read returns the text of a file, given its path from the subject's folder.
func (s *subject) read(path string) string {
	s.t.Helper()
	return readFile(s.t, filepath.Join(s.root, s.name, path))
}

// write writes a file, given its path from the subject's folder.
func (s *subject) write(path, text string) {
	s.t.Helper()
	must(s.t, os.WriteFile(filepath.Join(s.root, s.name, path), []byte(text), 0o666))
}

// replace replaces the first occurrence of old in a file, given its path from the subject's folder.
func (s *subject) replace(path, old, replacement string) {
	s.t.Helper()
	text := s.read(path)
	if !strings.Contains(text, old) {
		s.t.Fatalf("%s lacks %q", path, old)
	}
	s.write(path, strings.Replace(text, old, replacement, 1))
}

// withGrowingTimeout is for a test that needs some run of the named subject to time out. A short timeout keeps such
// a test quick, but on a loaded machine it can also end a healthy run. If that has happened and attempt returns an
// error, attempt is called again with a new subject and a longer timeout. Any other error fails the test at once.
func withGrowingTimeout(t *testing.T, name string, attempt func(s *subject, timeout time.Duration) error) {
	t.Helper()
	for _, timeout := range []time.Duration{time.Second, 5 * time.Second} {
		s := sharedSubject(t, name)
		err := attempt(s, timeout)
		if err == nil || !s.healthyRunTimedOut.Load() {
			check(t, err)
			return
		}
		t.Logf("a timeout of %v has ended a healthy run: %v", timeout, err)
	}
	check(t, attempt(sharedSubject(t, name), 30*time.Second))
}

// matchWarnings returns an error unless the report has one warning for each prefix, in the same order.
func matchWarnings(report *Report, prefixes ...string) error {
	if !slices.EqualFunc(report.Warnings, prefixes, strings.HasPrefix) {
		return fmt.Errorf("the warnings are %q, want %q", report.Warnings, prefixes)
	}
	return nil
}

// matchWantComments returns an error unless each line with a "// want" comment has the results that the comment
// lists. The list has the summary of each mutant on the line, in the report's order, separated by "; ".
func matchWantComments(report *Report) error {
	if len(report.Sources) == 0 {
		return errors.New("there are no mutants")
	}
	var errs []error
	for path, src := range report.Sources {
		for i, line := range strings.Split(src, "\n") {
			_, want, ok := strings.Cut(line, "// want ")
			if !ok {
				continue
			}
			var summaries []string
			for _, m := range report.Mutants {
				if m.Path == path && m.Line == i+1 {
					summaries = append(summaries, m.Summary())
				}
			}
			if got := strings.Join(summaries, "; "); got != want {
				errs = append(errs, fmt.Errorf("%s:%d has %q, want %q", path, i+1, got, want))
			}
		}
	}
	return errors.Join(errs...)
}

// findMutant returns the first mutant of a report for which match is true.
func findMutant(t *testing.T, report *Report, match func(*Mutant) bool) *Mutant {
	t.Helper()
	i := slices.IndexFunc(report.Mutants, match)
	if i < 0 {
		t.Fatal("the report lacks the expected mutant")
	}
	return report.Mutants[i]
}

// encode returns the stored form of a report, as the command writes it.
func encode(t *testing.T, report *Report) string {
	t.Helper()
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for event := range report.Events() {
		must(t, encoder.Encode(event))
	}
	return lines.String()
}

// decode reads the stored form of a report.
func decode(t *testing.T, stored string) *Report {
	t.Helper()
	report, err := Read(strings.NewReader(stored))
	must(t, err)
	return report
}

// storeAndRead returns what is left of a report after it has been stored and read again.
func storeAndRead(t *testing.T, report *Report) *Report {
	t.Helper()
	return decode(t, encode(t, report))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// must ends the test if err is not nil.
func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// check fails the test if err is not nil, but lets it go on.
func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}
