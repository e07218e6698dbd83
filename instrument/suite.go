package instrument

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// ErrNoTests reports packages that have no test files.
var ErrNoTests = errors.New("there are no tests")

// A Suite is the tests of some packages, with probes on their statements.
type Suite struct {
	Packages []*TestBinary // by import path
	Env      []string      // what go test adds to their environment
	Parallel int           // how many go test would run at once
	Mutation *Mutation     // nil unless it comes from [BuildMutants]

	builder *builder // which holds the executables
}

// A TestBinary runs the tests of one package.
type TestBinary struct {
	Binary
	ImportPath string
	Pattern    string   // names the package, in the folder of the [Options]
	Args       []string // the flags for it in GOFLAGS
}

// Close removes the executables.
func (s *Suite) Close() { s.builder.close() }

// BuildSuite builds the tests of the packages that the patterns match, or else of the whole module.
func BuildSuite(ctx context.Context, patterns []string, options Options) (*Suite, error) {
	return buildSuite(ctx, patterns, options, false)
}

func buildSuite(ctx context.Context, patterns []string, options Options, mutate bool) (_ *Suite, err error) {
	options.Test, options.Optimize = true, true
	b, err := newBuilder(ctx, options)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			b.close()
		}
	}()
	b.mutate = mutate
	wanted := cmp.Or(strings.Join(patterns, " "), "this module")
	if patterns, err = b.resolve(ctx, patterns); err != nil {
		return nil, err
	}
	packages, err := b.prepareTests(ctx, patterns)
	if err != nil {
		return nil, err
	}
	tested := named(packages)
	if i := slices.IndexFunc(tested, func(p *gocmd.Package) bool { return p.Name == "" && p.Error != nil }); i >= 0 {
		return nil, loadError(tested[i])
	}
	if tested = slices.DeleteFunc(tested, func(p *gocmd.Package) bool { return !b.runnable(p) }); len(tested) == 0 {
		return nil, fmt.Errorf("%w in %s", ErrNoTests, wanted)
	}
	runner, _, err := b.probing(packages)
	if err != nil {
		return nil, err
	}
	if err := b.compileTests(ctx, runner, patterns); err != nil {
		return nil, err
	}
	s, err := b.suite(tested, trimmedFolders(packages))
	if err == nil && mutate {
		s.Mutation, err = b.mutation(ctx, runner, s, packages)
	}
	return s, err
}

// named returns the packages that the patterns match, without their variants for tests.
func named(packages []*gocmd.Package) []*gocmd.Package {
	return slices.DeleteFunc(slices.Clone(packages), func(p *gocmd.Package) bool {
		return p.DepOnly || p.Path() != p.ImportPath || p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test")
	})
}

// prepareTests lists the packages of a build, and meanwhile compiles the runtime for their probes.
func (b *builder) prepareTests(ctx context.Context, patterns []string) (packages []*gocmd.Package, _ error) {
	// With either, a binary could get another runtime than its probes were compiled with.
	b.runner.Flags = append(b.runner.Flags, "-cover=false", "-pgo=off")
	var listing errgroup.Group
	listing.Go(func() (err error) {
		packages, err = b.dependencies(ctx, patterns...)
		return err
	})
	archive, err := b.compileRuntime(ctx)
	if err := cmp.Or(listing.Wait(), err); err != nil {
		return nil, err
	}
	b.tool.Runtime = archive
	return packages, nil
}

func (b *builder) compileRuntime(ctx context.Context) (archive string, _ error) {
	hooksKey, err := hook.Key()
	if err != nil {
		return "", err
	}
	theirs := b.settings.CompilerFlags(b.runner.Dir)(&gocmd.Package{ImportPath: "runtime", Standard: true, DepOnly: true})
	runner, err := b.marked([]string{"-gcflags=runtime=" + strings.TrimSpace(theirs+b.hookMark(hooksKey, "runtime"))})
	if err != nil {
		return "", err
	}
	listed, err := runner.List(ctx, "-export", "runtime")
	if err != nil {
		return "", fmt.Errorf("cannot build: %w", err)
	}
	return listed[0].Export, nil
}

func (b *builder) compileTests(ctx context.Context, runner gocmd.Runner, patterns []string) error {
	self, err := toolCommand()
	if err != nil {
		return err
	}
	flags := []string{"-vet=off", "-count=1", "-json=false", "-exec=" + self + " " + toolexec.KeepArgument}
	return b.follow(func() error {
		_, err := runner.Run(ctx, "test", append(flags, patterns...)...)
		return err
	})
}

// suite gathers the binaries that have been compiled.
func (b *builder) suite(tested []*gocmd.Package, folders map[string]string) (*Suite, error) {
	kept, err := b.tool.Kept()
	if err != nil {
		return nil, err
	}
	s := &Suite{builder: b, Parallel: runtime.GOMAXPROCS(0)}
	s.Env = []string{"PATH=" + filepath.Join(b.settings.GOROOT, "bin") + string(filepath.ListSeparator) + os.Getenv("PATH")}
	if n, err := strconv.Atoi(b.settings.Value("p")); err == nil && n > 0 {
		s.Parallel = n
	}
	for _, p := range tested {
		i := slices.IndexFunc(kept, func(k toolexec.Kept) bool { return k.Dir == p.Dir })
		if i < 0 {
			return nil, fmt.Errorf("go test made no binary for %s", p.ImportPath)
		}
		t := &TestBinary{ImportPath: p.ImportPath, Pattern: b.name(p), Args: slices.DeleteFunc(kept[i].Args, isIncidental)}
		t.Binary = Binary{Path: kept[i].Path, PackageDir: p.Dir, folders: folders}
		if t.Table, err = site.ReadBinary(t.Path); err != nil {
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
