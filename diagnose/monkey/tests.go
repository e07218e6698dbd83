package monkey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// testInducers are those whose faults make a call fail.
var testInducers = []Inducer{Reply, Network, Database, Files}

func isTest(file string) bool {
	return strings.HasSuffix(file, "_test.go") || strings.HasSuffix(file, "_testmain.go")
}

// A test is one at the top.
type test struct {
	*campaign // with its binary
	pkg       *instrument.TestBinary
	env       []string
	name      string
	took      time.Duration
	faults    []*Fault
	survived  []permit.Refusal // what it is refused when it passes
}

func (c *campaign) buildTests(ctx context.Context) (all []*test, remove func(), _ error) {
	built, err := instrument.BuildSuite(ctx, c.Patterns, c.Options)
	if err != nil {
		return nil, nil, err
	}
	for _, pkg := range built.Packages {
		own := *c
		if err := own.adopt(&pkg.Binary); err != nil {
			built.Close()
			return nil, nil, err
		}
		all = append(all, &test{campaign: &own, pkg: pkg, env: built.Env})
	}
	c.start = time.Now()
	return all, built.Close, nil
}

// provokeTests runs each test, and again for each way in which each of its calls can fail. The tests of a package take turns.
func (c *campaign) provokeTests(ctx context.Context) (*Report, error) {
	packages, remove, err := c.buildTests(ctx)
	if err != nil {
		return nil, err
	}
	defer remove()
	limited, stop := context.WithTimeout(ctx, c.Budget)
	defer stop()
	var group errgroup.Group
	group.SetLimit(c.Parallel)
	for _, pkg := range packages {
		group.Go(func() error { return pkg.provoke(limited) })
	}
	err = group.Wait()
	if err != nil && limited.Err() == nil && !errors.Is(err, errSpent) {
		return nil, err
	}
	c.summary.Complete = err == nil
	if err := c.checkTestsTried(ctx); err != nil {
		return nil, err
	}
	return c.report(), nil
}

// provoke takes the tests of a package. It tries one test for each fault first, and then the others.
func (t *test) provoke(ctx context.Context) error {
	names, err := t.list(ctx)
	if err != nil {
		return err
	}
	var later []func() error
	seen := make(map[Fault]bool)
	for _, name := range names {
		one := *t
		one.name = name
		if err := one.observe(ctx); err != nil {
			return err
		}
		for _, fault := range one.faults {
			if seen[*fault] {
				later = append(later, func() error { return one.inflict(ctx, fault) })
			} else if err := one.inflict(ctx, fault); err != nil {
				return err
			}
			seen[*fault] = true
		}
	}
	for _, inflict := range later {
		if err := inflict(); err != nil {
			return err
		}
	}
	return nil
}

var testName = lazy.Regexp(`(?m)^(?:Test|Example|Fuzz)[\pL\pN_]*$`)

// list returns the names of the tests that the arguments choose.
func (t *test) list(ctx context.Context) ([]string, error) {
	in, _, err := t.run(ctx, nil, t.Startup, "-test.list="+cmp.Or(strings.Split(t.flag("run"), "/")[0], "."))
	if err != nil {
		return nil, err
	}
	defer in.close()
	if !in.succeeded() {
		problem, _ := suite.CutUsage(in.tail(1 << 20))
		return nil, fmt.Errorf("cannot list the tests of %s%s%s", t.pkg.ImportPath, in.hint(), child.QuoteOutput(strings.TrimSpace(problem[max(0, len(problem)-2000):])))
	}
	return testName().FindAllString(in.tail(16<<20), -1), nil
}

// flag returns the value that the arguments give one of the tests' own.
func (t *test) flag(name string) (value string) {
	args := slices.Concat(t.pkg.Args, t.Args, []string{""})
	for i, arg := range args[:len(args)-1] {
		if flag, given, joined := strings.Cut(strings.TrimLeft(arg, "-"), "="); flag == "test."+name && joined {
			value = given
		} else if flag == "test."+name {
			value = args[i+1]
		}
	}
	return value
}

// only returns the flag that runs this test alone, with the subtests that the arguments choose.
func (t *test) only() string {
	if _, subtests, ok := strings.Cut(t.flag("run"), "/"); ok {
		return "-test.run=^" + t.name + "$/" + subtests
	}
	return "-test.run=^" + t.name + "$"
}

// run returns an instance that has ended, or is late.
func (t *test) run(ctx context.Context, fault *Fault, limit time.Duration, args ...string) (*instance, *transaction, error) {
	in, err := t.newInstance()
	if err != nil {
		return nil, nil, err
	}
	whole := &transaction{goroutines: make(map[string]int)}
	in.open[1] = whole
	cmd := suite.Command(t.pkg, slices.Concat(t.Args, args, []string{"-test.timeout=" + limit.String()})...)
	if err = in.launch(cmd, append(slices.Clip(t.env), agent.OrderVariable+"="+fault.order(1))...); err == nil {
		err = in.await(ctx, limit+t.Startup, func() bool { return false })
	}
	if err != nil && !errors.Is(err, errLate) && !errors.Is(err, errGreedy) {
		in.close()
		return nil, nil, err
	}
	return in, whole, nil
}

// observe runs a test with no fault, to learn which it can have.
func (t *test) observe(ctx context.Context) error {
	// A test runs again for each fault, so one that takes more of the budget is of no use, even if it does end.
	start, limit := time.Now(), max(t.Budget/4, t.Timeout)
	in, whole, err := t.run(ctx, nil, limit, t.only())
	if err != nil {
		return err
	}
	defer in.close()
	switch passed := in.succeeded(); {
	case !passed && time.Since(start) >= limit:
		t.warn("%s of %s has not ended within %v with no fault, and is left out; if it is only slow, a larger --budget gives it longer%s", t.name, t.pkg.ImportPath, limit, in.hint())
		return nil
	case !passed:
		t.warn("%s of %s fails by itself, and is left out%s", t.name, t.pkg.ImportPath, in.hint())
		return nil
	}
	t.took, t.survived = time.Since(start), in.box.Refusals()
	t.countMonkey()
	t.cover(nil, whole)
	calls := slices.DeleteFunc(whole.calls, func(c call) bool { return isTest(c.file) })
	for _, inducer := range testInducers {
		if len(t.Inducers) == 0 || slices.Contains(t.Inducers, inducer) {
			t.faults = append(t.faults, t.campaign.faults(inducer, calls)...)
		}
	}
	for _, expected := range whole.panics {
		t.spend(expected)
	}
	return nil
}

func (t *test) inflict(ctx context.Context, fault *Fault) error {
	if t.isSpent(fault.String()) {
		return nil
	} else if err := t.count(); err != nil {
		return err
	}
	first, err := t.suffer(ctx, fault)
	crash := first.crash
	if crash == nil || !t.claim(crash) {
		return err
	} else if crash.Kind == Hang {
		t.spend(fault.String())
	}
	if blamed := t.blameTest(ctx, crash); len(blamed) > 0 {
		t.warnUncounted(crash, blamed)
		t.drop(crash)
		return nil
	}
	again, err := t.suffer(ctx, fault)
	crash.Replays = crash.sharesBucket(again.crash)
	t.keep(crash)
	return err
}

// blameTest is like [campaign.blame]. A connection or a signal is harmless if the test passes without it.
func (t *test) blameTest(ctx context.Context, crash *Crash) []permit.Refusal {
	suspects := permit.OfKind(permit.Without(crash.refused.during, t.survived), permit.Connect, permit.Signal)
	if len(suspects) > 0 {
		return suspects
	}
	return t.blameWrites(crash, func(c *campaign) (*Crash, error) {
		other := *t
		other.campaign = c
		again, err := other.suffer(ctx, crash.Cause)
		return again.crash, err
	})
}

// suffer runs the test with a fault. It is right for it to fail then, and for its own code to crash or to wait.
func (t *test) suffer(ctx context.Context, fault *Fault) (outcome, error) {
	limit := t.Timeout + 3*t.took + agent.Delay
	in, whole, err := t.run(ctx, fault, limit, t.only())
	if err != nil {
		return outcome{}, err
	}
	defer in.close()
	t.cover(fault, whole)
	crash := whole.crash
	if crash == nil && in.dead && !in.succeeded() {
		crash = in.death()
	}
	if crash != nil {
		if err := in.checkRoom(); err != nil {
			return outcome{}, err
		}
	}
	if crash != nil && strings.HasPrefix(crash.Message, "test timed out after") {
		crash = t.hang("the test has not ended in time", in.tail(4<<20), func(g goroutine) bool {
			runsTest := slices.ContainsFunc(g.Frames, func(f match.Frame) bool { return f.Function == "testing.tRunner" })
			first := slices.IndexFunc(g.Frames, t.inScope)
			return runsTest && first >= 0 && !isTest(g.Frames[first].File)
		})
	}
	result := outcome{refusals: in.box.Refusals()}
	if !whole.struck {
		result.idle = []*Fault{fault}
	} else if crash != nil && !isTest(crash.File) && t.binary.Table.InScope(crash.File) {
		crash.Cause, crash.Package, crash.Test = fault, t.pkg.Pattern, t.name
		crash.refused.during, result.crash = result.refusals, crash
	}
	return result, nil
}
