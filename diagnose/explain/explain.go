package explain

import (
	"context"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/instrument"
)

// Run builds a program, and explains its failure. If ctx is done after the [Checking] stage, Run reports the
// best answer so far. An input that does not always fail is no error: the report's verdict says so.
func Run(ctx context.Context, config Config) (*Report, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	config.setDefaults()
	boxes, err := sandbox.New(ctx, sandbox.Config{Permit: config.Permit})
	if err != nil {
		return nil, err
	}
	defer boxes.Close()
	binary, err := build(ctx, config.Package, config.Options)
	if err != nil {
		return nil, err
	}
	defer binary.Close()
	program, err := openProgram(&config, binary, boxes)
	if err != nil {
		return nil, err
	}
	defer program.close()
	return newAnalysis(program).run(ctx)
}

// build builds a package with probes on its branches, and with the hooks that the sandbox needs.
func build(ctx context.Context, pkg string, options instrument.Options) (*instrument.Binary, error) {
	options.Kind = instrument.Explain
	options.Optimize = true
	return instrument.Build(ctx, pkg, options)
}

// An analysis takes one failure through the stages.
type analysis struct {
	oracle *oracle
	search *search // nil before the [Generalising] stage
	// interruptGrace is how long the scoring may go on after an interruption. A condition is shown only if it
	// has been scored.
	interruptGrace time.Duration
}

func newAnalysis(p *program) *analysis {
	return &analysis{oracle: newOracle(p), interruptGrace: 2 * time.Second}
}

// run does all the stages, and returns the report.
func (a *analysis) run(ctx context.Context) (*Report, error) {
	start := time.Now()
	program := a.oracle.program
	report := &Report{Version: formatVersion, Warnings: program.binary.Table.Warnings(), oracle: a.oracle}
	a.oracle.beginStage(ctx, Checking)
	if err := a.oracle.reproduce(report); err != nil {
		return nil, err
	}
	if report.Fails() {
		if err := a.explainFailure(ctx, start, report); err != nil {
			return nil, err
		}
	}
	report.Refusals = program.boxes.Refusals()
	report.Runs = a.oracle.runCount
	report.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	return report, nil
}

// explainFailure does the stages after [Checking]. The budget counts from start. Each stage has to end by a
// share of the budget, so that the later stages get time too.
func (a *analysis) explainFailure(ctx context.Context, start time.Time, report *Report) error {
	o := a.oracle
	deadline := func(percent time.Duration) time.Time { return start.Add(o.config.Budget * percent / 100) }

	shrinking, cancelShrinking := context.WithDeadline(ctx, deadline(70))
	defer cancelShrinking()
	o.beginStage(shrinking, Shrinking)
	smallest, seed := o.shrink(o.config.Input.Text)
	if o.dropShortLimitsIfOnlySlow(smallest) {
		smallest, seed = o.shrink(o.config.Input.Text)
	}
	report.Smallest = smallest
	report.Bytes = bytesUnlessUTF8(smallest)
	fullyShrunk := !o.stopped()

	generalising, cancelGeneralising := context.WithDeadline(ctx, deadline(85))
	defer cancelGeneralising()
	o.beginStage(generalising, Generalising)
	a.search = newSearch(o, seed)
	a.search.findCondition()
	report.Complete = fullyShrunk && !o.stopped()

	scoring, cancelScoring := context.WithDeadline(context.WithoutCancel(ctx), start.Add(o.config.Budget))
	defer cancelScoring()
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(a.interruptGrace, cancelScoring) })
	defer stopWatching()
	o.beginStage(scoring, Scoring)
	report.Pause = o.pauseCommand(smallest)
	a.search.conclude(report)
	return o.err
}
