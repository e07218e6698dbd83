package monkey

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// Replay builds the program as it is now, and does what has led to each of some crashes, in a new process.
// It reports those that come, which may be others.
func Replay(ctx context.Context, config Config, crashes []*Crash) (*Report, error) {
	if len(crashes) > 0 && crashes[0].Test != "" {
		config.Options.Test, config.Patterns = true, nil
		for _, crash := range crashes {
			config.Patterns = append(config.Patterns, crash.Package)
		}
	}
	c, err := newCampaign(ctx, config)
	if err != nil {
		return nil, err
	}
	defer c.sandbox.Close()
	replay, remove, err := c.prepareReplay(ctx)
	if err != nil {
		return nil, err
	}
	defer remove()
	for _, old := range crashes {
		result, err := replay(old)
		if err != nil {
			return nil, err
		}
		c.summary.Requests += max(len(old.Requests), 1)
		switch crash, unknown := result.crash, permit.Without(result.refusals, old.Refusals); {
		case len(result.blamed) > 0:
			c.warnUncounted(crash, result.blamed)
		case crash == nil && len(unknown) > 0:
			c.abort("crash %s may not be mended: in its replay %s", old.ID, permit.Describe(unknown))
		case crash != nil && c.claim(crash):
			crash.Replays = true
			c.keep(crash)
		}
		for _, fault := range result.idle {
			c.warn("the fault %v has found no call to strike, so crash %s may not be mended", fault, old.ID)
		}
	}
	c.summary.Monkeys, c.summary.Complete = len(crashes), true
	r := c.report()
	r.Routes, r.Calls, r.Replayed = nil, nil, true
	return r, nil
}

// An outcome is what one process has done, given a sequence of requests or a test with a fault.
type outcome struct {
	crash    *Crash   // nil if there is none
	idle     []*Fault // those that have not struck
	refusals []permit.Refusal
	blamed   []permit.Refusal // in a replay, the refusals that may have caused the crash
}

func (c *campaign) prepareReplay(ctx context.Context) (replay func(*Crash) (outcome, error), remove func(), _ error) {
	if !c.Options.Test {
		remove, err := c.build(ctx)
		return func(old *Crash) (outcome, error) { return c.replayRequests(ctx, old) }, remove, err
	}
	packages, remove, err := c.buildTests(ctx)
	return func(old *Crash) (outcome, error) {
		i := slices.IndexFunc(packages, func(t *test) bool { return t.pkg.Pattern == old.Package })
		if i < 0 {
			return outcome{}, fmt.Errorf("there are no tests in %s; replay it in the folder where it was found", old.Package)
		}
		t := *packages[i]
		t.name = old.Test
		t.expect(old)
		if err := t.observe(ctx); err != nil {
			return outcome{}, err
		}
		result, err := t.suffer(ctx, old.Cause)
		if result.crash != nil {
			result.blamed = t.blameTest(ctx, result.crash)
		}
		return result, err
	}, remove, err
}

func (c *campaign) replayRequests(ctx context.Context, old *Crash) (outcome, error) {
	c.expect(old)
	s, err := c.openSession(ctx)
	if err != nil {
		return outcome{}, err
	}
	crash, idle, err := s.repeat(ctx, old.Requests)
	result := outcome{crash: crash, idle: idle, refusals: s.box.Refusals()}
	s.close()
	if crash == nil {
		return result, err
	}
	crash.Cause = old.Cause
	if crash.ID != old.ID { // A replay has not explored, so it cannot know which handlers need a server that is now refused.
		result.blamed = permit.OfKind(permit.Without(crash.refused.atStartup, old.Refusals), permit.Connect)
	}
	if len(result.blamed) == 0 {
		result.blamed = c.blame(ctx, crash, old.Refusals)
	}
	return result, nil
}

// expect has new instances wait for the servers of a crash, and follows its calls to where edits have moved them.
func (c *campaign) expect(crash *Crash) {
	c.relocate(crash.Cause)
	for _, r := range crash.Requests {
		c.noteServer(r.Server, false)
		c.relocate(r.Fault)
	}
}

func (c *campaign) relocate(f *Fault) {
	if f == nil || f.Expr == "" {
		return
	}
	old, distance := *f, -1
	for _, p := range c.binary.Table.Packages() {
		for _, call := range p.Calls {
			d := max(call.FrameLine-old.Line, old.Line-call.FrameLine)
			if call.Expr == old.Expr && path.Base(call.FrameFile) == path.Base(old.File) && (distance < 0 || d < distance) {
				f.File, f.Line, distance = call.FrameFile, call.FrameLine, d
			}
		}
	}
}

// A Stage replays a crash on a process that the caller starts, as in a debugger.
type Stage struct {
	// These say how to start it.
	Package string
	Options instrument.Options
	Args    []string
	Env     []string // with which it enters its sandbox

	session *session
	crash   *Crash
}

// NewStage builds the program for a debugger, whose own build then has nothing to do.
func NewStage(ctx context.Context, config Config, crash *Crash) (_ *Stage, err error) {
	if crash.Test != "" {
		config.Options.Test, config.Patterns = true, []string{crash.Package}
	}
	c, err := newCampaign(ctx, config)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			c.sandbox.Close()
		}
	}()
	c.Options.Optimize = false
	remove, err := c.build(ctx)
	if err != nil {
		return nil, err
	}
	in, err := c.newInstance()
	if err != nil {
		remove()
		return nil, err
	}
	c.expect(crash)
	s := &Stage{Package: append(slices.Clip(c.Patterns), "")[0], Options: c.Options, Args: c.Args, session: newSession(in), crash: crash}
	dir, env := c.Options.Dir, in.environ()
	if crash.Test != "" {
		dir = c.binary.PackageDir
		s.Args = append(slices.Clip(s.Args), "-test.run=^"+crash.Test+"$")
		env = append(env, agent.OrderVariable+"="+crash.Cause.order(1))
	}
	if s.Env, err = in.box.PrepareForDebugger(dir); err != nil {
		s.Close()
		return nil, err
	}
	s.Env = append(s.Env, env...)
	return s, nil
}

// Play waits for the process to listen, and sends the requests. It has no time limit, and returns when ctx ends.
func (s *Stage) Play(ctx context.Context) (err error) {
	if s.crash.Test == "" {
		if err = s.session.enter(ctx); err == nil {
			_, _, err = s.session.repeat(ctx, s.crash.Requests)
		}
	}
	if err == nil { // the process would stop if its pipe were full
		err = s.session.await(ctx, forever, func() bool { return false })
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// Refusals returns what the sandbox has kept the process from.
func (s *Stage) Refusals() []permit.Refusal { return s.session.sandbox.Refusals() }

// Close removes the binary and the sandbox. Play must have returned.
func (s *Stage) Close() {
	s.session.close()
	s.session.binary.Close()
	s.session.sandbox.Close()
}
