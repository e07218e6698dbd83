package mutate

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A mutant may write to any file and talk to any server that its program knows of, so every run takes place in the sandbox.
// A run with no mutant may connect anywhere, as under go test. A mutant may connect only where such a run has.

// A sandboxUse records where the tests of a package connect with no mutant, and what they are refused.
type sandboxUse struct {
	mu      sync.Mutex
	servers map[string]bool
	refused map[permit.Refusal]bool // what they pass without, in the form of [generalize]
}

// learn takes what a run with no mutant has done.
func (u *sandboxUse) learn(servers []string, p *suite.Process) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.servers == nil {
		u.servers, u.refused = make(map[string]bool), make(map[permit.Refusal]bool)
	}
	for _, server := range servers {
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
func (u *sandboxUse) newRefusals(p *suite.Process) []permit.Refusal {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.Refusals), func(r permit.Refusal) bool { return u.refused[generalize(r)] })
}

// generalize drops the numbers from a refusal, since those of temporary files and of processes differ from run to run.
func generalize(r permit.Refusal) permit.Refusal {
	return permit.Refusal{Kind: r.Kind, Target: sandbox.WithoutNumbers(r.Target)}
}

// tryUnmutated runs the tests in a box, with no mutant.
func (s *subject) tryUnmutated(ctx context.Context, box *sandbox.Box, trial suite.Trial) (*suite.Process, error) {
	box.RecordServers()
	p, err := s.try(ctx, box, trial)
	if err == nil {
		s.unmutated.learn(box.Servers(), p)
	}
	return p, err
}

// tryMutated runs the tests in a box, with a mutant.
func (s *subject) tryMutated(ctx context.Context, box *sandbox.Box, trial suite.Trial, m *Mutant) (*suite.Process, error) {
	box.AllowServers(s.unmutated.knownServers())
	trial.Env = m.Environ()
	return s.try(ctx, box, trial)
}

func (s *subject) try(ctx context.Context, box *sandbox.Box, trial suite.Trial) (*suite.Process, error) {
	trial.Box = box
	p, err := s.Try(ctx, trial)
	if err == nil {
		s.countPasses(p)
	}
	return p, err
}

// inBox lends a clean box to one run.
func (c *campaign) inBox(run func(*sandbox.Box) (*suite.Process, error)) (*suite.Process, error) {
	box, err := c.sandbox.Acquire()
	if err != nil {
		return nil, err
	}
	defer box.Release()
	return run(box)
}

// original returns the user's path for one that a run in a box has used, and reports whether that is in the module.
func (c *campaign) original(box *sandbox.Box, file string) (string, bool) {
	file, _ = box.Original(file)
	return file, within(file, c.Root) && !box.Owns(file)
}

func within(path, dir string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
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
