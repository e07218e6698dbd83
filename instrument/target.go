package instrument

// This file finds the packages that the user's patterns name.

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
)

// filesPackage is the import path of the package that some Go files on a command line make up.
const filesPackage = "command-line-arguments"

func isGoFile(pattern string) bool { return strings.HasSuffix(pattern, ".go") }

// NamesFiles reports whether the arguments of a command line are all Go files, and so name one package.
func NamesFiles(patterns []string) bool {
	return len(patterns) > 0 && !slices.ContainsFunc(patterns, func(pattern string) bool { return !isGoFile(pattern) })
}

// NamesSeveral reports whether the arguments of a command line may stand for several packages.
func NamesSeveral(patterns []string) bool {
	if len(patterns) != 1 {
		return len(patterns) > 1 && !slices.ContainsFunc(patterns, isGoFile)
	}
	return strings.Contains(patterns[0], "...") || slices.Contains([]string{"work", "all", "std", "cmd", "tool"}, patterns[0])
}

// findFiles returns the package that some Go files make up.
func (b *builder) findFiles(ctx context.Context, files []string) (*gocmd.Package, error) {
	for _, file := range files {
		switch {
		case !isGoFile(file):
			return nil, fmt.Errorf("%s is no Go file; name either one package or its files", file)
		case strings.HasSuffix(file, "_test.go") && !b.Test:
			return nil, fmt.Errorf("%s holds tests; to search them, add --test", file)
		}
	}
	matched, err := b.runner.List(ctx, append([]string{"-e", "-find", "--"}, files...)...)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(matched, func(p *gocmd.Package) bool { return p.Error != nil }); i >= 0 && !b.isRunnable(matched[i]) {
		return nil, loadError{matched[i]}
	}
	return b.chooseTarget(matched, strings.Join(files, " "))
}

// findTarget returns the one package to build among those that a pattern matches.
func (b *builder) findTarget(ctx context.Context, pattern string) (*gocmd.Package, error) {
	matched, err := b.listMatching(ctx, cmp.Or(pattern, "."))
	if pattern == "" && !slices.ContainsFunc(matched, b.isRunnable) && !b.Test && b.wholeModulePattern() != "" {
		matched, err = b.listMatching(ctx, b.wholeModulePattern())
	}
	if err != nil {
		return nil, err
	}
	return b.chooseTarget(matched, pattern)
}

// chooseTarget returns the only runnable package among those that a pattern has matched.
func (b *builder) chooseTarget(matched []*gocmd.Package, pattern string) (*gocmd.Package, error) {
	candidates := slices.DeleteFunc(slices.Clone(matched), func(p *gocmd.Package) bool { return !b.isRunnable(p) })
	kind, plural := "main package", "main packages"
	if b.Test {
		kind, plural = "package with tests", "packages with tests"
	}
	switch {
	case len(candidates) > 1:
		return nil, fmt.Errorf("there are %d %s; name one of them: %s", len(candidates), plural, b.patternsFor(candidates))
	case len(candidates) == 1:
		return candidates[0], nil
	case len(matched) == 1 && matched[0].Error != nil:
		return nil, loadError{matched[0]}
	case b.Test:
		return nil, fmt.Errorf("there is no %s in %s", kind, cmp.Or(pattern, "this folder"))
	}
	return nil, &NoMainError{Where: cmp.Or(pattern, "this module")}
}

// isRunnable reports whether the build can make an executable of a package.
func (b *builder) isRunnable(p *gocmd.Package) bool {
	if b.Test {
		return len(p.TestGoFiles)+len(p.XTestGoFiles) > 0
	}
	return p.Name == "main"
}

// listMatching lists the packages that a pattern names. If the pattern
// names a folder of another module, the rest of the build runs in that folder.
func (b *builder) listMatching(ctx context.Context, pattern string) ([]*gocmd.Package, error) {
	matched, err := b.runner.List(ctx, "-e", "-find", "--", pattern)
	if err == nil && slices.ContainsFunc(matched, func(p *gocmd.Package) bool { return p.Name != "" }) || !gocmd.IsFolder(pattern) {
		return matched, err
	}
	dir, within := splitFolderPattern(pattern)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(b.runner.Dir, dir)
	}
	there, settingsErr := gocmd.Runner{Dir: dir, Env: b.Env}.Settings(ctx)
	if settingsErr != nil || there.GOMOD == b.settings.GOMOD {
		return matched, err
	}
	if err := b.useFolder(ctx, dir); err != nil {
		return nil, err
	}
	return b.listMatching(ctx, within)
}

// splitFolderPattern returns the folder that a pattern starts with, and the pattern that means the same in that folder.
func splitFolderPattern(pattern string) (dir, within string) {
	dir, recursive := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
	if recursive {
		return filepath.Clean(dir), "./..."
	}
	return filepath.Clean(dir), "."
}

// wholeModulePattern returns a pattern for the current module, or else for the workspace.
// Outside both, it returns "".
func (b *builder) wholeModulePattern() string {
	switch {
	case b.settings.GOMOD != "" && b.settings.GOMOD != os.DevNull:
		return filepath.Join(filepath.Dir(b.settings.GOMOD), "...")
	case b.settings.GOWORK != "" && b.settings.GOWORK != "off":
		return "work"
	}
	return ""
}

// patternsFor lists packages as the user would type them.
func (b *builder) patternsFor(packages []*gocmd.Package) string {
	var names []string
	for _, p := range packages {
		names = append(names, b.patternFor(p))
	}
	return strings.Join(names, " ")
}

// patternFor returns a relative folder for a package of a main module, and the import path for any other.
func (b *builder) patternFor(p *gocmd.Package) string {
	rel, err := filepath.Rel(b.Dir, p.Dir)
	switch {
	case err != nil || p.Module == nil || !p.Module.Main:
		return p.ImportPath
	case gocmd.IsFolder(rel):
		return filepath.ToSlash(rel)
	}
	return "./" + filepath.ToSlash(rel)
}
