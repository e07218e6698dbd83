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
	if options.Kind == Coverage {
		return nil, fmt.Errorf("instrument.Build cannot make a build of the kind %v", options.Kind)
	}
	return build(ctx, pattern, options, nil)
}

// build is like [Build]. If host is set, it builds a plugin that the host can load.
func build(ctx context.Context, pattern string, options Options, host *pluginHost) (*Binary, error) {
	b, err := newBuilder(ctx, options)
	if err != nil {
		return nil, err
	}
	defer b.close()
	b.host = host
	target, argument, packages, err := b.loadTarget(ctx, pattern)
	if err != nil {
		return nil, err
	}
	runner, inScope, err := b.probingRunner(packages)
	if err != nil {
		return nil, err
	}
	identity := fmt.Sprint(target.Dir, argument, b.runner.Flags, b.Scope, b.Test, b.Optimize, b.Kind)
	store, err := openStore(identity, b.executableName(target, argument))
	if err != nil {
		return nil, err
	}
	binary := &Binary{Path: store.private, PackageDir: target.Dir, folders: trimmedFolders(packages), store: store}
	err = b.withProgress(ctx, func() error { return b.compile(ctx, runner, binary.Path, argument) })
	if err == nil {
		store.publish()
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

// loadTarget returns the package to build, the argument that names it for the
// go command, and all packages of the build, including the target itself.
func (b *builder) loadTarget(
	ctx context.Context, pattern string,
) (target *gocmd.Package, argument string, all []*gocmd.Package, err error) {
	// Each run of the go command loads the module graph again. The usual
	// pattern is a single folder, for which one run gives all three results.
	folder := cmp.Or(pattern, ".")
	if gocmd.IsFolder(folder) && !strings.Contains(folder, "...") && !strings.HasSuffix(folder, ".go") {
		all, _ = b.listWithDependencies(ctx, folder) // findTarget reports any error
		if i := slices.IndexFunc(all, func(p *gocmd.Package) bool { return !p.DepOnly }); i >= 0 && b.isRunnable(all[i]) {
			return all[i], all[i].ImportPath, all, nil
		}
	}
	target, argument, err = b.findTarget(ctx, pattern)
	if err != nil {
		return nil, "", nil, err
	}
	all, err = b.listWithDependencies(ctx, argument)
	return target, argument, all, err
}

// listWithDependencies lists the packages that the patterns match, and all that they import.
// An error in one of the packages is left for the build to report.
func (b *builder) listWithDependencies(ctx context.Context, patterns ...string) ([]*gocmd.Package, error) {
	flags := []string{"-e", "-deps", fmt.Sprint("-test=", b.Test)}
	if b.plantMutants {
		flags = append(flags, gocmd.AssetFields)
	}
	return b.runner.List(ctx, slices.Concat(flags, []string{"--"}, patterns)...)
}

// compile builds the package that argument names into the executable output.
func (b *builder) compile(ctx context.Context, runner gocmd.Runner, output, argument string) (err error) {
	if b.Test {
		_, err = runner.Run(ctx, "test", "-c", "-vet=off", "-o", output, argument)
	} else {
		_, err = runner.Run(ctx, "build", "-o", output, argument)
	}
	return err
}

// majorVersion matches the end of an import path such as example.com/shop/v2.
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
