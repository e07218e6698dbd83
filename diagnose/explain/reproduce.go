package explain

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
)

// baselineInputs have nothing to do with the failure, so their runs show what the program does with any input.
var baselineInputs = []string{"", "a", "0\n", strings.Repeat("x y\n", 20)}

// maxReruns is about how often the user's input is run to see whether it always fails, or never does.
const maxReruns = 30

// reproduce learns what the failure is from a run of the user's input, and sets the limits for later runs.
// If that input does not always fail, reproduce gives the report the verdict [Passes] or [Flaky].
func (o *oracle) reproduce(report *Report) error {
	first, err := o.firstRun()
	if err != nil {
		return err
	}
	o.failure = first.ending
	if !o.hasAnyFailure(first) {
		return o.reportNoFailure(first, report)
	}
	baselines := o.runBaselines(first)
	o.chooseLimits(first, baselines)
	if o.config.Match != nil {
		o.chooseMatches(first, baselines)
	} else {
		o.learnExitMessage(first)
	}
	report.Failure = o.failure
	o.checkAlwaysFails(report)
	return o.stopCause()
}

// firstRun makes a detailed run of the user's input. It returns an error if that run says nothing about the input.
func (o *oracle) firstRun() (*runResult, error) {
	first := o.runDetailed(o.config.Input.Text)
	if first != nil && first.wasRefused() && !sandbox.OnlyWrites(first.refusals) {
		o.runAll(baselineInputs) // a baseline input that survives the same refusal shows it to be harmless
		first = o.runDetailed(o.config.Input.Text)
	}
	switch {
	case first == nil:
		return nil, o.stopCause()
	case first.wasRefused():
		return nil, &RefusedError{Refusals: first.refusals, Output: first.output}
	case o.config.Options.Test && strings.Contains(first.output, "testing: warning: no tests to run"):
		return nil, errors.New("no test has run; the package has none that the entry or the arguments name")
	}
	return first, nil
}

// hasAnyFailure reports whether a run has something that could be the failure to explain.
func (o *oracle) hasAnyFailure(result *runResult) bool {
	if o.config.Match != nil {
		return len(result.matches) > 0
	}
	return result.ending != nil && !result.wasRefused()
}

// reportNoFailure gives the verdict for an input whose first run has not failed.
// It runs the input some more times, to tell [Flaky] from [Passes].
func (o *oracle) reportNoFailure(first *runResult, report *Report) error {
	start := time.Now()
	for runs := 2; runs <= maxReruns && time.Since(start) < o.config.Budget/10; runs++ {
		result := o.runDetailed(o.config.Input.Text)
		if result != nil && o.hasAnyFailure(result) {
			report.Verdict = Flaky
			report.Message = fmt.Sprintf("the input fails only sometimes: 1 of %d runs has failed", runs)
			return nil
		}
	}
	report.Verdict = Passes
	if o.config.Match == nil {
		report.Message = "the input does not fail: the program ends with the exit code 0; " +
			"if a text that it shows is the failure, name that with --match"
	} else {
		report.Message = fmt.Sprintf("the input does not fail: %q does not appear", o.config.Match.Text)
		if first.ending != nil {
			report.Message += fmt.Sprintf(", and the run ends with %v%s", first.ending, quoteOutputStart(first.output))
		}
	}
	return o.stopCause()
}

// runBaselines runs the baseline inputs with a short timeout, and returns the results of the runs that were made.
func (o *oracle) runBaselines(first *runResult) []*runResult {
	timeout := time.Second
	if !first.ending.isHang() {
		timeout += first.duration
	}
	o.timeout = min(o.config.Timeout, timeout)
	return slices.DeleteFunc(o.runAll(baselineInputs), func(result *runResult) bool { return result == nil })
}

// chooseLimits sets the limits of later runs, so that inputs which hang do not use up the budget.
func (o *oracle) chooseLimits(first *runResult, baselines []*runResult) {
	if o.config.Match == nil && first.ending.isHang() {
		o.setShortLimits(first, baselines)
		return
	}
	o.timeout = min(o.config.Timeout, o.timeoutSlack+10*first.duration)
}

// chooseMatches decides which matches of the first run count as the failure. A site that has the text for every
// input, such as a global errors.New, does not show that the input has led to the text.
func (o *oracle) chooseMatches(first *runResult, baselines []*runResult) {
	baselineCounts := make(map[string]int)
	for _, result := range baselines {
		for _, match := range result.matches {
			baselineCounts[match.ID]++
		}
	}
	counted := slices.DeleteFunc(slices.Clone(first.matches), func(match *Failure) bool {
		return len(baselines) > 0 && baselineCounts[match.ID] == len(baselines)
	})
	if len(counted) == 0 { // the baseline inputs fail too
		counted = slices.DeleteFunc(slices.Clone(first.matches), func(match *Failure) bool { return match.duringInit })
	}
	if len(counted) == 0 {
		counted = first.matches
	}
	for _, match := range first.matches {
		o.ignoredMatches[match.ID] = !slices.Contains(counted, match)
	}
	o.failure = new(*counted[0])
	o.failure.ID = "" // in a report, only a crash has an id
	// A written test looks for the bytes of the text. It has no means to match the text as it is shown.
	o.matchIsPrinted, _ = regexp.MatchString(outputRegexp(o.config.Match), first.output)
}

// checkAlwaysFails runs the user's input again and again, and gives the verdict [Flaky] if some run passes.
// Parallel runs can disturb each other, as through a port. If that is the cause, all later runs take turns.
func (o *oracle) checkAlwaysFails(report *Report) {
	total, failed := o.rerun()
	if failed < total && o.parallel > 1 {
		inParallel := fmt.Sprintf("only %d of %d runs have failed side by side", failed, total)
		o.parallel = 1
		total, failed = o.rerun()
		if failed == total {
			report.warn(fmt.Sprintf("%s, and all of %d alone, so they take turns", inParallel, total))
		}
	}
	if failed < total {
		report.Verdict = Flaky
		// The counts include the first run.
		report.Message = fmt.Sprintf("the input fails only sometimes: %d of %d runs had this: %v", failed+1, total+1, o.failure)
	}
}

// rerun runs the user's input about maxReruns times, or less often if that takes more than a small share of the
// budget. It returns how many runs it has made, and how many of them had the failure.
func (o *oracle) rerun() (total, failed int) {
	start := time.Now()
	for total < maxReruns && (total == 0 || time.Since(start) < o.config.Budget/15) && !o.stopped() {
		for _, result := range o.runAll(slices.Repeat([]string{o.config.Input.Text}, o.parallel)) {
			if result == nil {
				continue
			}
			total++
			if o.hasFailure(result) {
				failed++
			}
		}
	}
	return total, failed
}
