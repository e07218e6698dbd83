package instrument

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A Mutation is what a [Suite] with mutants has besides its binaries.
type Mutation struct {
	// Packages are those with mutants, by import path. No binary need hold them.
	Packages []*site.Package
	// Root is the folder of the workspace, or else of the module.
	Root string

	// With the sums in the tables, these tell whether a build is like an earlier one.
	Settings string              // the toolchain, the flags and the versions of the modules
	Assets   map[string][]string // by package in scope, its files that are not plain Go
}

// BuildMutants is like [BuildSuite], and also plants mutants in the packages that the patterns match.
func BuildMutants(ctx context.Context, patterns []string, options Options) (*Suite, error) {
	options.TestCode = true
	options.Hooks |= site.MutantHooks
	return buildSuite(ctx, patterns, options, true)
}

var setting = lazy.Regexp(`-X[=\s]+['"]?(\S+?)\.([\pL\pN_]+)=`)

// linked returns the variables of a package that the linker's -X sets.
func (b *builder) linked(p *gocmd.Package) (names []string) {
	flags := strings.Join(append(b.settings.Values("ldflags"), b.LDFlags), " ")
	for _, groups := range setting().FindAllStringSubmatch(flags, -1) {
		if groups[1] == p.Path() || groups[1] == "main" && p.Name == "main" {
			names = append(names, groups[2])
		}
	}
	return names
}

func (b *builder) mutation(ctx context.Context, runner gocmd.Runner, s *Suite, packages []*gocmd.Package) (*Mutation, error) {
	m := &Mutation{Root: b.runner.Dir, Assets: make(map[string][]string)}
	for _, file := range []string{b.settings.GOMOD, b.settings.GOWORK} {
		if filepath.IsAbs(file) && file != os.DevNull {
			m.Root = filepath.Dir(file)
		}
	}
	linked := make(map[string]*site.Package)
	for _, binary := range s.Packages {
		for _, p := range binary.Table.Packages() {
			linked[p.Path] = p
		}
	}
	modules := make(map[string]bool)
	for _, p := range packages {
		for module := p.Module; module != nil; module = module.Replace {
			modules[module.Path+"@"+module.Version] = true
		}
		for _, name := range slices.Concat(p.EmbedFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.SFiles, p.SysoFiles) {
			if linked[p.Path()] != nil {
				m.Assets[p.Path()] = append(m.Assets[p.Path()], filepath.Join(p.Dir, name))
			}
		}
	}
	m.Settings = fmt.Sprint(b.settings.GOVERSION, b.settings.GOOS, b.settings.GOARCH, b.settings.GOFLAGS, b.runner.Flags, slices.Sorted(maps.Keys(modules)))

	var untested []string
	for _, p := range named(packages) {
		if sites := linked[p.Path()]; sites != nil {
			m.Packages = append(m.Packages, sites)
		} else if !b.runnable(p) {
			untested = append(untested, p.ImportPath)
		}
	}
	if len(untested) == 0 {
		return m, nil
	}
	compiled, err := runner.List(ctx, append([]string{"-export", "--"}, untested...)...)
	if err != nil {
		return nil, fmt.Errorf("cannot build: %w", err)
	}
	table, err := storedTable(compiled, nil)
	if err != nil {
		return nil, err
	}
	m.Packages = append(m.Packages, table.Packages()...)
	return m, nil
}
