package monkey

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// Replay builds the program from its current source, and repeats what has led to each crash, in a new process.
// It reports the crashes that happen, which may differ from the given ones.
//
// The first crash decides whether a service or tests are built. Replay changes the faults of the given crashes
// if edits have moved their calls.
func Replay(ctx context.Context, config Config, crashes []*Crash) (*Report, error) {
	if len(crashes) > 0 && crashes[0].Test != "" {
		config.Options.Test = true
		config.Patterns = nil
		for _, crash := range crashes {
			config.Patterns = append(config.Patterns, crash.Package)
		}
	}
	c, err := newCampaign(ctx, config)
	if err != nil {
		return nil, err
	}
	defer c.sandbox.Close()
	if config.Options.Test {
		return c.replayTests(ctx, crashes)
	}
	if err := c.build(ctx); err != nil {
		return nil, err
	}
	defer c.binary.Close()
	return c.replayService(ctx, crashes)
}

// replayTests builds the tests, and replays crashes that were found in them.
func (c *campaign) replayTests(ctx context.Context, crashes []*Crash) (*Report, error) {
	packages, removeBinaries, err := c.buildTests(ctx)
	if err != nil {
		return nil, err
	}
	defer removeBinaries()
	return c.replayAll(crashes, func(stored *Crash) (outcome, error) { return replayTest(ctx, packages, stored) })
}

// replayService replays crashes of the service, which must have been built.
func (c *campaign) replayService(ctx context.Context, crashes []*Crash) (*Report, error) {
	return c.replayAll(crashes, func(stored *Crash) (outcome, error) { return c.replayRequests(ctx, stored) })
}

// An outcome is what one process has done, given a sequence of requests or a test with a fault.
type outcome struct {
	crash        *Crash           // nil if the process has not crashed
	missedFaults []*Fault         // the faults that have found no call to strike
	refusals     []permit.Refusal // all that the sandbox has refused the process
	blamed       []permit.Refusal // in a replay, the refusals that may have caused the crash
}

// replayAll calls replay for each stored crash, and reports the outcomes.
func (c *campaign) replayAll(crashes []*Crash, replay func(stored *Crash) (outcome, error)) (*Report, error) {
	f := c.findings
	for _, stored := range crashes {
		result, err := replay(stored)
		if err != nil {
			return nil, err
		}
		f.summary.Requests += max(len(stored.Requests), 1)
		f.recordReplay(stored, result)
	}
	f.summary.Monkeys = len(crashes)
	f.summary.Complete = true
	f.summary.Replayed = true
	report := c.report()
	// A replay does not explore, so what it has not reached means nothing.
	report.Routes = nil
	report.Calls = nil
	return report, nil
}

// recordReplay adds the outcome of replaying a stored crash to the findings.
// It warns if the crash may be absent for another reason than a fix.
func (f *findings) recordReplay(stored *Crash, result outcome) {
	switch {
	case len(result.blamed) > 0:
		f.warnUncounted(result.crash, result.blamed)
	case result.crash != nil:
		claimed := f.claim(result.crash)
		if claimed {
			result.crash.Reproduced = true
			f.keep(result.crash)
		}
	default:
		if newRefusals := permit.Without(result.refusals, stored.Refusals); len(newRefusals) > 0 {
			f.abort("crash %s may not be mended: in its replay %s", stored.ID, permit.Describe(newRefusals))
		}
	}
	for _, fault := range result.missedFaults {
		f.warn("the fault %v has found no call to strike, so crash %s may not be mended", fault, stored.ID)
	}
}

// replayTest runs the test of a stored crash, first with no fault and then with the crash's fault.
func replayTest(ctx context.Context, packages []*testPackage, stored *Crash) (outcome, error) {
	i := slices.IndexFunc(packages, func(p *testPackage) bool { return p.binary.Pattern == stored.Package })
	if i < 0 {
		return outcome{}, fmt.Errorf("there are no tests in %s; replay it in the folder where it was found", stored.Package)
	}
	t := &test{pkg: packages[i], name: stored.Test}
	t.pkg.campaign.prepareReplay(stored)
	if err := t.runBaseline(ctx); err != nil {
		return outcome{}, err
	}
	result, err := t.runWithFault(ctx, stored.Cause)
	if result.crash != nil {
		result.blamed = t.blameRefusals(ctx, result.crash)
	}
	return result, err
}

// replayRequests sends the requests of a stored crash to a new instance.
func (c *campaign) replayRequests(ctx context.Context, stored *Crash) (outcome, error) {
	c.prepareReplay(stored)
	s, err := c.openSession(ctx)
	if err != nil {
		return outcome{}, err
	}
	crash, missed, err := s.sendUntilCrash(ctx, stored.Requests)
	result := outcome{crash: crash, missedFaults: missed, refusals: s.instance.box.Refusals()}
	s.close()
	if crash == nil {
		return result, err
	}
	crash.Cause = stored.Cause
	if crash.ID != stored.ID {
		// A replay has not explored, so it cannot know which handlers need a server that was refused at start-up.
		// It blames any such server that the stored crash does not list.
		newAtStartup := permit.Without(crash.refusalHistory.atStartup, stored.Refusals)
		result.blamed = permit.OfKind(newAtStartup, permit.Connect, permit.Start)
	}
	if len(result.blamed) == 0 {
		result.blamed = c.blameRefusals(ctx, crash, stored.Refusals)
	}
	return result, nil
}

// prepareReplay makes new instances wait for the servers that a stored crash needs,
// and aims the crash's faults at the current source.
func (c *campaign) prepareReplay(stored *Crash) {
	c.relocate(stored.Cause)
	for _, r := range stored.Requests {
		c.findings.addServer(r.Server, false) // the instance will say whether the server uses TLS
		c.relocate(r.Fault)
	}
}

// relocate follows a fault's call to where edits have moved it: to the nearest call with the same source text,
// in a file with the same base name. If there is no such call, or the fault is nil, nothing changes.
func (c *campaign) relocate(fault *Fault) {
	if fault == nil || fault.Expr == "" {
		return
	}
	stored := *fault
	nearest := math.MaxInt
	for _, pkg := range c.binary.Table.Packages() {
		for _, call := range pkg.Calls {
			distance := max(call.FrameLine-stored.Line, stored.Line-call.FrameLine)
			if call.Expr == stored.Expr && filepath.Base(call.FrameFile) == filepath.Base(stored.File) && distance < nearest {
				fault.File = call.FrameFile
				fault.Line = call.FrameLine
				nearest = distance
			}
		}
	}
}
