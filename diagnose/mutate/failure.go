package mutate

// This file reads the result of a test process: whether it has failed, in which test, and in what way.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
)

// hasFailed reports whether a run has failed. The failure of an excluded test does not count. That matters when
// TestMain is flaky, because it cannot be skipped as other tests can.
func (p *testPackage) hasFailed(run *suite.ProcessResult) bool {
	return run.ExitCode != 0 && !p.failedTest(run).excluded
}

// failedTest returns the test to blame for a run that has failed. It is p.testMain if no real test is to blame.
func (p *testPackage) failedTest(run *suite.ProcessResult) *topLevelTest {
	for _, name := range failingNames(run) {
		if t := p.byName[name]; t != nil {
			return t
		}
	}
	return p.testMain
}

// repeatsFailure reports whether a run fails as an earlier run did: in the same test, or with both runs ending
// early, in whichever test. A run that may have failed through a refusal of the sandbox repeats nothing.
func (p *testPackage) repeatsFailure(run, earlier *suite.ProcessResult) bool {
	if len(p.sandboxUse.newRefusals(run)) > 0 || !p.hasFailed(run) {
		return false
	}
	sameTest := slices.Contains(failingNames(run), p.failedTest(earlier).name)
	return sameTest || earlier.CutShort() && run.CutShort()
}

// failingNames returns the names of the top-level tests that have failed in a run, followed by the tests that may
// have ended it early. If the run has failed without either kind of test, the only name is [testMainName].
func failingNames(run *suite.ProcessResult) []string {
	failed := slices.DeleteFunc(slices.Clone(run.Tests), func(t *suite.Test) bool { return !t.Verdict.Failing() })
	var names []string
	for _, t := range slices.Concat(failed, run.Suspects) {
		if !slices.Contains(names, t.TopLevelName()) {
			names = append(names, t.TopLevelName())
		}
	}
	if names == nil && run.ExitCode != 0 {
		return []string{testMainName}
	}
	return names
}

// describeFailure returns the result of a mutant that has made a run fail. The caller sets [Result.Killer].
func describeFailure(run *suite.ProcessResult) Result {
	result := Result{Status: Killed, KilledBy: innermostFailedTest(run), Output: run.Output}
	if result.KilledBy != "" {
		return result
	}

	// No test has reported a failure, so the process has ended in another way.
	if len(run.Suspects) > 0 {
		result.KilledBy = run.Suspects[0].Name
	}
	switch {
	case run.OutOfMemory:
		result.Reason = "it takes too much memory"
	case run.Ending == suite.Hung:
		result.Status = TimedOut
	case len(run.Tests) == 0:
		result.Trivial = true
		result.Reason = "trivial, it crashes at start-up"
	case run.Ending == suite.Exited && result.KilledBy == "":
		result.Reason = fmt.Sprint("TestMain or a benchmark fails, with exit code ", run.ExitCode)
	case run.Ending == suite.Exited:
		result.Reason = "it calls os.Exit"
	default:
		result.Reason = "it crashes"
	}
	return result
}

// innermostFailedTest returns the name of the first test that has reported a failure or, if it has failed through
// a subtest, the name of that subtest. It returns "" if no test has reported a failure.
func innermostFailedTest(run *suite.ProcessResult) string {
	name := ""
	for _, t := range run.Tests { // a subtest comes after its parent
		if t.Verdict == suite.Failed && (name == "" || strings.HasPrefix(t.Name, name+"/")) {
			name = t.Name
		}
	}
	return name
}
