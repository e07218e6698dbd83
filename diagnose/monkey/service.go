package monkey

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Run builds the program and provokes it, until the budget is spent or nothing new is found.
// If ctx ends first, Run reports what has been found by then.
// A run that has tried nothing returns an error, so that it cannot be taken for a run with no crash.
func Run(ctx context.Context, config Config) (*Report, error) {
	c, err := newCampaign(ctx, config)
	if err != nil {
		return nil, err
	}
	defer c.sandbox.Close()
	if config.Options.Test {
		return c.provokeTests(ctx)
	}
	if err := c.build(ctx); err != nil {
		return nil, err
	}
	defer c.binary.Close()
	return c.provokeService(ctx)
}

// provokeService runs rounds of monkeys on the service, which must have been built.
func (c *campaign) provokeService(ctx context.Context) (*Report, error) {
	if err := c.checkStartup(ctx); err != nil {
		return nil, err
	}
	f := c.findings // no monkey runs between rounds, so this function needs no lock
	c.start = time.Now()
	for round := uint64(0); !f.summary.Complete && ctx.Err() == nil && time.Since(c.start) < c.config.Budget; round++ {
		discoveriesBefore := f.discoveries
		finished, err := c.runRound(ctx, round)
		if errors.Is(err, errOutOfRequests) {
			break
		}
		if err != nil {
			f.abort("the monkeys have stopped early: %v", err)
			break
		}
		f.summary.Complete = finished && f.discoveries == discoveriesBefore
	}
	if err := c.checkHandlersReached(ctx); err != nil {
		return nil, err
	}
	f.warnBlockedHandlers()
	return c.report(), nil
}

// checkStartup starts one instance alone, and returns its error. The instance can set up a database that the
// user has allowed without racing another, and its failure cannot be the fault of another instance.
//
// If a second instance then cannot run beside the first, checkStartup makes the monkeys take turns.
func (c *campaign) checkStartup(ctx context.Context) error {
	first, err := c.openSession(ctx)
	if err != nil {
		return err
	}
	defer first.close()
	if c.config.Parallel == 1 {
		return nil
	}
	second, err := c.openSession(ctx)
	if err == nil {
		second.close()
	} else if ctx.Err() == nil {
		c.config.Parallel = 1
		c.findings.warn("there is one monkey at a time, since beside another instance %v", err)
	}
	return nil
}

// runRound runs one monkey for each inducer.
// It reports whether every monkey has finished within its share of the time that is left.
func (c *campaign) runRound(ctx context.Context, round uint64) (finished bool, _ error) {
	inducers := c.config.Inducers
	if len(inducers) == 0 {
		inducers = Inducers
	}
	var (
		group    errgroup.Group
		cutShort atomic.Bool
	)
	group.SetLimit(c.config.Parallel)
	for i, inducer := range inducers {
		group.Go(func() error {
			share, cancel := context.WithTimeout(ctx, c.timeShare(len(inducers)-i))
			defer cancel()
			var err error
			if share.Err() == nil {
				c.findings.countMonkey()
				stream := round<<8 | uint64(slices.Index(Inducers, inducer))
				err = newMonkey(ctx, c, inducer, stream).run(share)
			}
			if share.Err() != nil {
				cutShort.Store(true)
				return nil
			}
			return err
		})
	}
	err := group.Wait()
	return !cutShort.Load(), err
}

// timeShare returns how long the next monkey may run, so that each of the monkeys that have yet to start in
// this round gets an equal share. Their number includes the next monkey.
func (c *campaign) timeShare(monkeysToStart int) time.Duration {
	timeLeft := c.config.Budget - time.Since(c.start)
	batches := (monkeysToStart + c.config.Parallel - 1) / c.config.Parallel
	return timeLeft / time.Duration(batches)
}
