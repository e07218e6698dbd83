package suite

// A test that panics, exits or hangs takes its process with it, and the later tests never run.
// This file finds out which test that was, and starts new processes until every test has a verdict.

import (
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// finishedTests collects, over several processes, the first run of each test that has come to a verdict.
type finishedTests struct {
	tests    []*Test
	byID     map[testID]*Test
	skipped  []string           // the names of the tests that the next process is to skip
	culprits map[string][]*Test // the tests that have ended a process, by the name of their top-level test
}

// add adds a run of a test. A later run of a known test counts only if it turns a pass into
// a failure, or the reverse.
func (f *finishedTests) add(t *Test) {
	first := f.byID[t.id]
	switch {
	case t.Verdict == unfinished: // a later process runs the test again
	case first == nil:
		f.tests = append(f.tests, t)
		f.byID[t.id] = t
	case first.Verdict == Passed && t.Verdict.Failing(), first.Verdict.Failing() && t.Verdict == Passed:
		first.RerunVerdict = t.Verdict
	}
}

// addProcess adds the tests of a process, and notes which of them the next process is to skip.
func (f *finishedTests) addProcess(p *ProcessResult) {
	for _, t := range p.Tests {
		f.add(t)
		// A subtest may depend on what earlier subtests have done, so a subtest that has not
		// ended the process runs again.
		if t.Verdict.endsProcess() || t.Verdict != unfinished && t.IsTopLevel() {
			f.skipped = append(f.skipped, t.Name)
		}
	}
}

// runToEnd runs all tests but the skipped ones, in as many processes as it takes to give each a verdict.
func (r *packageRun) runToEnd(ctx context.Context, skipped []string) (*finishedTests, error) {
	finished := &finishedTests{byID: make(map[testID]*Test), skipped: skipped, culprits: make(map[string][]*Test)}
	for {
		p, err := r.runProcess(ctx, finished.skipped)
		if err == nil && len(p.Suspects) > 1 {
			finished.addProcess(p)
			p, err = r.runSerially(ctx, finished.skipped)
		}
		if err == nil && len(p.Suspects) > 0 {
			err = r.blame(ctx, finished, p)
		}
		if err != nil {
			return nil, err
		}
		finished.addProcess(p)
		if p.lost > 0 {
			const format = "there was no room to record %d tests or commands of %s; name fewer with -- -test.run"
			r.warn(format, p.lost, r.binary.ImportPath)
		}
		if !p.CutShort() {
			return finished, r.checkLastProcess(p, finished)
		}
	}
}

// runProcess runs the binary once, with the given arguments after the configured arguments.
func (r *packageRun) runProcess(ctx context.Context, skipped []string, args ...string) (*ProcessResult, error) {
	return r.Run(ctx, RunOptions{
		Args:     slices.Concat(r.Args, args),
		Skipped:  skipped,
		Timeout:  r.Timeout,
		Progress: r.Progress,
	})
}

// runSerially runs one test at a time, so that a crash or a hang has only one suspect.
func (r *packageRun) runSerially(ctx context.Context, skipped []string) (*ProcessResult, error) {
	p, err := r.runProcess(ctx, skipped, "-test.parallel=1")
	if err == nil && len(p.Suspects) == 0 {
		r.warn("the tests of %s crashed or hung while several ran in parallel, but not one at a time", r.binary.ImportPath)
	}
	return p, err
}

// blame gives the first suspect of a process the verdict that says how the process ended.
//
// A subtest whose name is new in each run cannot be skipped, and would end one process after another.
// So if a top-level test keeps ending processes, blame checks that its previous culprit can still
// be run by name. If it cannot, the rest of the top-level test is left out.
func (r *packageRun) blame(ctx context.Context, finished *finishedTests, p *ProcessResult) error {
	culprit := p.Suspects[0]
	culprit.Verdict = p.Ending
	top := culprit.topLevel()
	earlier := finished.culprits[top.Name]
	finished.culprits[top.Name] = append(earlier, culprit)
	// The check costs a process, so it is made only after 1, 2, 4, 8, ... earlier culprits.
	if bits.OnesCount(uint(len(earlier))) != 1 {
		return nil
	}
	previous := earlier[len(earlier)-1]
	alone, err := r.runProcess(ctx, nil, "-test.run="+previous.Pattern())
	if err != nil || slices.ContainsFunc(alone.Tests, func(t *Test) bool { return t.Name == previous.Name }) {
		return err
	}
	r.warn("the subtests of %s have new names in each run, so those after %s are left out", top.Name, previous.Name)
	p.Tests = slices.DeleteFunc(p.Tests, func(t *Test) bool { return t.topLevel() == top })
	finished.skipped = append(finished.skipped, top.Name)
	return nil
}

// checkLastProcess reports a last process whose failure no test accounts for.
// Rejected flags are an error, and any other such failure is a warning.
func (r *packageRun) checkLastProcess(p *ProcessResult, finished *finishedTests) error {
	failing := func(t *Test) bool { return t.Verdict.Failing() }
	if p.ExitCode == 0 || p.Ending == Exited && slices.ContainsFunc(p.Tests, failing) {
		return nil
	}
	if err := r.UsageError(p); err != nil {
		return err
	}
	how := fmt.Sprint("ended with exit code ", p.ExitCode)
	if p.Ending == Hung {
		how = "hung"
	}
	when := "outside any test"
	if len(finished.tests) == 0 {
		when = "before any test"
	}
	r.warn("the tests of %s %s %s%s", r.binary.ImportPath, how, when, child.QuoteOutput(p.Output))
	return nil
}
