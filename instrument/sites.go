package instrument

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// Sites compiles the packages that the patterns match, or else the whole module. It
// returns the sites of those packages, and of the packages in scope that they import.
func Sites(ctx context.Context, patterns []string, options Options) (*site.Table, error) {
	b, err := newBuilder(ctx, options)
	if err != nil {
		return nil, err
	}
	defer b.close()
	patterns, packages, err := b.resolveAndList(ctx, patterns)
	if err != nil {
		return nil, err
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("there is no package in %s", strings.Join(patterns, " "))
	}
	runner, inScope, err := b.probingRunner(packages)
	if err != nil {
		return nil, err
	}
	err = b.withProgress(ctx, func() (err error) {
		packages, err = b.listArchives(ctx, runner, patterns, "-deps", fmt.Sprint("-test=", b.Test))
		return err
	})
	if err != nil {
		return nil, err
	}
	return b.tableFromArchives(packages, inScope)
}

// resolveAndList returns the result of [builder.resolvePatterns], and the packages that it matches, with their dependencies.
func (b *builder) resolveAndList(ctx context.Context, patterns []string) (resolved []string, _ []*gocmd.Package, err error) {
	resolved, err = b.resolvePatterns(ctx, patterns)
	if err != nil {
		return nil, nil, err
	}
	packages, err := b.listWithDependencies(ctx, resolved...)
	return resolved, packages, err
}

// resolvePatterns returns the patterns to give the go command. No pattern stands for the whole module. A single
// pattern may name a folder of another module: the build then moves there, and the result is relative to that folder.
func (b *builder) resolvePatterns(ctx context.Context, patterns []string) ([]string, error) {
	if len(patterns) == 0 {
		return []string{cmp.Or(b.wholeModulePattern(), ".")}, nil
	}
	if len(patterns) > 1 || hasVersion(patterns[0]) {
		return b.resolveVersion(ctx, patterns)
	}
	_, err := b.listMatching(ctx, patterns[0])
	if err != nil || b.runner.Dir == b.Dir {
		return patterns, err
	}
	_, within := splitFolderPattern(patterns[0])
	return []string{within}, nil
}

// tableFromArchives returns a table of the sites that toolexec has stored in the
// archives of compiled packages. It is an error if a package in scope has no stored sites.
func (b *builder) tableFromArchives(packages []*gocmd.Package, inScope scope) (*site.Table, error) {
	// Of a package and its variants for tests, the one with the most sites counts.
	byPath := make(map[string]*site.Package)
	for _, p := range packages {
		if p.Export == "" || p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test") {
			continue
		}
		encoded, err := toolexec.StoredSites(p.Export)
		if err != nil {
			return nil, err
		}
		if encoded == "" && !inScope[p.Path()] {
			continue
		}
		sites, err := site.Decode(encoded)
		if err != nil {
			return nil, fmt.Errorf("reading the sites of %s: %w", p.Path(), err)
		}
		sites.Path = p.Path() // the stored path of every command is "main"
		if other := byPath[p.Path()]; other == nil || len(other.Sites) < len(sites.Sites) {
			byPath[p.Path()] = sites
		}
	}
	sorted := slices.SortedFunc(maps.Values(byPath), func(a, b *site.Package) int { return cmp.Compare(a.Path, b.Path) })
	return site.NewTable(append(sorted, &site.Package{Library: true, Advice: b.tool.Advice}))
}
