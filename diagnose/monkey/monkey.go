// Package monkey provokes the crashes that a bad network, a bad reply or an impatient user would cause.
//
// Each monkey has an instance of a web service to itself. It explores that, and then induces the faults of one
// family. Hooks in the instance tell it where each request goes, inflict its faults, and say when a request is over.
//
// The design follows "Automatic and Scalable Fault Detection for Mobile Applications".
//
// This package is a part of the rtsearch command, and is not for other programs to import. It may change in any release.
package monkey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// A Config says which program to provoke, and how. With Options.Test, that is its tests.
type Config struct {
	Patterns []string // one at most, unless it is of tests
	Options  instrument.Options
	Args     []string
	Guide    Guide
	Permit   permit.Set // what the program may do outside its sandbox

	Inducers []Inducer // by default all
	Seed     int64

	// Zero is the default for each of these.
	Parallel int           // how many monkeys there are at once
	Budget   time.Duration // for all, after the build
	Requests int           // for all
	Timeout  time.Duration // after which a handler hangs
	Startup  time.Duration // until the program has to listen

	NoHitTest bool // run the handler of each link

	Progress func(Progress)
}

// The defaults.
const (
	DefaultParallel = 4
	DefaultBudget   = time.Minute
	DefaultRequests = 1000000
	DefaultTimeout  = 3 * time.Second
	DefaultStartup  = 30 * time.Second
)

// A Progress counts what has been done so far.
type Progress struct {
	Requests, Crashes int
	Tests             bool // the requests are runs of those
}

// Check reports a setting that cannot be used.
func (c *Config) Check() error {
	for _, inducer := range c.Inducers {
		if !slices.Contains(Inducers, inducer) {
			return fmt.Errorf("there is no inducer %q; the choices are %s", inducer, Inducers)
		} else if c.Options.Test && !slices.Contains(testInducers, inducer) {
			return fmt.Errorf("tests cannot have the inducer %s; the choices are %s", inducer, testInducers)
		}
	}
	if err := c.Permit.Check(); err != nil {
		return err
	}
	if len(c.Patterns) > 1 && !c.Options.Test {
		return errors.New("too many arguments: put the program's arguments after --")
	} else if c.Parallel < 0 || c.Budget < 0 || c.Requests < 0 || c.Timeout < 0 || c.Startup < 0 {
		return errors.New("a limit cannot be negative")
	}
	return c.Guide.compile()
}

// A campaign is one call of [Run], for one binary.
type campaign struct {
	Config
	*findings
	binary  *instrument.Binary
	reader  *crash.Reader
	sandbox *sandbox.Sandbox
	pretend bool // refused writes seem to succeed
	start   time.Time
}

// newCampaign returns a campaign whose sandbox the caller has to close.
func newCampaign(ctx context.Context, config Config) (*campaign, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	c := &campaign{Config: config, findings: newFindings(), start: time.Now()}
	c.Parallel, c.Budget, c.Requests = cmp.Or(c.Parallel, DefaultParallel), cmp.Or(c.Budget, DefaultBudget), cmp.Or(c.Requests, DefaultRequests)
	c.Timeout, c.Startup = cmp.Or(c.Timeout, DefaultTimeout), cmp.Or(c.Startup, DefaultStartup)
	c.Options.Kind = instrument.Monkey
	c.Options.Optimize = true
	var err error
	if c.sandbox, err = sandbox.New(ctx, sandbox.Config{Permit: c.Permit}); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *campaign) build(ctx context.Context) (remove func(), _ error) {
	binary, err := instrument.Build(ctx, append(slices.Clip(c.Patterns), "")[0], c.Options)
	if err != nil {
		return nil, err
	} else if err := c.adopt(binary); err != nil {
		binary.Close()
		return nil, err
	}
	if c.Progress != nil {
		c.Progress(Progress{})
	}
	c.start = time.Now()
	return binary.Close, nil
}

// adopt takes a binary, unless that lacks the hooks that keep it in the sandbox.
func (c *campaign) adopt(binary *instrument.Binary) error {
	if err := sandbox.CheckHooks(binary); err != nil {
		return err
	}
	for _, warning := range binary.Table.Warnings() {
		c.warn("%s", warning)
	}
	reader, err := crash.NewReader(binary)
	if err != nil {
		return err
	}
	c.binary, c.reader = binary, reader
	c.noteCalls()
	return nil
}

// Run builds a program, and lets monkeys loose on it. If it is interrupted, it reports what has been found by then.
func Run(ctx context.Context, config Config) (*Report, error) {
	c, err := newCampaign(ctx, config)
	if err != nil {
		return nil, err
	}
	defer c.sandbox.Close()
	if c.Options.Test {
		return c.provokeTests(ctx)
	}
	remove, err := c.build(ctx)
	if err != nil {
		return nil, err
	}
	defer remove()
	// One comes first, alone: it may have an allowed database to set up, and any failure of its own is the program's.
	scout, err := c.openSession(ctx)
	if err != nil {
		return nil, err
	}
	c.checkCompany(ctx)
	scout.close()
	c.start = time.Now()
	for round := uint64(0); !c.summary.Complete && ctx.Err() == nil && time.Since(c.start) < c.Budget; round++ {
		news := c.news
		whole, err := c.round(ctx, round)
		if errors.Is(err, errSpent) {
			break
		} else if err != nil {
			c.abort("the monkeys have stopped early: %v", err)
			break
		}
		c.summary.Complete = whole && c.news == news
	}
	if err := c.checkHandlersReached(ctx); err != nil {
		return nil, err
	}
	c.warnBlocked()
	return c.report(), nil
}

// checkCompany has the monkeys take turns, if a second instance cannot run beside the first.
func (c *campaign) checkCompany(ctx context.Context) {
	if c.Parallel == 1 {
		return
	}
	second, err := c.openSession(ctx)
	if err == nil {
		second.close()
	} else if ctx.Err() == nil {
		c.Parallel = 1
		c.warn("there is one monkey at a time, since beside another instance %v", err)
	}
}

// round runs a monkey for each inducer, and reports whether they have all finished within their shares of the budget.
func (c *campaign) round(ctx context.Context, round uint64) (whole bool, _ error) {
	inducers := c.Inducers
	if len(inducers) == 0 {
		inducers = Inducers
	}
	var (
		group errgroup.Group
		cut   atomic.Bool
	)
	group.SetLimit(c.Parallel)
	for i, inducer := range inducers {
		group.Go(func() error {
			left, waves := c.Budget-time.Since(c.start), (len(inducers)-i+c.Parallel-1)/c.Parallel
			share, stop := context.WithTimeout(ctx, left/time.Duration(waves))
			defer stop()
			if share.Err() == nil {
				c.countMonkey()
				if err := c.play(share, ctx, inducer, round<<8|uint64(slices.Index(Inducers, inducer))); share.Err() == nil {
					return err
				}
			}
			cut.Store(true)
			return nil
		})
	}
	err := group.Wait()
	return !cut.Load(), err
}

func (f *findings) countMonkey() {
	defer f.lock()()
	f.summary.Monkeys++
}
