package monkey

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// This file induces faults in the program's tests, for --test. Each test first runs alone with no fault,
// which is its baseline, and then again for each way in which each of its outside calls can fail.

// provokeTests builds the tests and provokes them. Packages run in parallel, and the tests of a package take turns.
func (c *campaign) provokeTests(ctx context.Context) (*Report, error) {
	packages, removeBinaries, err := c.buildTests(ctx)
	if err != nil {
		return nil, err
	}
	defer removeBinaries()
	budget, cancel := context.WithTimeout(ctx, c.config.Budget)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(c.config.Parallel)
	for _, pkg := range packages {
		group.Go(func() error { return pkg.provoke(budget) })
	}
	err = group.Wait()
	if err != nil && budget.Err() == nil && !errors.Is(err, errOutOfRequests) {
		return nil, err
	}
	c.findings.summary.Complete = err == nil
	if err := c.checkTestsTried(ctx); err != nil {
		return nil, err
	}
	return c.report(), nil
}

// provoke tries each fault on each test of the package. A fault that an earlier test has had waits until the end,
// so that a short budget goes to distinct faults.
func (p *testPackage) provoke(ctx context.Context) error {
	names, err := p.listTests(ctx)
	if err != nil {
		return err
	}
	type testAndFault struct {
		test  *test
		fault *Fault
	}
	var postponed []testAndFault
	tried := make(map[Fault]bool)
	for _, name := range names {
		t := &test{pkg: p, name: name}
		if err := t.runBaseline(ctx); err != nil {
			return err
		}
		for _, fault := range t.faults {
			if tried[*fault] {
				postponed = append(postponed, testAndFault{t, fault})
				continue
			}
			tried[*fault] = true
			if err := t.tryFault(ctx, fault); err != nil {
				return err
			}
		}
	}
	for _, next := range postponed {
		if err := next.test.tryFault(ctx, next.fault); err != nil {
			return err
		}
	}
	return nil
}

// A test is a top-level test, example or fuzz test.
type test struct {
	pkg  *testPackage
	name string

	// runBaseline sets these fields if the test passes.
	duration         time.Duration
	faults           []*Fault         // the faults to try
	harmlessRefusals []permit.Refusal // what the sandbox refuses the test even when it passes
}

// runBaseline runs the test with no fault, to learn which faults it can have.
// A test that does not pass gets a warning, and no faults.
func (t *test) runBaseline(ctx context.Context) error {
	c := t.pkg.campaign
	// A test runs again for each fault, so a test that takes more of the budget is of no use even if it does end.
	limit := max(c.config.Budget/4, c.config.Timeout)
	start := time.Now()
	in, run, err := t.pkg.runBinary(ctx, nil, limit, t.pkg.runFlagFor(t.name))
	if err != nil {
		return err
	}
	defer in.close()
	duration := time.Since(start)
	if !in.succeeded() {
		importPath := t.pkg.binary.ImportPath
		if duration >= limit {
			c.findings.warn("%s of %s has not ended within %v with no fault, and is left out; "+
				"if it is only slow, a larger --budget gives it longer%s", t.name, importPath, limit, in.refusalHint())
		} else {
			c.findings.warn("%s of %s fails by itself, and is left out%s", t.name, importPath, in.refusalHint())
		}
		return nil
	}
	t.duration = duration
	t.harmlessRefusals = in.box.Refusals()
	c.findings.countMonkey()
	c.recordCoverage(run, nil)
	calls := slices.DeleteFunc(run.calls, func(call outsideCall) bool { return isTestFile(call.file) })
	for _, inducer := range testInducers {
		if len(c.config.Inducers) == 0 || slices.Contains(c.config.Inducers, inducer) {
			t.faults = append(t.faults, c.callFaults(inducer, calls)...)
		}
	}
	for _, id := range run.panicIDs {
		c.findings.expectedPanics.add(id)
	}
	return nil
}

// tryFault runs the test with a fault, which counts against the budget, and adds any crash to the findings.
func (t *test) tryFault(ctx context.Context, fault *Fault) error {
	c := t.pkg.campaign
	f := c.findings
	if f.hangingTestFaults.has(fault.String()) {
		return nil
	}
	if err := c.countRequest(); err != nil {
		return err
	}
	first, err := t.runWithFault(ctx, fault)
	found := first.crash
	if found == nil {
		return err
	}
	claimed := f.claim(found)
	if !claimed {
		return nil
	}
	if found.Kind == Hang {
		f.hangingTestFaults.add(fault.String())
	}
	if blamed := t.blameRefusals(ctx, found); len(blamed) > 0 {
		f.warnUncounted(found, blamed)
		f.drop(found)
		return nil
	}
	second, err := t.runWithFault(ctx, fault)
	found.Reproduced = found.sharesBucket(second.crash)
	f.keep(found)
	return err
}

// blameRefusals returns the refusals that may have caused a crash in the test, or nil if the crash counts.
// Except for a refused write, a refusal is blamed unless the baseline has met the same refusal.
func (t *test) blameRefusals(ctx context.Context, found *Crash) []permit.Refusal {
	suspects := permit.Without(found.refusalHistory.lastRequest, t.harmlessRefusals)
	if blamed := permit.OfKind(suspects, permit.Connect, permit.Signal, permit.Start); len(blamed) > 0 {
		return blamed
	}
	return t.pkg.campaign.blameWrites(found, func(c *campaign) (*Crash, error) {
		pkg := *t.pkg
		pkg.campaign = c
		rerun := *t
		rerun.pkg = &pkg
		result, err := rerun.runWithFault(ctx, found.Cause)
		return result.crash, err
	})
}

// runWithFault runs the test with a fault. The test may rightly fail then, and its own code may crash or wait.
// So the outcome has a crash only if the fault has struck, and the crash is in scope but not in a test file.
func (t *test) runWithFault(ctx context.Context, fault *Fault) (outcome, error) {
	c := t.pkg.campaign
	limit := c.config.Timeout + 3*t.duration + agentfault.SlowDelay
	in, run, err := t.pkg.runBinary(ctx, fault, limit, t.pkg.runFlagFor(t.name))
	if err != nil {
		return outcome{}, err
	}
	defer in.close()
	c.recordCoverage(run, fault)
	found := run.crash
	if found == nil && in.dead && !in.succeeded() {
		found = in.describeExit()
	}
	if found != nil {
		if err := in.checkDiskSpace(); err != nil {
			return outcome{}, err
		}
		// At -test.timeout, package testing panics with this message, and prints all goroutines.
		if strings.HasPrefix(found.Message, "test timed out after") {
			found = c.describeHang("the test has not ended in time", in.outputTail(4<<20), c.isTestStuckInProgram)
		}
	}
	result := outcome{refusals: in.box.Refusals()}
	if !run.injected {
		result.missedFaults = []*Fault{fault}
	} else if found != nil && !isTestFile(found.File) && c.binary.Table.InScope(found.File) {
		found.Cause = fault
		found.Package = t.pkg.binary.Pattern
		found.Test = t.name
		found.refusalHistory.lastRequest = result.refusals
		result.crash = found
	}
	return result, nil
}

// isTestStuckInProgram reports whether a goroutine runs a test, and its innermost frame in scope is not test code.
func (c *campaign) isTestStuckInProgram(g crash.Goroutine) bool {
	runsTest := slices.ContainsFunc(g.Frames, func(f match.Frame) bool { return f.Function == "testing.tRunner" })
	innermost := slices.IndexFunc(g.Frames, c.inScope)
	return runsTest && innermost >= 0 && !isTestFile(g.Frames[innermost].File)
}

// isTestFile reports whether a source file holds tests, or the main function that the go command generates for them.
func isTestFile(file string) bool {
	return strings.HasSuffix(file, "_test.go") || strings.HasSuffix(file, "_testmain.go")
}
