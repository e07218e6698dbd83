package monkey

import (
	"context"
	"slices"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A DebugReplay replays a crash on a process that the caller starts under a debugger, for --debug.
type DebugReplay struct {
	// These fields say how the caller has to build and start the process.
	Package string
	Options instrument.Options
	Args    []string
	Env     []string // the variables with which the process enters its sandbox and finds its pipe

	crash   *Crash
	session *session
}

// NewDebugReplay prepares a sandbox for a replay of the crash. It also builds the program without optimization,
// so that the caller's own build finds everything in the cache. The caller must close the result.
func NewDebugReplay(ctx context.Context, config Config, crash *Crash) (*DebugReplay, error) {
	if crash.Test != "" {
		config.Options.Test = true
		config.Patterns = []string{crash.Package}
	}
	c, err := newCampaign(ctx, config)
	if err != nil {
		return nil, err
	}
	c.config.Options.Optimize = false
	if err := c.build(ctx); err != nil {
		c.sandbox.Close()
		return nil, err
	}
	in, err := c.newInstance()
	if err != nil {
		c.binary.Close()
		c.sandbox.Close()
		return nil, err
	}
	c.prepareReplay(crash)
	d := &DebugReplay{
		Package: c.config.onlyPattern(),
		Options: c.config.Options,
		Args:    c.config.Args,
		crash:   crash,
		session: newSession(in),
	}
	workDir := c.config.Options.Dir
	env := in.environ()
	if crash.Test != "" {
		workDir = c.binary.PackageDir
		env = append(env, testFaultVariable(crash.Cause))
		d.Args = append(slices.Clip(d.Args), "-test.run=^"+crash.Test+"$")
	}
	sandboxEnv, err := in.box.PrepareForDebugger(workDir)
	if err != nil {
		d.Close()
		return nil, err
	}
	d.Env = slices.Concat(sandboxEnv, env)
	return d, nil
}

// Run waits for the process to serve, and sends the crash's requests, which have no time limit.
// A test needs no requests. Unless it fails, Run goes on until ctx ends, and then returns nil.
func (d *DebugReplay) Run(ctx context.Context) error {
	err := d.sendRequests(ctx)
	if err == nil {
		// Keep reading events, because the process would block if its pipe were full.
		err = d.session.instance.await(ctx, forever, untilExit)
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (d *DebugReplay) sendRequests(ctx context.Context) error {
	if d.crash.Test != "" {
		return nil
	}
	if err := d.session.connect(ctx); err != nil {
		return err
	}
	_, _, err := d.session.sendUntilCrash(ctx, d.crash.Requests)
	return err
}

// Refusals returns what the sandbox has kept the process from doing.
func (d *DebugReplay) Refusals() []permit.Refusal { return d.session.campaign.sandbox.Refusals() }

// Close removes the binary and the sandbox. Run must have returned.
func (d *DebugReplay) Close() {
	d.session.close()
	d.session.campaign.binary.Close()
	d.session.campaign.sandbox.Close()
}
