package instrument

// This file compiles packages without linking them, and finds their archives in the go command's cache.

import (
	"context"
	"errors"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
)

// listArchives is like [gocmd.Runner.List] with the given flags, but also compiles the packages. The field Export
// of each then names its archive. If the patterns do not fit on one command line, the go command runs several times.
func (b *builder) listArchives(ctx context.Context, runner gocmd.Runner, patterns []string, flags ...string) ([]*gocmd.Package, error) {
	// From Go 1.28, go list -export only writes the types of a package, unless this variable is set.
	// No documented command tells where an archive is, so the result is checked.
	runner.ExtraEnv = append(slices.Clip(runner.ExtraEnv), "TESTGO_EXPORT_ARCHIVE=1")
	flags = slices.Concat(flags, []string{"-export", "--"})
	var packages []*gocmd.Package
	for _, batch := range gocmd.Batches(patterns, runner.Flags) {
		listed, err := runner.List(ctx, slices.Concat(flags, batch)...)
		if err != nil {
			return nil, err
		}
		packages = append(packages, listed...)
	}
	i := slices.IndexFunc(packages, func(p *gocmd.Package) bool { return p.Export != "" })
	if i >= 0 && !toolexec.IsArchive(packages[i].Export) {
		return nil, b.tool.Unfit(errors.New("go list does not tell where a compiled package is"))
	}
	return packages, nil
}
