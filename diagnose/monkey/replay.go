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
		crash, idle, err := replay(old)
		if err != nil {
			return nil, err
		}
		c.summary.Requests += max(len(old.Requests), 1)
		if crash != nil && c.claim(crash) {
			crash.Cause, crash.Replays = old.Cause, true
			c.keep(crash)
		}
		if crash == nil && c.isSpent(warned(old)) { // so nobody can tell whether it is mended
			c.summary.Aborted = true
		}
		for _, fault := range idle {
			c.warn("the fault %v has found no call to strike, so crash %s may not be mended", fault, old.ID)
		}
	}
	c.summary.Monkeys, c.summary.Complete = len(crashes), true
	r := c.report()
	r.Routes, r.Calls, r.Replayed = nil, nil, true
	return r, nil
}

// A replayer also returns the faults that have not struck.
type replayer func(*Crash) (*Crash, []*Fault, error)

func (c *campaign) prepareReplay(ctx context.Context) (_ replayer, remove func(), _ error) {
	if !c.Options.Test {
		remove, err := c.build(ctx)
		return func(old *Crash) (*Crash, []*Fault, error) {
			c.expect(old)
			s, err := c.openSession(ctx)
			if err != nil {
				return nil, nil, err
			}
			crash, idle, err := s.repeat(ctx, old.Requests)
			refusals := s.box.Refusals()
			s.close()
			if crash == nil {
				if len(refusals) > 0 {
					c.warn("crash %s may not be mended: in its replay %s", old.ID, permit.Describe(refusals))
				}
				return nil, idle, err
			}
			if crash.ID == old.ID {
				crash.Refusals = old.Refusals
			}
			if blamed := c.blame(ctx, crash); len(blamed) > 0 {
				c.warnUncounted(crash, blamed)
				return nil, idle, err
			}
			return crash, idle, err
		}, remove, err
	}
	packages, remove, err := c.buildTests(ctx)
	return func(old *Crash) (*Crash, []*Fault, error) {
		i := slices.IndexFunc(packages, func(t *test) bool { return t.pkg.Pattern == old.Package })
		if i < 0 {
			return nil, nil, fmt.Errorf("there are no tests in %s; replay it in the folder where it was found", old.Package)
		}
		t := *packages[i]
		t.name = old.Test
		t.expect(old)
		if err := t.observe(ctx); err != nil {
			return nil, nil, err
		}
		crash, struck, err := t.suffer(ctx, old.Cause)
		if !struck {
			return nil, []*Fault{old.Cause}, err
		}
		return crash, nil, err
	}, remove, err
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
	if s.Env, err = in.box.Invite(dir); err != nil {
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
