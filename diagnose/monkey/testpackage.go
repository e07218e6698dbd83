package monkey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A testPackage runs the test binary of one package.
type testPackage struct {
	campaign *campaign // a copy of the run's campaign, which has this package's binary
	binary   *instrument.TestBinary
	env      []string // the environment variables that the build says its test binaries need
}

// buildTests builds a test binary for each package. If it succeeds, the caller must call removeBinaries.
func (c *campaign) buildTests(ctx context.Context) (packages []*testPackage, removeBinaries func(), _ error) {
	built, err := instrument.BuildSuite(ctx, c.config.Patterns, c.config.Options)
	if err != nil {
		return nil, nil, err
	}
	for _, binary := range built.Packages {
		forPackage := *c
		if err := forPackage.useBinary(&binary.Binary); err != nil {
			built.Close()
			return nil, nil, err
		}
		packages = append(packages, &testPackage{campaign: &forPackage, binary: binary, env: built.Env})
	}
	c.start = time.Now()
	return packages, built.Close, nil
}

// testRequestNumber is the request number under which the hooks report all events of a test binary.
const testRequestNumber = 1

// testFaultVariable returns the environment variable that injects a fault, which may be nil, into a test binary.
func testFaultVariable(fault *Fault) string {
	return agentfault.RequestVariable + "=" + fault.encodeForHooks(testRequestNumber)
}

// runBinary runs the test binary with a fault, which may be nil, and with limit as its -test.timeout.
// It returns when the process has ended, or has exceeded its time or memory. The transaction covers the
// whole process. The caller must close the instance.
func (p *testPackage) runBinary(ctx context.Context, fault *Fault, limit time.Duration, flag string) (*instance, *transaction, error) {
	config := &p.campaign.config
	in, err := p.campaign.newInstance()
	if err != nil {
		return nil, nil, err
	}
	run := newTransaction()
	in.transactions[testRequestNumber] = run
	args := slices.Concat(config.Args, []string{flag, "-test.timeout=" + limit.String()})
	env := append(slices.Clip(p.env), testFaultVariable(fault))
	err = in.launch(suite.Command(p.binary, args...), env...)
	if err == nil {
		err = in.await(ctx, limit+config.Startup, untilExit)
	}
	if err != nil && !errors.Is(err, errTimeout) && !errors.Is(err, errMemoryLimit) {
		in.close()
		return nil, nil, err
	}
	return in, run, nil
}

// listedTest matches a test's name in the output of -test.list, which also has whatever TestMain prints.
var listedTest = lazy.Regexp(`(?m)^(?:Test|Example|Fuzz)[\pL\pN_]*$`)

// listTests returns the names of the top-level tests that the user's -test.run selects, or of all.
func (p *testPackage) listTests(ctx context.Context) ([]string, error) {
	topLevel, _, _ := strings.Cut(p.runPattern(), "/")
	in, _, err := p.runBinary(ctx, nil, p.campaign.config.Startup, "-test.list="+cmp.Or(topLevel, "."))
	if err != nil {
		return nil, err
	}
	defer in.close()
	if !in.succeeded() {
		output, _ := suite.CutUsage(in.outputTail(1 << 20))
		output = strings.TrimSpace(output[max(0, len(output)-2000):])
		return nil, fmt.Errorf("cannot list the tests of %s%s%s", p.binary.ImportPath, in.refusalHint(), child.QuoteOutput(output))
	}
	return listedTest().FindAllString(in.outputTail(16<<20), -1), nil
}

// runPattern returns the last value that the binary's arguments give -test.run, or "".
func (p *testPackage) runPattern() string {
	pattern := ""
	args := slices.Concat(p.binary.Args, p.campaign.config.Args)
	for i, arg := range args {
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		if name != "test.run" {
			continue
		}
		if !hasValue && i+1 < len(args) {
			value = args[i+1]
		}
		pattern = value
	}
	return pattern
}

// runFlagFor returns the flag that runs only the named test, with the subtests that the user's -test.run selects.
func (p *testPackage) runFlagFor(name string) string {
	flag := "-test.run=^" + name + "$"
	if _, subtests, ok := strings.Cut(p.runPattern(), "/"); ok {
		flag += "/" + subtests
	}
	return flag
}
