package explain

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// An oracle answers whether inputs have the failure that is being explained. It remembers its answers, and
// counts the branch outcomes of the runs behind them. Only one goroutine may use it.
//
// When its stage is over, or after an error, the oracle is stopped: it runs nothing, and answers that any new
// input passes. So an algorithm that asks it soon ends, and keeps what it has found.
type oracle struct {
	config  *Config
	program *program

	stage Stage
	ctx   context.Context // is done when the stage is over
	err   error           // the first error that has kept a run from being made

	// The failure to explain. See reproduce.go.
	failure        *Failure
	ignoredMatches map[string]bool // by site id, the matches that do not count as the failure
	matchIsPrinted bool            // the text of [Config.Match] is in the program's output

	// The limits of runs.
	parallel int // how many runs go on at once
	timeout  time.Duration
	// A run's timeout is a multiple of the time of an earlier run, plus one of these. Tests raise them, so that
	// their results do not depend on the load of the machine.
	timeoutSlack     time.Duration
	hangTimeoutSlack time.Duration // applies if the failure is a hang
	// maxEvaluations is how many branches a run of a short input may evaluate. It is 0, which means no limit,
	// unless the short limits of hang.go apply.
	maxEvaluations uint64
	reallyHangs    map[*site.Branch]bool // whether runs that reach the short limits at a branch are true hangs

	// What the runs have shown.
	runCount    int
	runTime     time.Duration // the sum of the durations of all runs
	answers     map[inputKey]bool
	outcomes    map[branchOutcome]*outcomeStats
	novelInputs []string // inputs that have added to the coverage, and that the search has not studied yet
}

// An inputKey identifies an input. It is a hash, since thousands of inputs may each be megabytes long.
type inputKey [sha256.Size]byte

func keyOf(input string) inputKey { return sha256.Sum256([]byte(input)) }

// outcomeStats counts the runs in which one branch outcome has occurred.
type outcomeStats struct {
	failed, passed int
	countBitsSeen  uint64 // has bit n set if some run's observation had n as its countBits
}

func newOracle(p *program) *oracle {
	return &oracle{
		config:           p.config,
		program:          p,
		ignoredMatches:   make(map[string]bool),
		parallel:         p.config.Parallel,
		timeout:          p.config.Timeout,
		timeoutSlack:     200 * time.Millisecond,
		hangTimeoutSlack: 10 * time.Millisecond,
		reallyHangs:      make(map[*site.Branch]bool),
		answers:          make(map[inputKey]bool),
		outcomes:         make(map[branchOutcome]*outcomeStats),
	}
}

// beginStage starts a stage that lasts until ctx is done.
func (o *oracle) beginStage(ctx context.Context, stage Stage) {
	o.ctx = ctx
	o.stage = stage
}

// stopped reports whether the stage is over, or an error has occurred.
func (o *oracle) stopped() bool { return o.ctx.Err() != nil || o.err != nil }

// stopCause returns why the oracle has stopped, or nil if it has not.
func (o *oracle) stopCause() error { return errors.Join(o.err, context.Cause(o.ctx)) }

// isSlow reports whether the program is so slow that the budget suffices for fewer than 5,000 runs.
func (o *oracle) isSlow() bool {
	return o.runTime*5000/time.Duration(max(1, o.runCount*o.parallel)) > o.config.Budget
}

// batchSize returns how many inputs the search should try before it looks at the results.
func (o *oracle) batchSize() int {
	if o.isSlow() {
		return 30
	}
	return 150
}

// fails reports whether an input has the failure.
func (o *oracle) fails(input string) bool { return o.whichFail([]string{input})[0] }

// allFail reports whether all of the inputs have the failure.
func (o *oracle) allFail(inputs ...string) bool { return allTrue(o.whichFail(inputs)) }

func allTrue(answers []bool) bool { return !slices.Contains(answers, false) }

// whichFail reports for each input whether it has the failure. It runs only the inputs that are new to it.
// The answer for an input that could not be run is false; [oracle.isKnown] tells that from a pass.
func (o *oracle) whichFail(inputs []string) []bool {
	var unknown []string
	for _, input := range inputs {
		if !o.isKnown(input) && !slices.Contains(unknown, input) {
			unknown = append(unknown, input)
		}
	}
	for i, result := range o.runAll(unknown) {
		if result != nil {
			o.record(unknown[i], result)
		}
	}
	answers := make([]bool, len(inputs))
	for i, input := range inputs {
		answers[i] = o.answers[keyOf(input)]
	}
	return answers
}

// whichFailAmong is like whichFail, but asks only about the inputs that are selected.
// The answer for any other input is false.
func (o *oracle) whichFailAmong(inputs []string, selected []bool) []bool {
	var asked []string
	var indexes []int
	for i, input := range inputs {
		if selected[i] {
			asked = append(asked, input)
			indexes = append(indexes, i)
		}
	}
	answers := make([]bool, len(inputs))
	for i, fails := range o.whichFail(asked) {
		answers[indexes[i]] = fails
	}
	return answers
}

// isKnown reports whether the oracle has an answer for an input.
func (o *oracle) isKnown(input string) bool {
	_, known := o.answers[keyOf(input)]
	return known
}

// unknownInputs returns the inputs for which the oracle has no answer, sorted and without duplicates.
func (o *oracle) unknownInputs(inputs []string) []string {
	return slices.DeleteFunc(sortedUnique(inputs), o.isKnown)
}

// sortedUnique returns a sorted copy of inputs, without duplicates.
func sortedUnique(inputs []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(inputs)))
}

// confirm runs an input again, and reports whether the answer is wantFails. The new answer replaces the
// remembered one, which can be wrong because a busy machine makes a run seem to hang.
func (o *oracle) confirm(input string, wantFails bool) bool {
	result := o.runAll([]string{input})[0]
	if result == nil {
		return false
	}
	fails := o.hasFailure(result)
	o.answers[keyOf(input)] = fails
	return fails == wantFails
}

// hasFailure reports whether a run has the failure that is being explained.
func (o *oracle) hasFailure(result *runResult) bool {
	if o.config.Match != nil {
		return slices.ContainsFunc(result.matches, func(match *Failure) bool { return !o.ignoredMatches[match.ID] })
	}
	return o.failure != nil && o.failure.sameAs(result.ending)
}

// record remembers the answer for an input, and counts the branch outcomes of its run.
func (o *oracle) record(input string, result *runResult) {
	// An input is novel if it has a new outcome, or has an outcome a new number of times, which matters for a
	// count or a depth. All numbers from 32 up are alike, or else every longer input would be novel.
	const maxCountBits = 6
	novel := false
	fails := o.hasFailure(result)
	o.answers[keyOf(input)] = fails
	for _, seen := range result.coverage.observations {
		stats := o.outcomes[seen.branchOutcome]
		if stats == nil {
			stats = new(outcomeStats)
			o.outcomes[seen.branchOutcome] = stats
		}
		if fails {
			stats.failed++
		} else {
			stats.passed++
		}
		if bit := uint64(1) << min(seen.countBits, maxCountBits); stats.countBitsSeen&bit == 0 {
			stats.countBitsSeen |= bit
			novel = true
		}
	}
	if novel && len(input) <= maxWorkingSize {
		o.novelInputs = append(o.novelInputs, input)
	}
}

// runAll runs the program on each input, and remembers no answer. The result is nil for an input that was not
// run, because the oracle has stopped or because the input cannot pass through its channel.
func (o *oracle) runAll(inputs []string) []*runResult { return o.runBatch(inputs, false) }

// runAllDetailed is like runAll, but makes detailed runs; see [runRequest].
func (o *oracle) runAllDetailed(inputs []string) []*runResult { return o.runBatch(inputs, true) }

// runDetailed is like runAllDetailed, for one input.
func (o *oracle) runDetailed(input string) *runResult { return o.runAllDetailed([]string{input})[0] }

// runBatch implements runAll and runAllDetailed.
func (o *oracle) runBatch(inputs []string, detailed bool) []*runResult {
	results := make([]*runResult, len(inputs))
	var group errgroup.Group
	group.SetLimit(o.parallel)
	for i, input := range inputs {
		if o.stopped() {
			break
		}
		request := runRequest{
			input:          input,
			timeout:        o.timeout,
			maxEvaluations: o.maxEvaluations * uint64(1+len(input)/100), // a long input needs more evaluations
			detailed:       detailed,
		}
		group.Go(func() (err error) {
			results[i], err = o.program.run(o.ctx, request)
			if errors.Is(err, errUndeliverable) && input != o.config.Input.Text {
				return nil // a generated input is simply left out
			}
			return err
		})
	}
	err := group.Wait()
	if !o.stopped() {
		o.err = err
	}
	for i, result := range results {
		if result != nil {
			o.runCount++
			o.runTime += result.duration
			o.clearFalseHang(inputs[i], result)
		}
	}
	if o.config.Progress != nil {
		o.config.Progress(Progress{Stage: o.stage, Runs: o.runCount})
	}
	return results
}
