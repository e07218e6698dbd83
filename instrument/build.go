package instrument

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// Build builds the one main package that pattern matches. With no pattern, that
// is the package in the current folder, or else the module's only one.
func Build(ctx context.Context, pattern string, options Options) (*Binary, error) {
	return build(ctx, []string{pattern}, options, nil)
}

// build is like [Build], but takes several Go files too. If host is set, it builds a plugin that the host can load.
func build(ctx context.Context, patterns []string, options Options, host *pluginHost) (*Binary, error) {
	if options.Kind == Coverage {
		return nil, fmt.Errorf("instrument.Build cannot make a build of the kind %v", options.Kind)
	}
	b, err := newBuilder(ctx, options)
	if err != nil {
		return nil, err
	}
	defer b.close()
	b.host = host
	target, arguments, packages, err := b.loadTarget(ctx, patterns)
	if err != nil {
		return nil, err
	}
	if _, err := b.toolchain.checkDebugger(); err != nil && b.tool.Debug { // the user need not wait for the build to hear that
		return nil, err
	}
	runner, inScope, err := b.probingRunner(packages)
	if err != nil {
		return nil, err
	}
	binary, err := b.makeBinary(target, arguments, packages, func(output string) error {
		return b.withProgress(ctx, func() error { return b.compile(ctx, runner, output, arguments) })
	})
	if err != nil || b.Standalone || host != nil {
		return binary, err
	}
	if err := b.buildSubstitutes(ctx, binary, packages, inScope); err != nil {
		binary.Close()
		return nil, err
	}
	return binary, nil
}

// makeBinary has compile write the executable of a package into the store, and reads its site table.
// The arguments name that package for the go command, and all lists the packages of the build.
func (b *builder) makeBinary(
	target *gocmd.Package, arguments []string, all []*gocmd.Package, compile func(output string) error,
) (*Binary, error) {
	identity := fmt.Sprint(target.Dir, arguments, b.runner.Flags, b.Scope, b.Test, b.Optimize, b.Kind, b.Standalone)
	store, err := openStore(identity, b.executableName(target, arguments[0]))
	if err != nil {
		return nil, err
	}
	binary := &Binary{Path: store.private, PackageDir: target.Dir, folders: trimmedFolders(all), store: store, toolchain: b.toolchain}
	if b.Test {
		binary.WorkDir = target.Dir
	}
	if b.Test && b.Kind == Search {
		// Code under test may act on a command line with no arguments, which go test never gives it.
		// The time limit of go test is left out, because a pause would use it up.
		binary.Flags = []string{"-test.paniconexit0"}
	}
	err = compile(binary.Path)
	if err == nil {
		store.publish()
		binary.Table, err = site.ReadBinary(binary.Path)
	}
	if err != nil {
		binary.Close()
		return nil, err
	}
	return binary, nil
}

// loadTarget returns the package to build, the arguments that name it for the
// go command, and all packages of the build, including the target itself.
func (b *builder) loadTarget(
	ctx context.Context, patterns []string,
) (target *gocmd.Package, arguments []string, all []*gocmd.Package, err error) {
	patterns, err = b.resolveVersion(ctx, patterns)
	if err != nil {
		return nil, nil, nil, err
	}
	pattern := cmp.Or(patterns...)
	// Each run of the go command loads the module graph again. The usual
	// pattern is a single folder, for which one run gives all three results.
	folder := cmp.Or(pattern, ".")
	if len(patterns) <= 1 && gocmd.IsFolder(folder) && !strings.Contains(folder, "...") && !isGoFile(folder) {
		all, _ = b.listWithDependencies(ctx, folder) // findTarget reports any error
		if i := slices.IndexFunc(all, func(p *gocmd.Package) bool { return !p.DepOnly }); i >= 0 && b.isRunnable(all[i]) {
			return all[i], []string{all[i].ImportPath}, all, nil
		}
	}
	if len(patterns) > 1 || isGoFile(pattern) {
		target, err = b.findFiles(ctx, patterns)
	} else {
		target, err = b.findTarget(ctx, pattern)
	}
	if err != nil {
		return nil, nil, nil, err
	}
	arguments = []string{target.ImportPath}
	if target.ImportPath == filesPackage {
		arguments = patterns
	}
	all, err = b.listWithDependencies(ctx, arguments...)
	return target, arguments, all, err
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

// compile builds the package that the arguments name into the executable output.
func (b *builder) compile(ctx context.Context, runner gocmd.Runner, output string, arguments []string) (err error) {
	if b.Test {
		_, err = runner.Run(ctx, "test", append([]string{"-c", "-vet=off", "-o", output}, arguments...)...)
	} else {
		_, err = runner.Run(ctx, "build", append([]string{"-o", output}, arguments...)...)
	}
	return err
}

// majorVersion matches the end of an import path such as example.com/shop/v2.
var majorVersion = regexp.MustCompile(`/v\d+$`)

// CommandName returns the name that the go command gives the executable of an import path.
func CommandName(importPath string) string {
	return path.Base(majorVersion.ReplaceAllString(importPath, ""))
}

// executableName returns the name that the go command would choose, since the
// program can see it.
func (b *builder) executableName(target *gocmd.Package, argument string) string {
	name := CommandName(target.ImportPath)
	if file, ok := strings.CutSuffix(argument, ".go"); ok && argument != target.ImportPath {
		name = filepath.Base(file)
	}
	if b.Test {
		name += ".test"
	}
	if b.mode == pluginMode {
		name += ".so"
	}
	if b.settings.GOOS == "windows" {
		name += ".exe"
	}
	return name
}
