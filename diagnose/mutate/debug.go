package mutate

// This file serves mutate --debug, which runs the tests of one mutant under the debugger.

import (
	"context"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A DebugTarget says how to run tests that reach a mutant.
type DebugTarget struct {
	Pattern string   // names the package of the tests
	Args    []string // the arguments for its test binary

	dir     string   // the folder of the package
	servers []string // where the package's tests have connected with no mutant
}

// debugTarget returns the tests of the first package that reaches a mutant, or nil if no test reaches it.
func (c *campaign) debugTarget(m *Mutant) *DebugTarget {
	if len(m.reach) == 0 {
		return nil
	}
	reach := m.reach[0]
	var names []string
	for _, t := range c.testsToRun(reach) {
		names = append(names, t.name)
	}
	selectTests := []string{"-test.run", "^(" + strings.Join(names, "|") + ")$"}
	binary := reach.pkg.binary
	return &DebugTarget{
		Pattern: binary.Pattern,
		Args:    slices.Concat(binary.Args, c.config.Args, selectTests),
		dir:     binary.PackageDir,
		servers: reach.pkg.sandboxUse.knownServers(),
	}
}

// A DebugSandbox confines the tests of a mutant when a debugger in this process starts them.
type DebugSandbox struct {
	// Env has the variables that the test binary must inherit.
	// They switch the mutant on, and make the binary enter the sandbox.
	Env []string

	sandbox *sandbox.Sandbox
}

// NewDebugSandbox prepares the sandbox for m, which must be a mutant of r with a [DebugTarget].
// The caller must close the sandbox.
func NewDebugSandbox(ctx context.Context, config Config, r *Report, m *Mutant) (*DebugSandbox, error) {
	boxes, err := newSandbox(ctx, config, r.Root)
	if err != nil {
		return nil, err
	}
	box, err := boxes.Acquire()
	if err != nil {
		boxes.Close()
		return nil, err
	}
	box.AllowServers(m.DebugTarget.servers)
	env, err := box.PrepareForDebugger(m.DebugTarget.dir)
	if err != nil {
		boxes.Close()
		return nil, err
	}
	return &DebugSandbox{Env: append(env, m.Environ()...), sandbox: boxes}, nil
}

// Refusals returns what the sandbox has kept the tests from doing.
func (s *DebugSandbox) Refusals() []permit.Refusal { return s.sandbox.Refusals() }

// Close removes the sandbox. The tests must have ended.
func (s *DebugSandbox) Close() { s.sandbox.Close() }
