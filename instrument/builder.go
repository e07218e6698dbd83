package instrument

import (
	"bufio"
	"context"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// The Go releases that the embedded Delve can debug.
const (
	oldestGo = "go1.25"
	newestGo = "go1.27"
)

// A builder runs the go command for one build.
type builder struct {
	Options
	settings gocmd.Settings
	runner   gocmd.Runner
	tool     toolexec.Config
	scratch  *scratch.Folder
	mode     string // the build mode
	host     *host  // set if the build is of a substitute for a plugin
	mutate   bool   // the packages that are named get mutants
}

func newBuilder(ctx context.Context, options Options) (_ *builder, err error) {
	if options.Dir, err = filepath.Abs(options.Dir); err != nil {
		return nil, err
	}
	if options.Progress == nil {
		options.Progress = func(string) {}
	}
	b := &builder{Options: options, tool: toolexec.Config{Debug: !options.Optimize, TestCode: options.TestCode, Branches: options.Branches}}
	if options.Mutant != nil {
		b.tool.Edited, b.tool.Edits = options.Mutant.File, options.Mutant.Edits
	}
	b.tool.Agents, _ = storeRoot() // which is only a shortcut
	if b.scratch, err = scratch.New("build"); err != nil {
		return nil, err
	}
	b.tool.Scratch = b.scratch.Path
	if err := b.enter(ctx, options.Dir); err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

// close removes the build's temporary files, and makes up for what it has added to the store.
func (b *builder) close() {
	b.scratch.Remove()
	if b.tool.Agents != "" {
		trimStore(b.tool.Agents)
	}
}

// enter makes the go command run in dir.
func (b *builder) enter(ctx context.Context, dir string) (err error) {
	// The go command's own temporary files go too, even if it is killed.
	b.runner = gocmd.Runner{Dir: dir, Env: []string{"GOTMPDIR=" + b.tool.Scratch}}
	if b.settings, err = b.runner.Settings(ctx); err != nil {
		return err
	}
	if err := checkToolchain(b.settings.GOVERSION, runtime.Version()); err != nil {
		return err
	}
	b.tool.Hooks = hook.Build{GoVersion: b.settings.GOVERSION, GOOS: b.settings.GOOS, Sets: b.Hooks}
	if !b.Foreign && (b.settings.GOOS != runtime.GOOS || b.settings.GOARCH != runtime.GOARCH) {
		return fmt.Errorf("GOOS and GOARCH select %s/%s, but the program has to run here, on %s/%s",
			b.settings.GOOS, b.settings.GOARCH, runtime.GOOS, runtime.GOARCH)
	}
	if b.settings.Value("mod") == "mod" { // it would write to go.mod and go.sum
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
	b.tool.Chain = gocmd.Split(b.settings.Value("toolexec"))
	b.tool.Overlay = gocmd.Overlay{Path: b.settings.Value("overlay"), Dir: dir}
	return b.chooseMode()
}

// checkToolchain says why an rtsearch built by one toolchain cannot serve another.
func checkToolchain(theirs, ours string) error {
	switch lang := hook.Release(theirs); {
	case version.Compare(lang, oldestGo) < 0:
		return fmt.Errorf("%s is too old: rtsearch needs %s or later; upgrade Go, or set GOTOOLCHAIN=%s.0", theirs, oldestGo, oldestGo)
	case version.Compare(lang, newestGo) > 0:
		return fmt.Errorf("%s is too new: this rtsearch can debug up to %s; install a newer rtsearch", theirs, newestGo)
	case version.Compare(lang, hook.Release(ours)) > 0:
		return fmt.Errorf("rtsearch was built with %s and cannot read %s code; reinstall it: "+
			"GOTOOLCHAIN=%s go install github.com/rtsearch/rtsearch/cmd/rtsearch@latest", ours, theirs, theirs)
	}
	return nil
}

// probing chooses the scope of a build, and returns a runner that adds probes to it.
func (b *builder) probing(packages []*gocmd.Package) (gocmd.Runner, scope, error) {
	inScope, err := b.scope(packages)
	if err != nil {
		return b.runner, nil, err
	}
	marks, err := b.marks(packages, inScope)
	if err != nil {
		return b.runner, nil, err
	}
	r, err := b.marked(marks)
	return r, inScope, err
}

// marked returns a runner whose tools act on some marks.
func (b *builder) marked(marks []string) (gocmd.Runner, error) {
	r := b.runner
	self, err := toolCommand()
	r.Flags = slices.Concat(r.Flags, marks, []string{"-toolexec=" + self})
	r.Env = slices.Concat(r.Env, []string{b.tool.Environ()})
	return r, err
}

// toolCommand returns the command line that leads to [Intercept].
func toolCommand() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	quoted, err := gocmd.Quote(self)
	return quoted + " " + toolArgument, err
}

// follow reports the packages that get compiled while run runs.
func (b *builder) follow(run func() error) error {
	journal, err := os.Create(b.tool.Journal())
	if err != nil {
		return err
	}
	defer journal.Close()
	done := make(chan error)
	go func() { done <- run() }()
	for lines, tick, running := bufio.NewReader(journal), time.Tick(100*time.Millisecond), true; running; {
		select {
		case err = <-done:
			running = false
		case <-tick:
		}
		for line, _ := lines.ReadString('\n'); line != ""; line, _ = lines.ReadString('\n') {
			b.Progress(strings.TrimSpace(line))
		}
	}
	switch {
	case err == nil:
		return nil
	case b.runner.Dir != b.Dir: // the paths in the message are relative to it
		return fmt.Errorf("cannot build in %s: %w", b.runner.Dir, err)
	}
	return fmt.Errorf("cannot build: %w", err)
}
