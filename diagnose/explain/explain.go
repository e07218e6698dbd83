// Package explain generalises one failing input to a condition that the failing inputs share.
//
// A *way* to fail is one sequence of a condition, and its *seed* is the least input that it has come from.
// A *turn* is one outcome of a branch.
//
// It has the idea of "Finding the Weakest Characterization of Erroneous Inputs",
// but tests its conditions by running the program, and proves nothing:
//
//   - It shrinks the input to a seed (shrink.go), and widens each part of that for as long as it fails (widen.go).
//   - An input that matches and passes narrows the condition (narrow.go, repair.go).
//   - One that fails and does not match extends it, or adds another way to fail (refine.go).
//   - What the program compares its input with leads to such inputs (explore.go).
//   - In the end, inputs that have had no part in all that score it (score.go).
//
// This package is a part of the rtsearch command, and is not for other programs to import. It may change in any release.
package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/permit"
)

// The defaults of a [Config].
const (
	DefaultBudget  = 45 * time.Second
	DefaultTimeout = 3 * time.Second
	DefaultMemory  = 2 << 30
)

// A Config says what to explain. A setting that is zero has its default.
type Config struct {
	Input   *Input
	Package string // for an entry of a fuzz test, by default the one that it lies in
	Options instrument.Options
	Args    []string
	Permit  permit.Set // what the program may do outside its sandbox
	// Match, if set, makes it the failure that a text appears. Otherwise that is how the input ends the program.
	Match *query.Compiled

	Budget   time.Duration // not counting the build
	Timeout  time.Duration // a run that takes longer hangs
	Memory   uint64        // of a run, in bytes, with its children and its output
	Parallel int           // by default twice the number of cores, since a process sleeps as it crashes
	Seed     int64

	Progress func(Progress)
}

// A Progress says how far the work is.
type Progress struct {
	Stage string // "checking", "shrinking", "generalising" or "scoring"
	Runs  int
}

// Run builds a program, and explains its failure. When ctx is done, it reports the best answer so far.
func Run(ctx context.Context, config Config) (*Report, error) {
	config.Budget, config.Timeout = cmp.Or(config.Budget, DefaultBudget), cmp.Or(config.Timeout, DefaultTimeout)
	config.Memory, config.Parallel = cmp.Or(config.Memory, DefaultMemory), cmp.Or(config.Parallel, 2*runtime.GOMAXPROCS(0))
	if err := config.check(); err != nil {
		return nil, err
	}
	boxes, err := sandbox.New(ctx, sandbox.Config{Permit: config.Permit})
	if err != nil {
		return nil, err
	}
	defer boxes.Close()
	options := config.Options
	options.Kind = instrument.Explain
	options.Optimize = true
	binary, err := instrument.Build(ctx, config.Package, options)
	if err != nil {
		return nil, err
	}
	defer binary.Close()
	if err := sandbox.CheckHooks(binary); err != nil {
		return nil, err
	}
	p, err := openProgram(&config, binary, boxes)
	if err != nil {
		return nil, err
	}
	defer p.close()

	start := time.Now()
	l := newLab(p)
	report := &Report{Version: FormatVersion, Warnings: binary.Table.Warnings(), lab: l}
	if err := l.explain(ctx, report); err != nil {
		return nil, err
	}
	report.Refusals = boxes.Refusals()
	report.Runs, report.Seconds = l.runs, time.Since(start).Round(time.Millisecond).Seconds()
	return report, nil
}

func (c *Config) check() error {
	switch {
	case c.Input == nil:
		return errors.New("there is no input")
	case !slices.Contains([]Channel{Stdin, File, Argument, Fuzz}, c.Input.Channel):
		return fmt.Errorf("there is no channel %q", c.Input.Channel)
	case c.Input.Channel == Fuzz && c.Input.entry == nil:
		return errors.New("an entry of a fuzz test has to come from ReadInput")
	case c.Budget < 0 || c.Timeout < 0 || c.Parallel < 0:
		return errors.New("a limit is negative")
	case len(c.Input.Text) > maxInput:
		return fmt.Errorf("the input has %d bytes, and the limit is %d", len(c.Input.Text), maxInput)
	case c.Input.entry != nil:
		c.Options.Test, c.Package = true, cmp.Or(c.Package, c.Input.entry.folder)
	}
	return nil
}

// grace is how long the scoring goes on after an interruption.
const grace = 2 * time.Second

func (l *lab) explain(ctx context.Context, report *Report) error {
	start := time.Now()
	if err := l.establish(ctx, report); err != nil || report.Verdict != "" {
		return err
	}
	// Each stage has to end by a share of the budget, so that the next has time too.
	shrinking, stop := context.WithDeadline(ctx, start.Add(l.Budget*70/100))
	defer stop()
	l.ctx, l.stage = shrinking, "shrinking"
	smallest, seed := l.shrink(l.Input.Text, nil)
	if l.isOnlySlow(smallest) {
		smallest, seed = l.shrink(l.Input.Text, nil)
	}
	report.setSmallest(smallest)
	shrunk := !l.ended()

	generalising, stop := context.WithDeadline(ctx, start.Add(l.Budget*85/100))
	defer stop()
	l.ctx, l.stage = generalising, "generalising"
	s := newSearch(l, seed)
	s.refine()
	report.Complete = shrunk && !l.ended()

	scoring, end := context.WithDeadline(context.WithoutCancel(ctx), start.Add(l.Budget))
	defer end()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, end) })()
	l.ctx, l.stage = scoring, "scoring"
	report.Pause = l.pause(smallest)
	s.conclude(report)
	return l.err
}
