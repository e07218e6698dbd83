// Package gocmd runs the go command, and reads its flags and patterns as it does.
//
// This file runs the command and decodes what it prints. flags.go reads
// GOFLAGS and package patterns, commandline.go reads arguments, and overlay.go reads the file that -overlay names.
// quiet.go takes out of GOFLAGS what would disturb the command, and response.go has the files that hold long arguments.
package gocmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/intercept"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/goenv"
)

// A Runner runs the go command in one folder, with the same build flags.
type Runner struct {
	Dir   string // absolute
	Flags []string
	// Env is the user's environment, whose PATH leads to the go command. Nil stands for the
	// environment of this process.
	Env []string
	// ExtraEnv holds further variables for a build. [Runner.Settings] leaves them out, as it does the flags.
	ExtraEnv []string
	// Downloads, if it is set, gets the lines in which the go command tells of a download.
	Downloads io.Writer
}

// Run runs a subcommand, and returns its output. The text of an error is what
// the go command said.
func (r Runner) Run(ctx context.Context, subcommand string, args ...string) ([]byte, error) {
	env := intercept.Remove(r.Env) // this process may itself be running below rtsearch exec
	path, err := environ.LookPath(env, "go")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("the go command is not on the PATH; install Go")
	}
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", subcommand, err)
	}
	cmd := exec.CommandContext(ctx, path, slices.Concat([]string{subcommand}, r.Flags, args)...)
	cmd.Args[0] = "go"
	cmd.Dir = r.Dir
	// PWD makes the go command keep the symbolic links of Dir in the paths that it reports.
	cmd.Env = append(environ.With(env, "PWD="+r.Dir), r.ExtraEnv...)
	stderr := &messages{downloads: r.Downloads}
	cmd.Stderr = stderr
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	err = runWithChildren(ctx, cmd)
	switch {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case cmd.Process == nil && TooLong(cmd.Args):
		return nil, fmt.Errorf("go %s: its %d arguments are too long for this system; name fewer packages, or name them by a pattern",
			subcommand, len(cmd.Args)-1)
	case len(stderr.text) == 0:
		return nil, fmt.Errorf("go %s: %w", subcommand, err)
	}
	return nil, errors.New(errorLines(string(stderr.text)))
}

// downloadPrefix starts a line in which the go command tells of a download.
const downloadPrefix = "go: downloading "

// messages collects what the go command writes to its standard error.
type messages struct {
	text      []byte
	downloads io.Writer // see [Runner.Downloads]
}

func (m *messages) Write(p []byte) (int, error) {
	lineStart := bytes.LastIndexByte(m.text, '\n') + 1
	m.text = append(m.text, p...)
	for line := range bytes.Lines(m.text[lineStart:]) {
		if m.downloads != nil && bytes.HasPrefix(line, []byte(downloadPrefix)) && bytes.HasSuffix(line, []byte("\n")) {
			_, _ = m.downloads.Write(line) // the command goes on even if nobody reads of its progress
		}
	}
	return len(p), nil
}

// errorLines returns the output of a failed go command without its headings and its notes on downloads.
func errorLines(output string) string {
	lines := slices.DeleteFunc(strings.Split(strings.TrimSpace(output), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "# ") || strings.HasPrefix(line, downloadPrefix)
	})
	return strings.TrimPrefix(strings.Join(lines, "\n"), "go: ")
}

// Settings are the values of go env that bear on a build.
type Settings struct {
	GOVERSION, GOFLAGS, GOMOD, GOWORK, GOOS, GOARCH, GOROOT, GOBIN string

	// CommandLine holds flags that count as if they followed those of GOFLAGS. [Runner.Settings] leaves it empty.
	CommandLine []Flag
}

// Settings returns the settings in r's folder, which may select a toolchain.
func (r Runner) Settings(ctx context.Context) (s Settings, _ error) {
	plain := Runner{Dir: r.Dir, Env: r.Env}
	names := []string{"GOVERSION", "GOFLAGS", "GOMOD", "GOWORK", "GOOS", "GOARCH", "GOROOT", "GOBIN"}
	out, err := plain.Run(ctx, "env", goenv.Args(names...)...)
	if err != nil && strings.HasPrefix(err.Error(), "flag provided but not defined") {
		// Before Go 1.23, go env lacks -changed. The caller still needs the version, to say that it is too old.
		out, err = plain.Run(ctx, "env", append([]string{"-json"}, names...)...)
	}
	if err != nil {
		return s, err
	}
	err = json.Unmarshal(out, &s)
	return s, err
}

// Roots returns the folder of the module and then the folder of the workspace, as far as they exist.
func (s Settings) Roots() (dirs []string) {
	for _, file := range []string{s.GOMOD, s.GOWORK} {
		if filepath.IsAbs(file) && file != os.DevNull {
			dirs = append(dirs, filepath.Dir(file))
		}
	}
	return dirs
}

// A Package holds the fields of a package that go list reports. See "go help list".
type Package struct {
	ImportPath, Name, Dir, Root, Export, Target string
	Standard, DepOnly                           bool
	Imports, TestGoFiles, XTestGoFiles          []string
	GoFiles, CgoFiles, SFiles                   []string
	Module                                      *Module
	Error                                       *struct{ Pos, Err string }

	// These are filled in only if List is given [AssetFields].
	EmbedFiles, CFiles, CXXFiles, HFiles, SysoFiles []string
}

// AssetFields is a flag for [Runner.List] that asks for the files of each package that are not plain Go.
const AssetFields = "-json=EmbedFiles,CFiles,CXXFiles,HFiles,SysoFiles"

// A Module is the module of a [Package].
type Module struct {
	Path, Version string
	Main          bool
	Replace       *Module
	GoMod         string // the path of its go.mod
	GoVersion     string // the version in that file's go directive, if it has one
}

// Path returns the import path without the suffix that marks a test's variant.
func (p *Package) Path() string {
	path, _, _ := strings.Cut(p.ImportPath, " [")
	return path
}

// List runs go list with the given flags and patterns, and returns the packages that it reports.
func (r Runner) List(ctx context.Context, args ...string) (packages []*Package, _ error) {
	fields := "-json=ImportPath,Name,Dir,Root,Export,Target,Standard,DepOnly,Imports,TestGoFiles,XTestGoFiles," +
		"GoFiles,CgoFiles,SFiles,Module,Error"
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
