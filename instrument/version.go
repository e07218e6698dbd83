package instrument

// This file builds a package that is named as PATH@VERSION. Only go run and go install take that form, and a
// build has to list its packages first. So the go command runs in a temporary module that requires the version.

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/internal/environ"
)

// CutVersion splits a pattern of the form PATH@VERSION. As for go run, the name of a folder or of a file may have an @.
func CutVersion(pattern string) (path, version string, found bool) {
	if gocmd.IsFolder(pattern) || isGoFile(pattern) {
		return pattern, "", false
	}
	return strings.Cut(pattern, "@")
}

func hasVersion(pattern string) bool {
	_, _, found := CutVersion(pattern)
	return found
}

// resolveVersion returns the patterns as they are, unless there is one with a version.
// The rest of the build then ignores the user's module, as go run does, and the result lacks the version.
func (b *builder) resolveVersion(ctx context.Context, patterns []string) ([]string, error) {
	i := slices.IndexFunc(patterns, hasVersion)
	if i < 0 {
		return patterns, nil
	}
	pattern := patterns[i]
	path, version, _ := CutVersion(pattern)
	switch {
	case b.Test:
		return nil, fmt.Errorf("%s: go test takes no version; to run those tests, add the module to go.mod, and leave the version out", pattern)
	case len(patterns) > 1:
		return nil, fmt.Errorf("%s: a package with a version cannot be named together with others", pattern)
	case path == "" || version == "" || version == "none":
		return nil, fmt.Errorf("%s: the form is PATH@VERSION, as in example.com/shop@latest", pattern)
	case b.settings.Value("modfile") != "": // go get would write to that file
		return nil, fmt.Errorf("%s: GOFLAGS has -modfile, which cannot apply to a package with a version", pattern)
	}
	if err := b.useTemporaryModule(ctx, pattern); err != nil {
		return nil, err
	}
	matched, err := b.runner.List(ctx, "-e", "-find", "--", path)
	if err != nil {
		return nil, err
	}
	i = slices.IndexFunc(matched, func(p *gocmd.Package) bool { return p.Module != nil })
	if i < 0 {
		return nil, fmt.Errorf("%s: %w in that version of its module", pattern, ErrNoPackage)
	}
	if err := b.adoptModule(ctx, matched[i].Module); err != nil {
		return nil, fmt.Errorf("%s: %w", pattern, err)
	}
	return []string{path}, nil
}

// useTemporaryModule makes the go command run in a new module, which requires only what a pattern with a version names.
func (b *builder) useTemporaryModule(ctx context.Context, pattern string) error {
	dir := b.temporaryModule()
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	b.Env = environ.With(b.Env, "GOWORK=off")
	runner := gocmd.Runner{Dir: dir, Env: b.Env, ExtraEnv: b.settings.QuietEnv()}
	if _, err := runner.Run(ctx, "mod", "init", "rtsearch.invalid/run"); err != nil {
		return err
	}
	if _, err := runner.Run(ctx, "get", "--", pattern); err != nil {
		return err
	}
	if err := b.useFolder(ctx, dir); err != nil { // the version may have asked for a newer toolchain
		return err
	}
	// As under go run, an import that the module's go.mod fails to provide for is looked up.
	b.runner.Flags = append(b.runner.Flags, "-mod=mod")
	return nil
}

// temporaryModule returns the folder of the module in which a package with a version is built.
func (b *builder) temporaryModule() string { return filepath.Join(b.scratch.Path, "module") }

// errNotStandalone is the reason for which go run refuses a module too.
var errNotStandalone = errors.New("its go.mod has a replace or an exclude directive, so go run refuses it too; " +
	"get its source, and search in that folder")

// adoptModule makes the temporary module treat the module of the named package as go run treats it.
func (b *builder) adoptModule(ctx context.Context, module *gocmd.Module) error {
	editor := gocmd.Runner{Dir: b.runner.Dir, Env: b.Env, ExtraEnv: b.settings.QuietEnv()}
	parsed, err := editor.Run(ctx, "mod", "edit", "-json", module.GoMod) // with -json, it only reads the file
	if err != nil {
		return err
	}
	var file struct{ Replace, Exclude []any }
	if err := json.Unmarshal(parsed, &file); err != nil {
		return err
	}
	if len(file.Replace)+len(file.Exclude) > 0 {
		return errNotStandalone
	}
	// The defaults of GODEBUG go by the Go version of that module, and not of the temporary one.
	const beforeGodebug = "1.20"
	_, err = editor.Run(ctx, "mod", "edit", "-godebug=default=go"+cmp.Or(module.GoVersion, beforeGodebug))
	return err
}
