package mutate

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/instrument"
)

// A campaign holds the state of one call of [Run]. Elsewhere in this package, a "run" is mostly one of the many
// test processes that a campaign starts.
type campaign struct {
	config   Config               // with its defaults filled in
	mutation *instrument.Mutation // the mutants that the build has planted
	sandbox  *sandbox.Sandbox
	packages []*testPackage // set by the baseline
	report   *Report        // filled in along the way
}

// Run builds the tests, runs the baseline, and tries the mutants that config selects. It saves each result as it
// comes, so after an interruption the next call resumes the work.
// If there are no test files, the error is [instrument.ErrNoTests].
func Run(ctx context.Context, config Config) (*Report, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	// A bad revision is reported before the build, which is slow.
	changed, err := linesChangedSince(ctx, config.Options.Dir, config.DiffBase)
	if err != nil {
		return nil, err
	}
	config.Options.Kind = instrument.Mutants
	built, err := instrument.BuildSuite(ctx, config.Patterns, config.Options)
	if err != nil {
		return nil, err
	}
	defer built.Close()
	return runCampaign(ctx, config, built, changed)
}

// runCampaign does the work of [Run] that follows the build. It does not change built.
func runCampaign(ctx context.Context, config Config, built *instrument.Suite, changed changedLines) (*Report, error) {
	config.setDefaults(built.Parallel)
	root := built.Mutation.Root
	boxes, err := newSandbox(ctx, config, root)
	if err != nil {
		return nil, err
	}
	defer boxes.Close()

	c := &campaign{
		config:   config,
		mutation: built.Mutation,
		sandbox:  boxes,
		report:   &Report{Root: root, Seed: config.Seed, Shard: config.Shard, Sources: make(map[string]string)},
	}
	if err := c.run(ctx, built, changed); err != nil {
		return nil, err
	}
	return c.report, nil
}

// run runs the baseline, chooses and tries the mutants, and completes c.report.
func (c *campaign) run(ctx context.Context, built *instrument.Suite, changed changedLines) error {
	// The source is read before the baseline, so that the user has little time to edit it after the build.
	inSource, err := c.sourceMutants()
	if err != nil {
		return err
	}
	if err := c.runBaseline(ctx, built); err != nil {
		return err
	}
	inSentSQL := c.sqlMutants(inSource)
	chosen, err := c.choose(slices.Concat(inSource, inSentSQL), changed)
	if err != nil {
		return err
	}
	c.findReach(chosen)
	if len(c.config.IDs) > 0 {
		for _, m := range chosen {
			m.DebugTarget = c.debugTarget(m)
		}
	}
	if err := c.tryAll(ctx, chosen); err != nil {
		return err
	}
	c.report.Refusals = c.allRefusals()
	c.report.finish(chosen)
	return nil
}

// relativePath returns a file's path from the root of the module, with slashes, as in [Mutant.Path].
func (c *campaign) relativePath(file string) string {
	if rel, err := filepath.Rel(c.mutation.Root, file); err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}
