package instrument

// This file has the part of an interception that runs in rtsearch exec itself. The other parts run below the user's
// command: wrapper.go in the place of the go command, and fallback.go as the -toolexec of a go command that has
// got past the wrapper. Both have plan.go choose the flags. Package intercept leads the go commands to them.

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rtsearch/rtsearch/instrument/internal/intercept"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/scratch"
)

// An Interception gives probes to the builds of each go command that has its [Interception.Environ].
type Interception struct {
	scratch *scratch.Folder
	folder  *intercept.Folder // nil if there is nothing to intercept
	notify  func(Notice)
	start   time.Time
	modules func() []string // returns the paths of the modules in the user's tree
	stop    context.CancelFunc
	reader  sync.WaitGroup

	mu         sync.Mutex
	offset     int64           // how far the folder's log has been read
	told       map[string]bool // the notices that have been given, and the plain binaries that they name
	trees      []string        // the folders in which the builds may leave binaries
	outputs    []string        // the files that the builds have been told to write
	unmatched  []string        // the patterns of the scope that have matched in no build
	built      bool            // a build with probes has begun
	leftPlain  bool            // a build has been named as having no probes
	usesMake   bool            // make has run a go command
	compiled   int             // how many packages the latest build has compiled
	buildStart time.Time       // when the latest build began
	nextNotice time.Time       // when the latest build's progress is to be told next
}

// A Notice is a line for the user about the builds of an [Interception].
type Notice struct {
	Text    string
	Warning bool // some code of the user's has no probes; any other notice is a remark, or tells of progress
}

// How an interception times its notices.
const (
	logPeriod      = 100 * time.Millisecond
	watchPeriod    = time.Second
	firstProgress  = 5 * time.Second  // a shorter build tells nothing of its progress
	progressPeriod = 15 * time.Second // the line cannot be erased, because the user's command shares the terminal
)

// InterceptBuilds prepares to give probes to the builds below some command. Of the options, it uses Dir, Env, Scope
// and Optimize; all else is up to each go command. notify is called for one notice at a time, until the context
// ends, and again by [Interception.Left] and [Interception.Close]. The machine need not have Go.
func InterceptBuilds(ctx context.Context, options Options, notify func(Notice)) (*Interception, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	env := intercept.Remove(options.Env)
	if _, err := environ.LookPath(env, "go"); err != nil && !paths.InModule(dir) {
		return new(Interception), nil // with neither Go nor source, as in a container, there may be no temporary folder either
	}
	i := &Interception{
		notify: notify, start: time.Now(), told: make(map[string]bool),
		modules: sync.OnceValue(func() []string { return intercept.Modules(paths.Roots(dir)) }),
		trees:   paths.Roots(dir), unmatched: slices.Clone(options.Scope),
	}
	i.scratch, err = scratch.New("builds")
	if err != nil {
		return nil, err
	}
	config := intercept.Config{Dir: dir, Scope: options.Scope, Optimize: options.Optimize}
	i.folder, err = intercept.Create(i.scratch.Path, config, env)
	if err != nil {
		i.scratch.Remove()
		return nil, fmt.Errorf("cannot put a wrapper before the go command: %w", err)
	}
	ctx, i.stop = context.WithCancel(ctx)
	i.reader.Go(func() { i.follow(ctx) })
	return i, nil
}

// Environ returns the environment for the command, given the one that it would have without rtsearch.
// The command itself may be go, so it has to be looked up in the PATH of the result.
func (i *Interception) Environ(env []string) []string {
	if i.folder == nil {
		return intercept.Remove(env)
	}
	return i.folder.Apply(env)
}

// Close gives the last notices, and removes the temporary files. It makes the
// binaries that [Interception.Left] lists look old, so that a plain make builds them again.
func (i *Interception) Close() {
	if i.folder == nil {
		return
	}
	i.stop()
	i.reader.Wait()
	i.mu.Lock()
	defer i.mu.Unlock()
	i.readLog()
	probed, plain := i.survey()
	// A command that has run go without make has no use for the old binaries in the tree, unless it has started them.
	i.explainPlain(slices.DeleteFunc(plain, func(b intercept.Binary) bool { return !i.isNew(b) && i.built && !i.usesMake }))
	backdate(probed)
	if i.built {
		for _, pattern := range i.unmatched {
			i.tell(Notice{Text: fmt.Sprintf("--scope %s has matched no package of any build", pattern), Warning: true})
		}
	}
	if i.folder.InUse() {
		i.scratch.Release(i.folder.Retire()...)
	} else {
		i.scratch.Remove()
	}
}

// follow reads the log until the context ends. A server may never end, so
// follow does not leave it to [Interception.Close] to name a program that has no probes.
func (i *Interception) follow(ctx context.Context) {
	watcher := intercept.Watcher{Folder: i.folder}
	logTick, watchTick := time.Tick(logPeriod), time.Tick(watchPeriod)
	for {
		var started []string
		select {
		case <-ctx.Done():
			return
		case <-logTick:
		case <-watchTick:
			started = watcher.Started()
		}
		i.mu.Lock()
		i.readLog()
		i.explainRunning(started)
		i.mu.Unlock()
	}
}

// readLog acts on the new events in the log. The caller holds i.mu.
func (i *Interception) readLog() {
	var events []intercept.Event
	events, i.offset = i.folder.ReadLog(i.offset)
	for _, event := range events {
		switch event.Kind {
		case intercept.Began:
			i.built = true
			i.trees = addNew(i.trees, paths.Roots(event.Text)...)
			i.compiled, i.buildStart = 0, time.Now()
			i.nextNotice = i.buildStart.Add(firstProgress)
		case intercept.Compiled:
			i.countCompiled(event.Text)
		case intercept.Output:
			i.outputs = addNew(i.outputs, event.Text)
		case intercept.Scoped:
			i.unmatched = slices.DeleteFunc(i.unmatched, func(pattern string) bool { return pattern == event.Text })
		case intercept.Make:
			i.usesMake = true
		case intercept.Warning, intercept.Remark:
			i.leftPlain = i.leftPlain || event.Kind == intercept.Warning
			i.tell(Notice{Text: event.Text, Warning: event.Kind == intercept.Warning})
		}
	}
}

// countCompiled counts a package of the latest build, and tells of the progress if that is due.
func (i *Interception) countCompiled(pkg string) {
	i.compiled++
	if time.Now().Before(i.nextNotice) {
		return
	}
	i.nextNotice = time.Now().Add(progressPeriod)
	elapsed := time.Since(i.buildStart).Round(time.Second)
	i.notify(Notice{Text: fmt.Sprintf("building with probes, %v, at package %d (%s)", elapsed, i.compiled, pkg)})
}

// tell gives a notice, unless it has been given before, as it has when a reloader repeats a build.
func (i *Interception) tell(notice Notice) {
	notice.Text, _, _ = strings.Cut(notice.Text, "\n")
	if !i.told[notice.Text] {
		i.told[notice.Text] = true
		i.notify(notice)
	}
}

// addNew appends to list those of the items that it lacks.
func addNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
