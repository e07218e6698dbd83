package instrument

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
)

// target returns the one package to build, and an argument that names it.
func (b *builder) target(ctx context.Context, pattern string) (*gocmd.Package, string, error) {
	matched, err := b.match(ctx, cmp.Or(pattern, "."))
	if pattern == "" && !slices.ContainsFunc(matched, b.runnable) && !b.Test && b.wholeModule() != "" {
		matched, err = b.match(ctx, b.wholeModule())
	}
	if err != nil {
		return nil, "", err
	}
	candidates := slices.DeleteFunc(slices.Clone(matched), func(p *gocmd.Package) bool { return !b.runnable(p) })
	kind, plural := "main package", "main packages"
	if b.Test {
		kind, plural = "package with tests", "packages with tests"
	}
	switch {
	case len(candidates) > 1:
		return nil, "", fmt.Errorf("there are %d %s; name one of them: %s", len(candidates), plural, b.names(candidates))
	case len(candidates) == 1 && strings.HasSuffix(pattern, ".go"):
		return candidates[0], pattern, nil
	case len(candidates) == 1:
		return candidates[0], candidates[0].ImportPath, nil
	case len(matched) == 1 && matched[0].Error != nil:
		return nil, "", loadError(matched[0])
	case b.Test:
		return nil, "", fmt.Errorf("there is no %s in %s", kind, cmp.Or(pattern, "this folder"))
	}
	return nil, "", fmt.Errorf("there is no %s in %s; to search a package's tests, add --test", kind, cmp.Or(pattern, "this module"))
}

func (b *builder) runnable(p *gocmd.Package) bool {
	if b.Test {
		return len(p.TestGoFiles)+len(p.XTestGoFiles) > 0
	}
	return p.Name == "main"
}

// match lists the packages that a pattern names. If it names a folder of
// another module, the rest of the build runs there.
func (b *builder) match(ctx context.Context, pattern string) ([]*gocmd.Package, error) {
	matched, err := b.runner.List(ctx, "-e", "-find", "--", pattern)
	if err == nil && slices.ContainsFunc(matched, func(p *gocmd.Package) bool { return p.Name != "" }) || !gocmd.IsFolder(pattern) {
		return matched, err
	}
	dir, below := strings.CutSuffix(pattern, "/...")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(b.runner.Dir, dir)
	}
	if there, failed := (gocmd.Runner{Dir: dir}).Settings(ctx); failed != nil || there.GOMOD == b.settings.GOMOD {
		return matched, err
	}
	if err := b.enter(ctx, dir); err != nil {
		return nil, err
	}
	if below {
		return b.match(ctx, "./...")
	}
	return b.match(ctx, ".")
}

// wholeModule returns a pattern for the current module, or else the workspace.
func (b *builder) wholeModule() string {
	switch {
	case b.settings.GOMOD != "" && b.settings.GOMOD != os.DevNull:
		return filepath.Dir(b.settings.GOMOD) + "/..."
	case b.settings.GOWORK != "" && b.settings.GOWORK != "off":
		return "work"
	}
	return ""
}

// names lists packages as the user would type them.
func (b *builder) names(packages []*gocmd.Package) string {
	var names []string
	for _, p := range packages {
		names = append(names, b.name(p))
	}
	return strings.Join(names, " ")
}

func (b *builder) name(p *gocmd.Package) string {
	rel, err := filepath.Rel(b.Dir, p.Dir)
	switch {
	case err != nil || p.Module == nil || !p.Module.Main:
		return p.ImportPath
	case gocmd.IsFolder(rel):
		return filepath.ToSlash(rel)
	}
	return "./" + filepath.ToSlash(rel)
}

func loadError(p *gocmd.Package) error {
	return errors.New(strings.TrimPrefix(p.Error.Pos+": "+p.Error.Err, ": "))
}
