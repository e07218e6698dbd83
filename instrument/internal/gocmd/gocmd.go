// Package gocmd runs the go command, and reads its flags and patterns as it does.
package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// A Runner runs the go command in one folder, with the same build flags.
type Runner struct {
	Dir   string
	Flags []string
	Env   []string // in addition to that of this process
}

// Run runs a subcommand, and returns its output. The text of an error is what
// the go command said.
func (r Runner) Run(ctx context.Context, subcommand string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "go", slices.Concat([]string{subcommand}, r.Flags, args)...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = r.Dir, &stderr
	cmd.Env = append(cmd.Environ(), r.Env...)
	cancelWithChildren(cmd)
	stdout, err := cmd.Output()
	switch {
	case err == nil:
		return stdout, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("the go command is not on the PATH; install Go")
	case stderr.Len() == 0:
		return nil, fmt.Errorf("go %s: %w", subcommand, err)
	}
	return nil, errors.New(essence(stderr.String()))
}

// essence drops the lines of a failed command's output that name no fault.
func essence(output string) string {
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(output), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "go: downloading ")
	})
	return strings.TrimPrefix(strings.Join(lines, "\n"), "go: ")
}

// Settings are the values of go env that bear on a build.
type Settings struct {
	GOVERSION, GOFLAGS, GOMOD, GOWORK, GOOS, GOARCH, GOROOT string
}

// Settings returns the settings in r's folder, which may select a toolchain.
func (r Runner) Settings(ctx context.Context) (s Settings, _ error) {
	out, err := Runner{Dir: r.Dir}.Run(ctx, "env", "-json", "GOVERSION", "GOFLAGS", "GOMOD", "GOWORK", "GOOS", "GOARCH", "GOROOT")
	if err != nil {
		return s, err
	}
	return s, json.Unmarshal(out, &s)
}

// A Package is what go list says of one.
type Package struct {
	ImportPath, Name, Dir, Root, Export string
	Standard, DepOnly                   bool
	Imports, TestGoFiles, XTestGoFiles  []string
	Module                              *Module
	Error                               *struct{ Pos, Err string }

	EmbedFiles, CgoFiles, CFiles, CXXFiles, HFiles, SFiles, SysoFiles []string // with [AssetFields]
}

// AssetFields is a flag of [Runner.List], for the files of a package that are not plain Go.
const AssetFields = "-json=EmbedFiles,CgoFiles,CFiles,CXXFiles,HFiles,SFiles,SysoFiles"

// A Module is the module of a [Package].
type Module struct {
	Path, Version string
	Main          bool
	Replace       *Module
}

// Path returns the import path without the suffix that marks a test's variant.
func (p *Package) Path() string {
	path, _, _ := strings.Cut(p.ImportPath, " [")
	return path
}

// List runs go list.
func (r Runner) List(ctx context.Context, args ...string) (packages []*Package, _ error) {
	fields := "-json=ImportPath,Name,Dir,Root,Export,Standard,DepOnly,Imports,TestGoFiles,XTestGoFiles,Module,Error"
	out, err := r.Run(ctx, "list", append([]string{fields}, args...)...)
	if err != nil {
		return nil, err
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		p := new(Package)
		if err := decoder.Decode(p); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		packages = append(packages, p)
	}
	return packages, nil
}
