package mutate

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument"
)

// A testPackage is the test binary of one package, and what is known about how its tests behave with no mutant.
type testPackage struct {
	binary *instrument.TestBinary
	runner *suite.Runner
	onRun  func(*suite.ProcessResult) // from the [Config]; may be nil

	// The baseline sets these fields, and they do not change afterwards.
	tests      []*topLevelTest // in the order in which they began
	byName     map[string]*topLevelTest
	testMain   *topLevelTest     // stands for all code outside the tests: TestMain and the initialisers
	peakMemory uint64            // in bytes
	reachedBy  [][]*topLevelTest // for each of the runner's statements, the tests that reach it
	functionOf []digest          // for each of the runner's statements, its function; zero if it is in no function

	// These digests, which the baseline sets too, tell whether an earlier result still holds (reuse.go).
	sharedDigest digest // of the inputs that all tests share, such as flags, declarations and TestMain
	fullDigest   digest // of the shared inputs, every function in the binary, and every file that a test opens

	sandboxUse sandboxUse // what the runs with no mutant have done in the sandbox
	controls   controlCache

	// runLock is held during a run: exclusively by a run that has to be alone, and otherwise for reading.
	runLock sync.RWMutex

	// These fields change only between the rounds of the [scheduler].
	serial     bool    // two runs at once disturb each other, so every run has to be alone
	lastMutant *Mutant // the last mutant of this round that the package's tests reach
}

// A topLevelTest is a test function together with its subtests. Subtests are never run separately, because
// a subtest may check what an earlier subtest has done.
type topLevelTest struct {
	name         string
	baselineRuns []*suite.Test   // more than one if the test runs several times, as with -test.count
	duration     time.Duration   // of the longest run in the baseline
	executed     map[digest]bool // the functions that the test executes in the baseline
	digest       digest          // of the name, the executed functions, and the files that the test opens

	passes atomic.Int64 // how often the test has passed, with or without a mutant
	defect atomic.Int32 // the [testDefect] that a run with no mutant has shown

	// excluded says that the scheduler has acted on the defect: the test is skipped, and kills nothing.
	// It changes only between rounds.
	excluded bool
}

// testMainName is the name of the pseudo-test that stands for all code outside the tests.
const testMainName = "TestMain"

// testsAndMain returns the pseudo-test for the code outside the tests, followed by the real tests.
func (p *testPackage) testsAndMain() []*topLevelTest {
	return append([]*topLevelTest{p.testMain}, p.tests...)
}

// fullName returns the name that identifies one of the package's tests in a report.
func (p *testPackage) fullName(t *topLevelTest) TestName {
	return TestName{Package: p.binary.ImportPath, Test: t.name}
}

// recordTests takes the package's tests, their durations and their coverage from the run of the baseline.
func (p *testPackage) recordTests(baseline *suite.ProcessResult) {
	p.peakMemory = baseline.PeakMemory
	p.testMain = &topLevelTest{
		name:         testMainName,
		baselineRuns: []*suite.Test{baseline.Outside},
		duration:     baseline.Outside.Duration,
	}
	p.byName = make(map[string]*topLevelTest)
	for _, run := range baseline.Tests {
		if !run.IsTopLevel() {
			continue
		}
		t := p.byName[run.Name]
		if t == nil {
			t = &topLevelTest{name: run.Name}
			p.byName[run.Name] = t
			p.tests = append(p.tests, t)
		}
		t.baselineRuns = append(t.baselineRuns, run)
		t.duration = max(t.duration, run.Duration)
	}
	p.countPasses(baseline)
	p.indexFunctions()
	p.indexCoverage()
}

// indexFunctions notes the function of each statement.
func (p *testPackage) indexFunctions() {
	p.functionOf = make([]digest, len(p.runner.Statements()))
	for _, probed := range p.binary.Table.Packages() {
		offset := p.runner.FirstStatement(probed)
		for _, function := range probed.Functions {
			for i := function.First; i < function.End; i++ {
				p.functionOf[offset+i] = truncateSum(function.Sum)
			}
		}
	}
}

// indexCoverage notes which tests reach each statement, and which functions each test executes.
func (p *testPackage) indexCoverage() {
	p.reachedBy = make([][]*topLevelTest, len(p.runner.Statements()))
	for _, t := range p.testsAndMain() {
		t.executed = make(map[digest]bool)
		for _, run := range t.baselineRuns {
			for statement := range run.Reached() {
				p.reachedBy[statement] = appendUnlessLast(p.reachedBy[statement], t)
				t.executed[p.functionOf[statement]] = true
			}
		}
	}
}

// appendUnlessLast appends t to tests, unless it is their last element already. That keeps a list free of
// duplicates if the caller deals with one test after another.
func appendUnlessLast(tests []*topLevelTest, t *topLevelTest) []*topLevelTest {
	if len(tests) > 0 && tests[len(tests)-1] == t {
		return tests
	}
	return append(tests, t)
}

// countPasses adds to the count of passes of each test that has passed, or has skipped itself, in a run.
// It does nothing while the baseline is under way, because the tests are not known yet.
func (p *testPackage) countPasses(run *suite.ProcessResult) {
	if p.testMain == nil {
		return
	}
	if run.ExitCode == 0 {
		p.testMain.passes.Add(1)
	}
	for _, result := range run.Tests {
		t := p.byName[result.Name]
		passed := result.Verdict == suite.Passed || result.Verdict == suite.Skipped
		if t != nil && result.IsTopLevel() && passed {
			t.passes.Add(1)
		}
	}
}

// testsBegun returns the top-level tests that have begun in a run, in the order of the baseline.
func (p *testPackage) testsBegun(run *suite.ProcessResult) []*topLevelTest {
	begun := make(map[string]bool)
	for _, t := range run.Tests {
		begun[t.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(p.tests), func(t *topLevelTest) bool { return !begun[t.name] })
}

// lockForRun waits until the package's tests may run. If alone is set, or the package is serial, no other run
// of these tests is under way until the caller unlocks.
func (p *testPackage) lockForRun(alone bool) (unlock func()) {
	lock := p.runLock.RLocker()
	if alone || p.serial {
		lock = &p.runLock
	}
	lock.Lock()
	return lock.Unlock
}
