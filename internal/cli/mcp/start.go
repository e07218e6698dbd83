package mcp

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/mcp/host"
	"github.com/rtsearch/rtsearch/internal/environ"
)

type startArgs struct {
	Package  string            `json:"package,omitempty" jsonschema:"Such as ./cmd/shop; default: the only main package"`
	Args     []string          `json:"args,omitempty"`
	Env      map[string]string `json:"env,omitempty" jsonschema:"Variables to add"`
	Input    string            `json:"input,omitempty" jsonschema:"All of standard input"`
	Terminal bool              `json:"terminal,omitempty" jsonschema:"Run at a terminal, for a prompt or a full-screen program"`
	Dir      string            `json:"dir,omitempty" jsonschema:"The module's folder, if it is not the project's"`
	Cwd      string            `json:"cwd,omitempty" jsonschema:"The folder to run in; default: dir"`
	Test     bool              `json:"test,omitempty" jsonschema:"Run the tests of package, which may be ./...; choose some with args -test.run=NAME"`
	Command  []string          `json:"command,omitempty" jsonschema:"In place of package: a command that builds and runs Go programs, such as [make, run]"`
	Tags     string            `json:"tags,omitempty" jsonschema:"Build tags"`
	Scope    []string          `json:"scope,omitempty" jsonschema:"Patterns of dependencies to search too"`
	Find     string            `json:"find,omitempty" jsonschema:"Pause at this text, as the tool find does"`
	Name     string            `json:"name,omitempty" jsonschema:"What to call it, to run several"`
	Restart  bool              `json:"restart,omitempty" jsonschema:"Rebuild and run it again as before, with its search; give at most name and find"`
}

// maxPrograms limits the programs that a server keeps, each of which has processes of its own.
const maxPrograms = 8

func (c *call) start(ctx context.Context, args startArgs) error {
	spec, old, err := c.planStart(ctx, args)
	if err != nil {
		return err
	}
	search, err := c.firstSearch(args, old)
	if err != nil {
		return err
	}
	if err := c.makeRoom(old); err != nil {
		return err
	}
	c.dropFailed()
	p, err := c.launch(ctx, spec, search)
	if err != nil {
		return err
	}
	return c.awaitAndReport(ctx, p, waiting{})
}

// planStart returns what to run, and the program that it replaces, which may be nil.
func (c *call) planStart(ctx context.Context, args startArgs) (spec host.Spec, old *program, err error) {
	if args.Restart {
		old, err = c.choose(ctx, args.Name)
		switch {
		case err != nil:
			return spec, nil, err
		case old.host == nil:
			return spec, nil, misusef("The user has started %s, so only they can restart it.", old.name)
		case args.describesRun():
			return spec, nil, misuse("restart runs the program as before. To run it in another way, leave restart out and give all parameters.")
		}
		return old.host.Spec, old, nil
	}
	spec, err = c.newSpec(args)
	return spec, c.findProgram(func(p *program) bool { return p.isReplacedBy(spec) }), err
}

// describesRun reports whether any parameter says what to run, or how.
func (a *startArgs) describesRun() bool {
	return cmp.Or(a.Package, a.Input, a.Dir, a.Cwd, a.Tags) != "" || a.Terminal || a.Test ||
		len(a.Args)+len(a.Env)+len(a.Command)+len(a.Scope) > 0
}

// isReplacedBy reports whether a start is another run of the same program.
func (p *program) isReplacedBy(spec host.Spec) bool {
	switch {
	case p.host == nil:
		return false
	case spec.Name != "":
		return spec.Name == p.name
	}
	old := p.host.Spec
	// With no package, the module's only main package is built.
	samePackage := slices.Equal(old.Packages, spec.Packages) || len(old.Packages) == 0 || len(spec.Packages) == 0
	return old.Name == "" && old.Dir == spec.Dir && old.Test == spec.Test && slices.Equal(old.Command, spec.Command) && (samePackage || spec.Test)
}

// newSpec checks the parameters of a start.
func (c *call) newSpec(args startArgs) (spec host.Spec, err error) {
	switch {
	case len(args.Command) > 0 && (args.Package != "" || args.Tags != "" || args.Test):
		return spec, misuse("command does its own building, so it does not go with package, tags or test.")
	case args.Terminal && args.Input != "":
		return spec, misuse("A terminal takes no input at the start. Leave input out, and type with send.")
	case args.Test && args.Cwd != "":
		return spec, misuse("Tests run in the folder of their package. Leave cwd out.")
	}
	if _, err := environ.WithMap(nil, args.Env); err != nil {
		return spec, misusef("There is a %v.", err)
	}
	spec = host.Spec{
		Name: args.Name, Scope: args.Scope, Tags: args.Tags, Test: args.Test, Command: args.Command,
		Args: args.Args, Env: args.Env, Input: args.Input, Terminal: args.Terminal,
	}
	if args.Dir == "" && len(args.Command) == 0 {
		spec.Dir, err = c.buildFolder(args.Package)
	} else {
		spec.Dir, err = resolveFolder(c.Dir, args.Dir, "dir")
	}
	if err != nil {
		return spec, err
	}
	spec.Packages = splitPackages(spec.Dir, args.Package)
	if len(args.Command) > 0 {
		spec.Command, spec.Args = slices.Concat(args.Command, args.Args), nil
	}
	if args.Terminal { // The server's own TERM, if it has one, describes another terminal.
		spec.Env = map[string]string{"TERM": "xterm-256color"}
		maps.Copy(spec.Env, args.Env)
	}
	spec.WorkDir, err = resolveFolder(spec.Dir, args.Cwd, "cwd")
	c.remember(slices.Concat(args.Args, args.Command, slices.Collect(maps.Values(args.Env)))...)
	return spec, err
}

// splitPackages returns the arguments of the go command for the parameter "package". It takes cmd/shop for ./cmd/shop.
func splitPackages(dir, pkg string) []string {
	packages := strings.Fields(pkg)
	if pkg != "" && exists(environ.PathIn(dir, pkg)) {
		packages = []string{pkg}
	}
	for i, name := range packages {
		folder := strings.TrimSuffix(name, "/...")
		if filepath.IsLocal(folder) && !strings.HasPrefix(name, ".") && exists(filepath.Join(dir, folder)) {
			packages[i] = "./" + name
		}
	}
	return packages
}

// firstSearch returns the search that a new program begins with, or nil. A search that
// has had its match is not carried over to a start in another way, which is for another question.
func (c *call) firstSearch(args startArgs, old *program) (*search, error) {
	switch {
	case args.Find != "":
		return c.newSearch(findArgs{Text: args.Find})
	case c.pending != nil:
		return c.followEdits(c.pending), nil
	case old != nil && old.search != nil && (args.Restart || !old.hasMatched()):
		return c.followEdits(old.search), nil
	case len(c.programs) > 0 && c.programs[0].hasFailed() && c.programs[0].search != nil:
		return c.followEdits(c.programs[0].search), nil
	}
	return nil, nil
}

// makeRoom ends the program that a start replaces, which may be nil. If there are
// too many programs even so, it drops the one that was used longest ago among those that have ended.
func (c *call) makeRoom(old *program) error {
	if old == nil && len(c.programs) >= maxPrograms {
		for _, p := range c.programs {
			if !p.isAlive() {
				old = p
			}
		}
		if old == nil {
			return misusef("%d programs are running, which is the limit. Call stop for one of them.", maxPrograms)
		}
	}
	if old != nil {
		c.drop(old)
	}
	return nil
}

// hasFailed reports whether a program of the server's could not be started.
func (p *program) hasFailed() bool { return p.host != nil && !p.isAlive() && p.State().Program == nil }

// dropFailed drops the programs that could not be started. They were kept for a restart.
func (c *call) dropFailed() {
	for p := c.findProgram((*program).hasFailed); p != nil; p = c.findProgram((*program).hasFailed) {
		c.drop(p)
	}
}

// launch starts a daemon, and has it start its program. It does not wait for the build.
func (c *call) launch(ctx context.Context, spec host.Spec, search *search) (*program, error) {
	h, err := host.Start(spec)
	if err != nil {
		return nil, err
	}
	p, err := connect(ctx, h.Endpoint, spec.Dir)
	if err != nil {
		h.Stop()
		return nil, err
	}
	p.host = h
	c.use(p)
	c.noteFolder(spec.Dir)
	c.pending = nil
	var params api.StartParams
	if search != nil {
		p.search = search.fromStart()
		params.Query, params.Filter = &search.query, search.filter
	}
	// A client cancels a call that takes too long for it, so the build must not end with the call.
	go func() {
		defer close(p.started)
		_, p.startErr = p.Do(c.ended, api.MethodStart, params)
		if p.startErr == nil {
			p.goFlags = spec.GoFlags(c.ended)
		}
	}()
	return p, nil
}
