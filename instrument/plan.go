package instrument

// This file decides whether a go command of the user's gets probes, and with which flags.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/intercept"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/shorthash"
)

// A goCommand is a go build, install, run or test that the user's own command has started.
type goCommand struct {
	gocmd.CommandLine
	folder *intercept.Folder
	dir    string   // the absolute folder that it works in, after -C
	env    []string // its environment, with no interception in it
	linkID string   // see [toolexec.Interception]
}

// withCommandFirst returns an environment whose PATH leads to the go command at path.
func withCommandFirst(env []string, path string) []string {
	if first, _ := environ.LookPath(env, "go"); first == path {
		return env
	}
	return environ.With(env, "PATH="+filepath.Dir(path)+string(filepath.ListSeparator)+environ.Get(env, "PATH"))
}

// A plan says what to add to a go command. The zero plan leaves the command as it is.
type plan struct {
	Flags []string // the flags that give the build its probes; nil if it is to be plain
	Env   []string // the entries of the environment that those flags need

	// These are set only if the command runs what it builds, and does so on this machine.
	Runs     bool
	UserExec string // the value of the user's -exec
}

// A plainBuild is the error of a build that is left plain on purpose. It holds the reason.
type plainBuild string

func (reason plainBuild) Error() string { return string(reason) }

// plan returns the plan for the command, and reports it. A build that cannot have probes is reported, and left plain.
func (c goCommand) plan(ctx context.Context) plan {
	if environ.Get(c.env, "MAKELEVEL") != "" {
		c.folder.Report(intercept.Make, "")
	}
	var p plan
	if err := c.fillPlan(ctx, &p); err != nil {
		c.reportPlain(err)
	}
	return p
}

// reportPlain tells the user why the command's build has no probes.
func (c goCommand) reportPlain(reason error) {
	kind := intercept.Warning
	if _, onPurpose := errors.AsType[plainBuild](reason); onPurpose {
		kind = intercept.Remark
	}
	name := strings.Join(append([]string{"go", c.Subcommand}, c.Packages...), " ")
	c.folder.Report(kind, fmt.Sprintf("%s gets no probes: %v", name, reason))
}

// fillPlan fills in p as far as it gets. It gives no flags to a command that makes nothing which could be run.
func (c goCommand) fillPlan(ctx context.Context, p *plan) error {
	b, err := newBuilder(ctx, Options{
		Dir: c.dir, Env: c.env, Optimize: c.folder.Optimize, Test: c.Subcommand == "test",
		BuildMode: c.Value("buildmode"), Foreign: true,
	})
	if err != nil {
		return err
	}
	defer b.close()
	b.settings.CommandLine = c.Flags
	if gocmd.IsTrue(b.settings.Value("n")) {
		return nil
	}
	if target := b.settings.GOOS + "/" + b.settings.GOARCH; target != runtime.GOOS+"/"+runtime.GOARCH {
		return plainBuild("it builds for " + target)
	}
	p.Runs = c.Subcommand == "run" || b.Test && !gocmd.IsTrue(b.settings.Value("c"))
	p.UserExec = b.settings.Value("exec")
	if b.settings.Value("compiler") == "gccgo" || gocmd.IsTrue(b.settings.Value("linkshared")) {
		return errors.New("rtsearch supports neither gccgo nor -linkshared")
	}
	packages, err := c.load(ctx, b)
	if err != nil {
		return err
	}
	targets := c.targets(b, packages)
	if len(targets) == 0 {
		return nil
	}
	if !slices.ContainsFunc(targets, func(target *gocmd.Package) bool { return isUsers(target) || c.isAskedFor(target) }) {
		return foreignProgram(targets[0].Path())
	}
	flags, err := c.probingFlags(b, packages)
	if err != nil {
		return err
	}
	interception := toolexec.Interception{
		Folder: c.folder, LinkID: c.linkID, CompilerFlags: b.settings.Value("gcflags"), UserToolexec: b.tool.UserToolexec,
	}
	p.Flags, p.Env = flags, []string{b.tool.Environ(), interception.Environ()}
	if p.Runs && b.Test && b.settings.Value("count") == "" {
		p.Flags = append(p.Flags, "-count=1") // a cached result would stand in for the run
	}
	if p.Runs && b.Test && b.settings.Value("timeout") == "" {
		p.Flags = append(p.Flags, "-timeout=0") // a pause would use up the default limit
	}
	c.folder.Report(intercept.Began, c.dir)
	for _, target := range targets {
		if output := c.output(b, target); output != "" {
			c.folder.Report(intercept.Output, output)
		}
	}
	return nil
}

// selectionFlags are the flags that decide which packages and files a build has.
var selectionFlags = []string{"asan", "buildmode", "mod", "modcacherw", "modfile", "msan", "overlay", "pgo", "race", "tags"}

// load lists the packages of the command's build.
func (c goCommand) load(ctx context.Context, b *builder) (packages []*gocmd.Package, err error) {
	b.runner.Flags = nil // unlike a build of rtsearch's own, this one may update go.mod if the user says so
	patterns := c.Packages
	if i := slices.IndexFunc(patterns, hasVersion); i >= 0 {
		path, _, _ := CutVersion(patterns[i])
		if !c.isAskedFor(&gocmd.Package{ImportPath: path}) {
			return nil, foreignProgram(path)
		}
		patterns, err = b.resolveVersion(ctx, patterns)
		if err != nil {
			return nil, err
		}
		b.settings.CommandLine = c.Flags // the builder has read the settings anew
	}
	for _, flag := range c.Flags {
		if slices.Contains(selectionFlags, flag.Name) {
			b.runner.Flags = append(b.runner.Flags, flag.String())
		}
	}
	b.runner.Flags = append(b.runner.Flags, "-buildvcs=false") // that spares the listing several runs of git
	b.runner.Downloads = os.Stderr                             // the listing makes the downloads of which the user's command would have told
	return b.listWithDependencies(ctx, patterns...)
}

// targets returns the packages of which the command runs or keeps an executable.
func (c goCommand) targets(b *builder, packages []*gocmd.Package) []*gocmd.Package {
	named := namedPackages(packages)
	if output := b.settings.Value("o"); c.Subcommand == "build" && (output == os.DevNull || output == "" && len(named) > 1) {
		return nil // the go command only checks that the packages compile
	}
	return slices.DeleteFunc(named, func(p *gocmd.Package) bool { return !b.isRunnable(p) })
}

// isUsers reports whether a package is the user's own, and not a tool or a library that the user depends on.
func isUsers(p *gocmd.Package) bool {
	if m := p.Module; m != nil {
		return m.Main || m.Replace != nil && m.Replace.Version == ""
	}
	return !p.Standard
}

// isAskedFor reports whether the scope names a package. The patterns all and std
// do not count, since they stand for what the user's program imports.
func (c goCommand) isAskedFor(p *gocmd.Package) bool {
	return slices.ContainsFunc(c.folder.Scope, func(pattern string) bool {
		return pattern != "all" && pattern != "std" && gocmd.Pattern(pattern, c.folder.Dir)(p)
	})
}

// foreignProgram returns the reason for which the program with an import path is left plain.
func foreignProgram(path string) error {
	return plainBuild(fmt.Sprintf("it is not from your modules; to search it, add --scope %s", path))
}

// probingFlags returns the flags that give probes to the packages of the build. It also completes b.tool.
func (c goCommand) probingFlags(b *builder, packages []*gocmd.Package) ([]string, error) {
	b.tool.UserToolexec = gocmd.Split(b.settings.Value("toolexec"))
	b.tool.Overlay = gocmd.Overlay{Path: b.settings.Value("overlay"), Dir: c.dir}
	// The go command takes the place of this process, so nothing is left to remove a folder after the build.
	// Hence all builds share one that would compile the agent alike.
	variables := slices.DeleteFunc(slices.Clone(c.env), func(entry string) bool { return !strings.HasPrefix(entry, "GO") })
	slices.Sort(variables)
	b.tool.Scratch = filepath.Join(c.folder.Path, "build-"+shorthash.Of(b.settings.GOROOT, b.settings.GOVERSION, variables))
	if err := os.MkdirAll(b.tool.Scratch, 0o700); err != nil {
		return nil, err
	}
	b.Dir = c.folder.Dir
	for _, pattern := range c.folder.Scope { // a pattern that matches nothing here may be meant for another build
		b.Scope = append(b.Scope, pattern)
		if _, err := b.chooseScope(packages); err != nil {
			b.Scope = b.Scope[:len(b.Scope)-1]
			continue
		}
		c.folder.Report(intercept.Scoped, pattern)
	}
	runner, _, err := b.probingRunner(packages)
	if err != nil {
		return nil, err
	}
	return runner.Flags[len(b.runner.Flags):], nil
}

// output returns the path to which the command writes the executable of a target, or "" if it keeps none.
func (c goCommand) output(b *builder, target *gocmd.Package) string {
	output := b.settings.Value("o")
	switch {
	case c.Subcommand == "install" && target.ImportPath != filesPackage:
		return target.Target
	case c.Subcommand == "install":
		output = b.settings.GOBIN + "/"
	case c.Subcommand == "run", b.Test && output == "" && !gocmd.IsTrue(b.settings.Value("c")):
		return ""
	}
	isFolder := output == "" || os.IsPathSeparator(output[len(output)-1])
	if !filepath.IsAbs(output) {
		output = filepath.Join(c.dir, output)
	}
	if isFolder || paths.IsDir(output) {
		return filepath.Join(output, b.executableName(target, cmp.Or(c.Packages...)))
	}
	return filepath.Clean(output)
}
