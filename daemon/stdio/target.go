package stdio

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/relay"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A target is the program that a configuration stands for, once the files that it names have been read.
type target struct {
	daemon.Config      // with no streams
	join          bool // the daemon is running already, and only Dir and Name say which it is

	via *relay.Config // nil unless that daemon is on another machine

	stdoutTo, stderrTo string // the files that get the output in place of the editor, if any
}

// resolve returns the configuration's target.
func (c *editorConfig) resolve(ctx context.Context) (*target, error) {
	t := &target{join: c.attach && c.ProcessID == 0}
	t.Name = c.Daemon
	t.PID = c.ProcessID
	t.AllowInProcessOnly = true
	base, err := resolveFolder(c.DlvCwd)
	if err != nil {
		return nil, fmt.Errorf(`bad configuration: in "dlvCwd": %w`, err)
	}
	t.Dir, err = resolveFolder(cmp.Or(environ.PathIn(base, c.Cwd), base))
	if err != nil {
		return nil, fmt.Errorf(`bad configuration: in "cwd": %w`, err)
	}
	if c.DlvCwd == "" {
		base = t.Dir
	}
	t.Options.Dir = base
	t.via, err = c.relayConfig(t)
	if c.attach || err != nil {
		return t, err
	}

	t.Env, err = c.environment(base)
	if err != nil {
		return nil, err
	}
	t.Options.Env = t.Env
	t.Options.Test = c.Test
	t.Args = append([]string{}, c.Args...)
	t.NoRecord = c.NoRecord
	t.stdoutTo = environ.PathIn(base, c.StdoutTo)
	t.stderrTo = environ.PathIn(base, c.StderrTo)
	if c.Exec != "" {
		t.Exec = environ.PathIn(base, c.Exec)
		return t, nil
	}
	t.Packages = c.Program
	if c.Test {
		t.Packages = testedPackages(c.Program)
	}
	return t, c.setBuildOptions(ctx, &t.Options)
}

// setBuildOptions applies the fields to the options of a build. A field of its own overrides the same flag in "buildFlags".
func (c *BuildFields) setBuildOptions(ctx context.Context, options *instrument.Options) error {
	if err := c.BuildFlags.applyTo(ctx, options); err != nil {
		return fmt.Errorf(`bad configuration: in "buildFlags": %w`, err)
	}
	options.Scope = c.Scope
	options.Tags = cmp.Or(strings.Join(c.Tags, ","), options.Tags)
	options.LDFlags = cmp.Or(c.LDFlags, options.LDFlags)
	options.Race = c.Race || options.Race
	return nil
}

// testedPackages replaces a lone Go file with its folder. Editors name the open file, which seldom compiles
// without the rest of its package.
func testedPackages(program []string) []string {
	if len(program) != 1 || !strings.HasSuffix(program[0], ".go") {
		return program
	}
	dir := filepath.Dir(program[0])
	if !filepath.IsAbs(dir) {
		dir = "./" + dir // Otherwise the folder would be taken for an import path.
	}
	return []string{dir}
}

// resolveFolder returns the folder in which to build and run the program, given the configuration's "cwd".
// The result is absolute and has no symbolic links, because that is the path that a process finds for its
// folder after it has changed to dir.
//
// If dir is empty or is the current folder, the result is "". The go command and the program
// then inherit this process's folder and its PWD, which may name the folder through a symbolic link.
func resolveFolder(dir string) (string, error) {
	if dir == "" || source.Same(dir, ".") {
		return "", nil
	}
	dir, err := environ.WorkingFolder(dir)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}
