package instrument

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/environ"
)

// A Suite is the tests of some packages, with probes on their statements, or on their texts for a [Search].
type Suite struct {
	Packages []*TestBinary // sorted by import path
	Env      []string      // the variables that go test adds to the environment of a test binary
	Parallel int           // how many test binaries go test would run at once
	Mutation *Mutation     // nil unless the kind of the build is [Mutants]

	builder *builder // its scratch folder holds the executables
}

// A TestBinary runs the tests of one package.
type TestBinary struct {
	Binary
	ImportPath string
	Pattern    string   // names the package on a command line in [Options.Dir]
	Args       []string // the flags from GOFLAGS that decide which tests run, and how
}

// Close removes the executables.
func (s *Suite) Close() { s.builder.close() }

// BuildSuite builds the tests of the packages that the patterns match, or else of the
// whole module. The kind of the build must be [Search], [Coverage], [Mutants] or [Monkey].
func BuildSuite(ctx context.Context, patterns []string, options Options) (_ *Suite, err error) {
	switch options.Kind {
	case Search, Coverage, Monkey:
	case Mutants:
		options.TestCode = true
	default:
		return nil, fmt.Errorf("instrument.BuildSuite cannot make a build of the kind %v", options.Kind)
	}
	options.Test = true
	options.Optimize = true
	b, err := newBuilder(ctx, options)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			b.close()
		}
	}()
	b.plantMutants = options.Kind == Mutants
	wanted := cmp.Or(strings.Join(patterns, " "), "this module")
	patterns, err = b.resolvePatterns(ctx, patterns)
	if err != nil {
		return nil, err
	}
	var packages []*gocmd.Package
	if options.Kind == Search {
		packages, err = b.listWithDependencies(ctx, patterns...)
	} else {
		packages, err = b.listAndCompileRuntime(ctx, patterns)
	}
	if err != nil {
		return nil, err
	}
	tested := namedPackages(packages)
	if i := slices.IndexFunc(tested, func(p *gocmd.Package) bool { return p.Name == "" && p.Error != nil }); i >= 0 {
		return nil, loadError{tested[i]}
	}
	tested = slices.DeleteFunc(tested, func(p *gocmd.Package) bool { return !b.isRunnable(p) })
	if len(tested) == 0 {
		return nil, fmt.Errorf("%w in %s", ErrNoTests, wanted)
	}
	runner, _, err := b.probingRunner(packages)
	if err != nil {
		return nil, err
	}
	if err := b.compileTests(ctx, runner, patterns); err != nil {
		return nil, err
	}
	s, err := b.collectSuite(tested, trimmedFolders(packages))
	if err == nil && b.plantMutants {
		s.Mutation, err = b.describeMutation(ctx, runner, s, packages)
	}
	return s, err
}

// namedPackages returns the packages that the patterns name, without their dependencies and
// their variants for tests.
func namedPackages(packages []*gocmd.Package) []*gocmd.Package {
	return slices.DeleteFunc(slices.Clone(packages), func(p *gocmd.Package) bool {
		return p.DepOnly || p.Path() != p.ImportPath || p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test")
	})
}

// listAndCompileRuntime lists the packages of a build, and meanwhile compiles the runtime, which
// probes on statements import.
func (b *builder) listAndCompileRuntime(ctx context.Context, patterns []string) (packages []*gocmd.Package, _ error) {
	// With -cover or -pgo, a binary could be linked with another runtime than its probes were compiled with.
	b.runner.Flags = append(b.runner.Flags, "-cover=false", "-pgo=off")
	var listing errgroup.Group
	listing.Go(func() (err error) {
		packages, err = b.listWithDependencies(ctx, patterns...)
		return err
	})
	archive, err := b.compileRuntime(ctx)
	listErr := listing.Wait()
	if err := cmp.Or(listErr, err); err != nil {
		return nil, err
	}
	b.tool.RuntimeArchive = archive
	return packages, nil
}

// compileRuntime compiles the runtime with its hooks, and returns the path of the archive.
func (b *builder) compileRuntime(ctx context.Context) (archive string, _ error) {
	mark, err := b.hookMark("runtime")
	if err != nil {
		return "", err
	}
	userFlags := b.settings.CompilerFlags(b.runner.Dir)(&gocmd.Package{ImportPath: "runtime", Standard: true, DepOnly: true})
	runner, err := b.toolexecRunner([]string{"-gcflags=runtime=" + strings.TrimSpace(userFlags+mark)}, nil)
	if err != nil {
		return "", err
	}
	listed, err := b.listArchives(ctx, runner, []string{"runtime"})
	if err != nil {
		return "", compileFailure(ctx, "", err)
	}
	return listed[0].Export, nil
}

// compileTests runs go test with an -exec that keeps each test binary instead of running it.
func (b *builder) compileTests(ctx context.Context, runner gocmd.Runner, patterns []string) error {
	self, err := b.toolCommand(nil)
	if err != nil {
		return err
	}
	flags := []string{"-vet=off", "-count=1", "-exec=" + self + " " + toolexec.KeepArgument}
	return b.withProgress(ctx, func() error {
		_, err := runner.Run(ctx, "test", append(flags, patterns...)...)
		return err
	})
}

// collectSuite returns a suite of the binaries that compileTests has kept.
func (b *builder) collectSuite(tested []*gocmd.Package, folders map[string]string) (*Suite, error) {
	kept, err := b.tool.TestBinaries()
	if err != nil {
		return nil, err
	}
	s := &Suite{builder: b, Parallel: runtime.GOMAXPROCS(0)}
	goBin := filepath.Join(b.settings.GOROOT, "bin")
	s.Env = []string{"PATH=" + goBin + string(filepath.ListSeparator) + environ.Get(b.Env, "PATH")}
	if n, err := strconv.Atoi(b.settings.Value("p")); err == nil && n > 0 {
		s.Parallel = n
	}
	for _, p := range tested {
		i := slices.IndexFunc(kept, func(k toolexec.TestBinary) bool { return k.Dir == p.Dir })
		if i < 0 {
			return nil, fmt.Errorf("go test made no binary for %s", p.ImportPath)
		}
		t := &TestBinary{ImportPath: p.ImportPath, Pattern: b.patternFor(p), Args: slices.DeleteFunc(kept[i].Args, isIncidental)}
		t.Binary = Binary{Path: kept[i].Path, PackageDir: p.Dir, folders: folders, toolchain: b.toolchain}
		t.Table, err = site.ReadBinary(t.Path)
		if err != nil {
			return nil, err
		}
		s.Packages = append(s.Packages, t)
	}
	slices.SortFunc(s.Packages, func(a, b *TestBinary) int { return cmp.Compare(a.ImportPath, b.ImportPath) })
	return s, nil
}

// isIncidental reports whether a flag of a test binary has no bearing on which tests run, and how.
func isIncidental(arg string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(arg, "-test."), "=")
	return !slices.Contains([]string{"run", "skip", "short", "shuffle", "parallel", "cpu"}, name)
}
