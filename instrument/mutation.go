package instrument

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A Mutation is the additional result of a [Suite] of the kind [Mutants].
type Mutation struct {
	// Packages are the packages with mutants. They include packages that no test binary links.
	Packages []*site.Package
	// Root is the folder of the workspace, or else of the module.
	Root string

	// Together with the checksums in the site tables, these fields tell whether a build equals an earlier one.
	Settings string              // the toolchain, the flags and the versions of the modules
	Assets   map[string][]string // for the import path of each package in scope, its files that are not plain Go
}

// linkerAssignment matches the linker flag "-X path.name=", and captures the import path and the name.
var linkerAssignment = lazy.Regexp(`-X[=\s]+['"]?(\S+?)\.([\pL\pN_]+)=`)

// linkerVariables returns the names of the variables of a package that the linker's -X sets.
func (b *builder) linkerVariables(p *gocmd.Package) (names []string) {
	flags := strings.Join(append(b.settings.Values("ldflags"), b.LDFlags), " ")
	for _, groups := range linkerAssignment().FindAllStringSubmatch(flags, -1) {
		if groups[1] == p.Path() || groups[1] == "main" && p.Name == "main" {
			names = append(names, groups[2])
		}
	}
	return names
}

// describeMutation returns the Mutation of a suite whose binaries have been built. It also
// compiles the named packages that no test links, so that their mutants can be listed.
func (b *builder) describeMutation(
	ctx context.Context, runner gocmd.Runner, s *Suite, packages []*gocmd.Package,
) (*Mutation, error) {
	m := &Mutation{Root: b.runner.Dir, Assets: make(map[string][]string)}
	if roots := b.settings.Roots(); len(roots) > 0 {
		m.Root = roots[len(roots)-1]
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
	m.Settings = fmt.Sprint(b.settings.GOVERSION, b.settings.GOOS, b.settings.GOARCH, b.settings.GOFLAGS,
		b.runner.Flags, slices.Sorted(maps.Keys(modules)))

	var untested []string
	for _, p := range namedPackages(packages) {
		if sites := linked[p.Path()]; sites != nil {
			m.Packages = append(m.Packages, sites)
		} else if !b.isRunnable(p) {
			untested = append(untested, p.ImportPath)
		}
	}
	if len(untested) == 0 {
		return m, nil
	}
	compiled, err := b.listArchives(ctx, runner, untested)
	if err != nil {
		return nil, compileFailure(ctx, "", err)
	}
	table, err := b.tableFromArchives(compiled, nil)
	if err != nil {
		return nil, err
	}
	m.Packages = append(m.Packages, table.Packages()...)
	return m, nil
}
