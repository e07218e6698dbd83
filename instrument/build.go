package instrument

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// Build builds the one main package that pattern matches. With no pattern, that
// is the package in the current folder, or else the module's only one.
func Build(ctx context.Context, pattern string, options Options) (*Binary, error) {
	return build(ctx, pattern, options, nil)
}

// build is like [Build]. If host is set, it builds a plugin that fits it.
func build(ctx context.Context, pattern string, options Options, host *host) (*Binary, error) {
	b, err := newBuilder(ctx, options)
	if err != nil {
		return nil, err
	}
	defer b.close()
	b.host = host
	target, argument, packages, err := b.load(ctx, pattern)
	if err != nil {
		return nil, err
	}
	runner, inScope, err := b.probing(packages)
	if err != nil {
		return nil, err
	}
	identity := fmt.Sprint(target.Dir, argument, b.runner.Flags, b.Scope, b.Test, b.Optimize, b.Hooks, b.Branches)
	store, err := openStore(identity, b.executableName(target, argument))
	if err != nil {
		return nil, err
	}
	binary := &Binary{Path: store.private, PackageDir: target.Dir, folders: trimmedFolders(packages), store: store}
	err = b.follow(func() error { return b.compile(ctx, runner, binary.Path, argument) })
	if err == nil {
		store.keep()
		binary.Table, err = site.ReadBinary(binary.Path)
	}
	if err == nil && !b.Standalone && host == nil {
		err = b.buildSubstitutes(ctx, binary, packages, inScope)
	}
	if err != nil {
		binary.Close()
		return nil, err
	}
	return binary, nil
}

// load returns the target, an argument that names it, and all packages of its build.
func (b *builder) load(ctx context.Context, pattern string) (target *gocmd.Package, argument string, all []*gocmd.Package, err error) {
	// Each run of the go command loads the module graph again. The usual pattern needs just one.
	if folder := cmp.Or(pattern, "."); gocmd.IsFolder(folder) && !strings.Contains(folder, "...") && !strings.HasSuffix(folder, ".go") {
		all, _ = b.dependencies(ctx, folder) // the other way explains any fault
		if i := slices.IndexFunc(all, func(p *gocmd.Package) bool { return !p.DepOnly }); i >= 0 && b.runnable(all[i]) {
			return all[i], all[i].ImportPath, all, nil
		}
	}
	if target, argument, err = b.target(ctx, pattern); err == nil {
		all, err = b.dependencies(ctx, argument)
	}
	return target, argument, all, err
}

// dependencies lists the packages of a build. Their faults are left for the
// build to report.
func (b *builder) dependencies(ctx context.Context, patterns ...string) ([]*gocmd.Package, error) {
	flags := []string{"-e", "-deps", fmt.Sprint("-test=", b.Test)}
	if b.mutate {
		flags = append(flags, gocmd.AssetFields)
	}
	return b.runner.List(ctx, slices.Concat(flags, []string{"--"}, patterns)...)
}

func (b *builder) compile(ctx context.Context, runner gocmd.Runner, output, argument string) (err error) {
	if b.Test {
		_, err = runner.Run(ctx, "test", "-c", "-vet=off", "-o", output, argument)
	} else {
		_, err = runner.Run(ctx, "build", "-o", output, argument)
	}
	return err
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// executableName returns the name that the go command would choose, since the
// program can see it.
func (b *builder) executableName(target *gocmd.Package, argument string) string {
	name := path.Base(majorVersion.ReplaceAllString(target.ImportPath, ""))
	if file, ok := strings.CutSuffix(argument, ".go"); ok && argument != target.ImportPath {
		name = filepath.Base(file)
	}
	if b.Test {
		name += ".test"
	}
	if b.mode == pluginMode {
		name += ".so"
	}
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return name
}
