package mutate

// A mutant may write to any file and talk to any server that its program knows of, so every run takes place in
// a box of the sandbox. A run with no mutant may connect anywhere, as under go test. A run with a mutant may
// connect only to the servers that the package's tests have used with no mutant.

import (
	"context"
	"maps"
	"net/netip"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// newSandbox returns a sandbox for the tests of the module in the folder root.
func newSandbox(ctx context.Context, config Config, root string) (*sandbox.Sandbox, error) {
	return sandbox.New(ctx, sandbox.Config{Root: root, InPlace: config.InPlace, Permit: config.Permit})
}

// runUnmutated runs tests of a package with no mutant, in a clean box.
// If alone is set, no other run of the package's tests takes place at the same time.
func (c *campaign) runUnmutated(
	ctx context.Context, pkg *testPackage, options suite.RunOptions, alone bool,
) (*suite.ProcessResult, error) {
	unlock := pkg.lockForRun(alone)
	defer unlock()
	box, err := c.sandbox.Acquire()
	if err != nil {
		return nil, err
	}
	defer box.Release()
	return pkg.runUnmutatedIn(ctx, box, options)
}

// runUnmutatedIn runs tests with no mutant in the given box, and records their servers and their refusals.
func (p *testPackage) runUnmutatedIn(
	ctx context.Context, box *sandbox.Box, options suite.RunOptions,
) (*suite.ProcessResult, error) {
	box.RecordServers()
	run, err := p.runIn(ctx, box, options)
	if err != nil {
		return nil, err
	}
	p.sandboxUse.record(box.RecordedServers(), run.Refusals)
	return run, nil
}

// runMutatedIn runs tests with a mutant in the given box.
func (p *testPackage) runMutatedIn(
	ctx context.Context, box *sandbox.Box, options suite.RunOptions, m *Mutant,
) (*suite.ProcessResult, error) {
	box.AllowServers(p.sandboxUse.knownServers())
	options.Env = m.Environ()
	return p.runIn(ctx, box, options)
}

// runIn runs the test binary once in the given box, and counts the passes of its tests.
func (p *testPackage) runIn(ctx context.Context, box *sandbox.Box, options suite.RunOptions) (*suite.ProcessResult, error) {
	options.Box = box
	run, err := p.runner.Run(ctx, options)
	if err != nil {
		return nil, err
	}
	p.countPasses(run)
	if p.onRun != nil {
		p.onRun(run)
	}
	return run, nil
}

// originalPath translates a path that a run has used in a box to the path in the user's tree.
// It also reports whether that path is in the module.
func (c *campaign) originalPath(box *sandbox.Box, file string) (original string, inModule bool) {
	original, _ = box.OriginalPath(file)
	return original, paths.Within(filepath.Clean(original), c.mutation.Root) && !box.Contains(original)
}

// A sandboxUse records where the tests of a package connect with no mutant, and what the sandbox refuses them.
// It is safe for concurrent use.
type sandboxUse struct {
	mu       sync.Mutex
	servers  map[string]bool         // nil before the first run
	refusals map[permit.Refusal]bool // in the form that [normalizeRefusal] returns

	// portsVary says that a later run has connected to a loopback port that no earlier run has used,
	// as when each run starts a database in a new container.
	portsVary bool
}

// record adds the servers and the refusals of a run with no mutant.
func (u *sandboxUse) record(servers []string, refusals []permit.Refusal) {
	u.mu.Lock()
	defer u.mu.Unlock()
	isFirstRun := u.servers == nil
	if isFirstRun {
		u.servers = make(map[string]bool)
		u.refusals = make(map[permit.Refusal]bool)
	}
	for _, server := range servers {
		if !isFirstRun && !u.servers[server] && isLoopbackPort(server) {
			u.portsVary = true
		}
		u.servers[server] = true
	}
	for _, r := range refusals {
		u.refusals[normalizeRefusal(r)] = true
	}
}

// knownServers returns the servers to which the tests have connected with no mutant, sorted.
func (u *sandboxUse) knownServers() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Sorted(maps.Keys(u.servers))
}

func (u *sandboxUse) hasVaryingPorts() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.portsVary
}

// newRefusals returns the refusals of a run that the tests have not met with no mutant.
func (u *sandboxUse) newRefusals(run *suite.ProcessResult) []permit.Refusal {
	u.mu.Lock()
	defer u.mu.Unlock()
	isKnown := func(r permit.Refusal) bool { return u.refusals[normalizeRefusal(r)] }
	return slices.DeleteFunc(slices.Clone(run.Refusals), isKnown)
}

// normalizeRefusal drops the parts of a refusal that differ from run to run: the name of a file within its
// folder, and the numbers in the names of folders and processes.
func normalizeRefusal(r permit.Refusal) permit.Refusal {
	if r.Kind == permit.Write {
		return permit.Refusal{Kind: r.Kind, Flag: sandbox.MaskNumbers(r.Flag)} // the flag names only the folder
	}
	return permit.Refusal{Kind: r.Kind, Target: sandbox.MaskNumbers(r.Target)}
}

// refusalsToReport returns the refusals that a mutant has caused in a run, with flags that will work next time.
// A flag that names a loopback port is useless if the port is new in each run. If that may be the case, the tests
// are run once more with no mutant to find out.
func (c *campaign) refusalsToReport(
	ctx context.Context, reach packageReach, run *suite.ProcessResult,
) ([]permit.Refusal, error) {
	use := &reach.pkg.sandboxUse
	refusals := use.newRefusals(run)
	refusedPort := slices.ContainsFunc(refusals, func(r permit.Refusal) bool { return isLoopbackPort(r.Target) })
	if refusedPort && !use.hasVaryingPorts() && slices.ContainsFunc(use.knownServers(), isLoopbackPort) {
		options := c.limitedOptions(reach.pkg, c.testsToRun(reach))
		if _, err := c.runUnmutated(ctx, reach.pkg, options, false); err != nil {
			return nil, err
		}
	}
	if use.hasVaryingPorts() {
		return withoutLoopbackPorts(refusals), nil
	}
	return refusals, nil
}

// allRefusals returns the first distinct refusals of all runs, for [Report.Refusals].
func (c *campaign) allRefusals() []permit.Refusal {
	refusals := c.sandbox.Refusals()
	if slices.ContainsFunc(c.packages, func(pkg *testPackage) bool { return pkg.sandboxUse.hasVaryingPorts() }) {
		return withoutLoopbackPorts(refusals)
	}
	return refusals
}

// withoutLoopbackPorts returns a copy of refusals in which each connection to a loopback port names all of
// localhost.
func withoutLoopbackPorts(refusals []permit.Refusal) []permit.Refusal {
	refusals = slices.Clone(refusals)
	for i, r := range refusals {
		if isLoopbackPort(r.Target) {
			refusals[i].Target = "localhost"
			refusals[i].Flag = "--" + permit.ConnectFlag + "=localhost"
		}
	}
	return refusals
}

// isLoopbackPort reports whether server is a loopback address with a port, such as "127.0.0.1:5432".
func isLoopbackPort(server string) bool {
	address, err := netip.ParseAddrPort(server)
	return err == nil && address.Addr().IsLoopback()
}
