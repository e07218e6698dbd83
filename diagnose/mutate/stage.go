package mutate

import (
	"context"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Stage is the sandbox for a mutant whose tests a debugger in this process starts.
type Stage struct {
	// Env has the variables that the tests have to inherit. They switch the mutant on, and lead into the sandbox.
	Env []string

	sandbox *sandbox.Sandbox
}

// NewStage prepares the sandbox for a mutant of a report, which must have a [Witness].
func NewStage(ctx context.Context, config Config, r *Report, m *Mutant) (*Stage, error) {
	confined, err := sandbox.New(ctx, sandbox.Config{Root: r.Root, InPlace: config.InPlace, Permit: config.Permit})
	if err != nil {
		return nil, err
	}
	box, err := confined.Acquire()
	if err != nil {
		confined.Close()
		return nil, err
	}
	box.AllowServers(m.Witness.servers)
	env, err := box.PrepareForDebugger(m.Witness.dir)
	if err != nil {
		confined.Close()
		return nil, err
	}
	return &Stage{Env: append(env, m.Environ()...), sandbox: confined}, nil
}

// Refusals returns what the tests have been kept from.
func (s *Stage) Refusals() []permit.Refusal { return s.sandbox.Refusals() }

// Close removes the sandbox. The tests must have ended.
func (s *Stage) Close() { s.sandbox.Close() }
