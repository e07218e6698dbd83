package instrument

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Series is the binaries that one search runs, one after the other.
// It has several only if they are the tests of several packages.
type Series struct {
	Binaries []*Binary // never empty
	// PackageDir is the folder of the only package that was named, or "" if the patterns may name several.
	PackageDir string

	unbuilt []string // a warning for each package whose tests could not be built
}

// SeriesOf returns the series that has only the given binary.
func SeriesOf(binary *Binary) *Series {
	return &Series{Binaries: []*Binary{binary}, PackageDir: binary.PackageDir}
}

// BuildSeries builds what the arguments of a command line name: what go run takes, or with [Options.Test]
// what go test takes. With no argument, or with [Options.Standalone], it builds one binary as [Build] does.
//
// It passes over a package that has no tests. A package whose tests cannot be built
// only gets a warning, unless no other package's tests can be built either.
func BuildSeries(ctx context.Context, patterns []string, options Options) (*Series, error) {
	if options.Test && !options.Standalone && NamesSeveral(patterns) {
		return buildTestSeries(ctx, patterns, options)
	}
	binary, err := build(ctx, patterns, options, nil)
	if err != nil {
		return nil, err
	}
	return SeriesOf(binary), nil
}

// Close removes the executables that [BuildSeries] has made.
func (s *Series) Close() {
	for _, binary := range s.Binaries {
		binary.Close()
	}
}

// Warnings returns the warnings of the build. A package that several binaries link is warned of once.
func (s *Series) Warnings() []string {
	warnings := slices.Clone(s.unbuilt)
	for _, binary := range s.Binaries {
		for _, warning := range binary.Table.Warnings() {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// Packages returns the packages in scope of all binaries, each once.
// Of a package and its variant with tests, it returns the one with more sites.
func (s *Series) Packages() (packages []*site.Package) {
	type identity struct{ path, dir string }
	indexes := make(map[identity]int)
	for _, binary := range s.Binaries {
		for _, p := range binary.Table.Packages() {
			i, seen := indexes[identity{p.Path, p.Dir}]
			switch {
			case !seen:
				indexes[identity{p.Path, p.Dir}] = len(packages)
				packages = append(packages, p)
			case len(p.Sites) > len(packages[i].Sites):
				packages[i] = p
			}
		}
	}
	return packages
}

// Count returns how many packages are in scope, and how many of their sites have a probe and have none.
func (s *Series) Count() (packages, probed, unprobed int) {
	for _, p := range s.Packages() {
		packages++
		for i := range p.Sites {
			if p.Sites[i].Unprobed == "" {
				probed++
			} else {
				unprobed++
			}
		}
	}
	return packages, probed, unprobed
}

// A Cursor says how far the run of a [Series] has come.
type Cursor struct {
	*Series
	index int // in Binaries
	code  int // the first exit code that was not 0
}

// Begin returns a cursor at the first binary.
func (s *Series) Begin() *Cursor { return &Cursor{Series: s} }

// Binary returns the binary whose turn it is.
func (c *Cursor) Binary() *Binary { return c.Binaries[c.index] }

// Advance moves past a binary that has ended by itself with an exit code. It reports whether there is
// another binary to run. Tests that fail do not keep the next package's from running, but Ctrl-C does.
func (c *Cursor) Advance(code int) bool {
	if code == InterruptCode || c.index == len(c.Binaries)-1 {
		return false
	}
	c.code = cmp.Or(c.code, code)
	c.index++
	return true
}

// ExitCode returns the exit code of the whole series, given the code of the last binary that has run.
// It is the first code that is not 0. As under go test, it is 1 if only a build has failed.
func (c *Cursor) ExitCode(last int) int {
	if last == InterruptCode {
		return last
	}
	return cmp.Or(c.code, last, min(len(c.unbuilt), 1))
}

// buildTestSeries builds the tests of each package that the patterns match.
func buildTestSeries(ctx context.Context, patterns []string, options Options) (*Series, error) {
	b, err := newBuilder(ctx, options)
	if err != nil {
		return nil, err
	}
	defer b.close()
	_, packages, err := b.resolveAndList(ctx, patterns)
	if err != nil {
		return nil, err
	}
	var tested []*gocmd.Package
	for _, p := range namedPackages(packages) {
		switch {
		case p.Error != nil && p.Dir == "":
			return nil, loadError{p}
		case p.Error != nil || b.isRunnable(p): // a package that cannot be loaded may have tests too
			tested = append(tested, p)
		}
	}
	if len(tested) == 0 {
		return nil, fmt.Errorf("there is no package with tests in %s", strings.Join(patterns, " "))
	}
	slices.SortFunc(tested, func(p, q *gocmd.Package) int { return cmp.Compare(p.ImportPath, q.ImportPath) })
	runner, inScope, err := b.probingRunner(packages)
	if err != nil {
		return nil, err
	}
	series, err := b.linkTests(ctx, runner, tested, packages)
	if err != nil {
		return nil, err
	}
	for _, binary := range series.Binaries {
		if err := b.buildSubstitutes(ctx, binary, packages, inScope); err != nil {
			series.Close()
			return nil, err
		}
	}
	return series, nil
}

// linkTests makes the test binary of each of the tested packages, which are among all packages of the build.
//
// Each binary gets a run of the go command of its own. That tells whose build has failed, and lets the store
// save the links of the next search. One run before those compiles the packages, so that none is compiled twice.
func (b *builder) linkTests(ctx context.Context, runner gocmd.Runner, tested, all []*gocmd.Package) (*Series, error) {
	binaries := make([]*Binary, len(tested))
	failures := make([]error, len(tested))
	err := b.withProgress(ctx, func() error {
		var importPaths []string
		for _, p := range tested {
			importPaths = append(importPaths, p.ImportPath)
		}
		_, _ = b.listArchives(ctx, runner, importPaths, "-e", "-test") // the build of each binary meets its own errors again
		var links errgroup.Group
		links.SetLimit(runtime.GOMAXPROCS(0))
		for i, p := range tested {
			links.Go(func() error {
				arguments := []string{p.ImportPath}
				binaries[i], failures[i] = b.makeBinary(p, arguments, all, func(output string) error {
					return b.compile(ctx, runner, output, arguments)
				})
				return context.Cause(ctx)
			})
		}
		if err := links.Wait(); err != nil || slices.Contains(failures, nil) {
			return err
		}
		return errors.Join(failures...)
	})
	series := new(Series)
	for i, p := range tested {
		switch {
		case binaries[i] != nil:
			series.Binaries = append(series.Binaries, binaries[i])
		case err == nil:
			warning := fmt.Sprintf("the tests of %s are left out: %v", p.ImportPath, b.compileFailure(ctx, failures[i]))
			series.unbuilt = append(series.unbuilt, warning)
		}
	}
	if err != nil {
		series.Close()
		return nil, err
	}
	return series, nil
}
