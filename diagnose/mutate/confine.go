package mutate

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

// A mutant may write to any file and talk to any server that its program knows of, so every run takes place in the sandbox.
// A run with no mutant may connect anywhere, as under go test. A mutant may connect only where such a run has.

// A sandboxUse records where the tests of a package connect with no mutant, and what they are refused.
type sandboxUse struct {
	mu      sync.Mutex
	servers map[string]bool
	refused map[permit.Refusal]bool // what they pass without, in the form of [generalize]

	portsVary bool // a later run has connected to a port on loopback that the first has not, as with containers
}

// learn takes what a run with no mutant has done.
func (u *sandboxUse) learn(servers []string, p *suite.ProcessResult) {
	u.mu.Lock()
	defer u.mu.Unlock()
	first := u.servers == nil
	if first {
		u.servers, u.refused = make(map[string]bool), make(map[permit.Refusal]bool)
	}
	for _, server := range servers {
		if !first && !u.servers[server] && isLoopbackPort(server) {
			u.portsVary = true
		}
		u.servers[server] = true
	}
	for _, r := range p.Refusals {
		u.refused[generalize(r)] = true
	}
}

func (u *sandboxUse) knownServers() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Sorted(maps.Keys(u.servers))
}

// newRefusals returns the refusals of a run that the tests do not meet with no mutant.
func (u *sandboxUse) newRefusals(p *suite.ProcessResult) []permit.Refusal {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.Refusals), func(r permit.Refusal) bool { return u.refused[generalize(r)] })
}

// generalize drops what differs from run to run: the name of a file in its folder, and the numbers of folders and processes.
func generalize(r permit.Refusal) permit.Refusal {
	if r.Kind == permit.Write {
		return permit.Refusal{Kind: r.Kind, Flag: sandbox.MaskNumbers(r.Flag)}
	}
	return permit.Refusal{Kind: r.Kind, Target: sandbox.MaskNumbers(r.Target)}
}

func isLoopbackPort(server string) bool {
	address, err := netip.ParseAddrPort(server)
	return err == nil && address.Addr().IsLoopback()
}

func (u *sandboxUse) hasVaryingPorts() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.portsVary
}

// withoutPorts has the refused connections to loopback name the whole host.
func withoutPorts(refusals []permit.Refusal) []permit.Refusal {
	refusals = slices.Clone(refusals)
	for i, r := range refusals {
		if isLoopbackPort(r.Target) {
			refusals[i].Target, refusals[i].Flag = "localhost", "--"+permit.ConnectFlag+"=localhost"
		}
	}
	return refusals
}

// withLastingFlags returns the refusals of a mutant with flags that hold for the next run too. If
// the mutant may have been refused only because a port is new in each run, a control shows whether it is.
func (c *campaign) withLastingFlags(ctx context.Context, r reach, refusals []permit.Refusal) ([]permit.Refusal, error) {
	use := &r.unmutated
	refusedPort := slices.ContainsFunc(refusals, func(r permit.Refusal) bool { return isLoopbackPort(r.Target) })
	if refusedPort && !use.hasVaryingPorts() && slices.ContainsFunc(use.knownServers(), isLoopbackPort) {
		if _, err := c.runUnmutated(ctx, r.subject, c.limited(r.subject, c.selected(r)), false); err != nil {
			return nil, err
		}
	}
	if use.hasVaryingPorts() {
		return withoutPorts(refusals), nil
	}
	return refusals, nil
}

// tryUnmutated runs the tests in a box, with no mutant.
func (s *subject) tryUnmutated(ctx context.Context, box *sandbox.Box, trial suite.RunOptions) (*suite.ProcessResult, error) {
	box.RecordServers()
	p, err := s.try(ctx, box, trial)
	if err == nil {
		s.unmutated.learn(box.RecordedServers(), p)
	}
	return p, err
}

// tryMutated runs the tests in a box, with a mutant.
func (s *subject) tryMutated(ctx context.Context, box *sandbox.Box, trial suite.RunOptions, m *Mutant) (*suite.ProcessResult, error) {
	box.AllowServers(s.unmutated.knownServers())
	trial.Env = m.Environ()
	return s.try(ctx, box, trial)
}

func (s *subject) try(ctx context.Context, box *sandbox.Box, trial suite.RunOptions) (*suite.ProcessResult, error) {
	trial.Box = box
	p, err := s.Run(ctx, trial)
	if err == nil {
		s.countPasses(p)
	}
	return p, err
}

// inBox lends a clean box to one run.
func (c *campaign) inBox(run func(*sandbox.Box) (*suite.ProcessResult, error)) (*suite.ProcessResult, error) {
	box, err := c.sandbox.Acquire()
	if err != nil {
		return nil, err
	}
	defer box.Release()
	return run(box)
}

// original returns the user's path for one that a run in a box has used, and reports whether that is in the module.
func (c *campaign) original(box *sandbox.Box, file string) (string, bool) {
	file, _ = box.OriginalPath(file)
	return file, paths.Within(filepath.Clean(file), c.Root) && !box.Contains(file)
}

// maxRefusals is how many refusals a result lists.
const maxRefusals = 5

// addRefusals adds the refusals that a result does not list yet, as far as there is room.
func (r *Result) addRefusals(refusals []permit.Refusal) {
	for _, refusal := range refusals {
		if len(r.Refusals) < maxRefusals && !slices.Contains(r.Refusals, refusal) {
			r.Refusals = append(r.Refusals, refusal)
		}
	}
}
