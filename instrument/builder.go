package instrument

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// A builder runs the go command for one build.
type builder struct {
	Options
	settings  gocmd.Settings  // what go env says in the runner's folder
	toolchain toolchain       // the one that those settings select
	runner    gocmd.Runner    // runs the go command with the user's flags, but without probes
	tool      toolexec.Config // what the compiler's and the linker's wrapper has to know
	scratch   *scratch.Folder // holds the temporary files of the build
	mode      string          // the build mode, such as "exe" or "plugin"
	host      *pluginHost     // set if the build is of a substitute for a plugin

	// plantMutants is set for a suite of the kind Mutants. The packages that the patterns name then get mutants.
	plantMutants bool
}

// newBuilder checks the toolchain and the options, and returns a builder that the caller has to close.
func newBuilder(ctx context.Context, options Options) (_ *builder, err error) {
	options.Dir, err = filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	b := &builder{Options: options}
	b.tool = toolexec.Config{Debug: !options.Optimize, TestCode: options.TestCode, Branches: options.Kind == Explain}
	if options.Mutant != nil {
		b.tool.EditedFile, b.tool.Edits = options.Mutant.File, options.Mutant.Edits
	}
	b.tool.AgentCache, _ = storeRoot() // without a cache folder, each build compiles the agent
	b.scratch, err = scratch.New("build")
	if err != nil {
		return nil, err
	}
	b.tool.Scratch = b.scratch.Path
	if err := b.useFolder(ctx, options.Dir); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

// close removes the temporary files of the build, and trims the store, to which the build may have added.
func (b *builder) close() {
	b.scratch.Remove()
	if b.tool.AgentCache != "" {
		trimStore(b.tool.AgentCache)
	}
}

// useFolder makes the go command run in dir. It reads the settings of
// that folder, which may select another toolchain, and derives the flags from them.
func (b *builder) useFolder(ctx context.Context, dir string) (err error) {
	// With GOTMPDIR, the go command's own temporary files are removed with ours, even if it is killed.
	b.runner = gocmd.Runner{Dir: dir, Env: b.Env, ExtraEnv: []string{"GOTMPDIR=" + b.tool.Scratch}}
	b.settings, err = b.runner.Settings(ctx)
	if err != nil {
		return err
	}
	b.runner.ExtraEnv = append(b.runner.ExtraEnv, b.settings.QuietEnv()...)
	b.toolchain = newToolchain(b.settings)
	if err := b.toolchain.checkAge(); err != nil {
		return err
	}
	b.tool.Advice = b.toolchain.advice()
	b.tool.Hooks = hook.Build{GoVersion: b.settings.GOVERSION, GOOS: b.settings.GOOS, Sets: b.Kind.hooks()}
	if b.Standalone {
		b.tool.Standalone = &site.Toolchain{GOVERSION: b.settings.GOVERSION, GOROOT: b.settings.GOROOT}
	}
	if !b.Foreign && (b.settings.GOOS != runtime.GOOS || b.settings.GOARCH != runtime.GOARCH) {
		return fmt.Errorf("GOOS and GOARCH select %s/%s, but the program has to run here, on %s/%s",
			b.settings.GOOS, b.settings.GOARCH, runtime.GOOS, runtime.GOARCH)
	}
	if b.settings.Value("mod") == "mod" { // with -mod=mod, the go command would write to go.mod and go.sum
		b.runner.Flags = append(b.runner.Flags, "-mod=readonly")
	}
	if b.Tags != "" {
		b.runner.Flags = append(b.runner.Flags, "-tags="+b.Tags)
	}
	if b.LDFlags != "" {
		b.runner.Flags = append(b.runner.Flags, "-ldflags="+b.LDFlags)
	}
	if b.Race {
		b.runner.Flags = append(b.runner.Flags, "-race")
	}
	b.tool.UserToolexec = gocmd.Split(b.settings.Value("toolexec"))
	b.tool.Overlay = gocmd.Overlay{Path: b.settings.Value("overlay"), Dir: dir}
	return b.chooseMode()
}

// probingRunner chooses the scope among the packages of a build,
// and returns a runner that adds probes to that scope.
func (b *builder) probingRunner(packages []*gocmd.Package) (gocmd.Runner, scope, error) {
	inScope, err := b.chooseScope(packages)
	if err != nil {
		return b.runner, nil, err
	}
	marks, err := b.marks(packages, inScope)
	if err != nil {
		return b.runner, nil, err
	}
	r, err := b.toolexecRunner(marks, packages)
	return r, inScope, err
}

// toolexecRunner returns a runner that passes the given marks to the go command,
// and has it run each tool through this executable, which acts on the marks.
// packages lists the packages of the build, unless all are of the standard library.
func (b *builder) toolexecRunner(marks []string, packages []*gocmd.Package) (gocmd.Runner, error) {
	r := b.runner
	self, err := b.toolCommand(packages)
	r.Flags = slices.Concat(r.Flags, marks, []string{"-toolexec=" + self})
	r.ExtraEnv = slices.Concat(r.ExtraEnv, []string{b.tool.Environ()})
	return r, err
}

// withProgress calls run, which runs the go command, and meanwhile reports each
// package that is compiled. A failure of run is returned as [compileFailure] describes.
func (b *builder) withProgress(ctx context.Context, run func() error) error {
	// The wrapper of the compiler appends the path of each package to this file.
	journal, err := os.Create(b.tool.Journal())
	if err != nil {
		return err
	}
	defer journal.Close()
	done := make(chan error)
	go func() { done <- run() }()
	lines := bufio.NewReader(journal)
	tick := time.Tick(100 * time.Millisecond)
	for running := true; running; {
		select {
		case err = <-done:
			running = false
		case <-tick:
		}
		for {
			line, _ := lines.ReadString('\n')
			if line == "" {
				break
			}
			b.Progress(strings.TrimSpace(line))
		}
	}
	if err != nil {
		return b.compileFailure(ctx, err)
	}
	return nil
}

// compileFailure is like the function [compileFailure], for the folder in which the go command has run.
func (b *builder) compileFailure(ctx context.Context, err error) error {
	if b.runner.Dir == b.Dir || b.runner.Dir == b.temporaryModule() {
		return compileFailure(ctx, "", err)
	}
	return compileFailure(ctx, b.runner.Dir, err)
}
