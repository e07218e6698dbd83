package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
)

// shows reports whether a run has the failure.
func (l *lab) shows(r *run) bool {
	if l.Match != nil {
		return slices.ContainsFunc(r.matches, func(m *Failure) bool { return !l.usual[m.ID] })
	}
	return l.failure != nil && l.failure.same(r.ending)
}

// bland are inputs that show what a program does with any.
var bland = []string{"", "a", "0\n", strings.Repeat("x y\n", 20)}

// establish finds out what the failure is, and whether it is sure to come. If not, it gives the report a verdict.
func (l *lab) establish(ctx context.Context, report *Report) error {
	l.ctx, l.stage = ctx, "checking"
	first := l.inspect(l.Input.Text)
	if first != nil && first.wasRefused() && !sandbox.OnlyWrites(first.refusals) {
		l.runAll(bland, false) // One that passes may show that the refusal is harmless.
		first = l.inspect(l.Input.Text)
	}
	if first == nil {
		return errors.Join(l.err, context.Cause(ctx))
	} else if first.wasRefused() {
		return &RefusedError{Refusals: first.refusals, Output: first.output}
	} else if l.Options.Test && strings.Contains(first.output, "testing: warning: no tests to run") {
		return errors.New("no test has run; the package has none that the entry or the arguments name")
	}
	if l.failure = first.ending; l.Match == nil && l.failure == nil || l.Match != nil && len(first.matches) == 0 {
		return l.reportNoFailure(first, report)
	}
	l.calibrate(first)
	l.learnExitMessage(first)
	report.Failure = l.failure
	total, failed := l.repeat(l.Input.Text)
	if failed < total && l.width > 1 {
		l.width = 1
		together := fmt.Sprintf("only %d of %d runs have failed side by side", failed, total)
		if total, failed = l.repeat(l.Input.Text); failed == total {
			report.Warnings = append(report.Warnings, fmt.Sprintf("%s, and all of %d alone, so they take turns", together, total))
		}
	}
	if failed < total {
		report.Verdict, report.Message = Flaky, fmt.Sprintf("the input fails only sometimes: %d of %d runs had this: %v", failed+1, total+1, l.failure)
	}
	return errors.Join(l.err, context.Cause(ctx))
}

// reportNoFailure reports an input whose first run has not failed.
func (l *lab) reportNoFailure(first *run, report *Report) error {
	for start, n := time.Now(), 2; n <= maxRepeats && time.Since(start) < l.Budget/10; n++ {
		if r := l.inspect(l.Input.Text); r != nil && !r.wasRefused() && (l.Match == nil && r.ending != nil || len(r.matches) > 0) {
			report.Verdict, report.Message = Flaky, fmt.Sprintf("the input fails only sometimes: 1 of %d runs has failed", n)
			return nil
		}
	}
	report.Verdict, report.Message = Passes, "the input does not fail: the program ends with the exit code 0; if a text that it shows is the failure, name that with --match"
	if l.Match != nil {
		report.Message = fmt.Sprintf("the input does not fail: %q does not appear", l.Match.Text)
		if first.ending != nil {
			report.Message += fmt.Sprintf(", and the run ends with %v%s", first.ending, child.QuoteOutput(strings.TrimSpace(first.output[:min(len(first.output), 500)])))
		}
	}
	return errors.Join(l.err, context.Cause(l.ctx))
}

const maxRepeats = 30

// repeat runs an input again and again, for a short while.
func (l *lab) repeat(input string) (total, failed int) {
	for start := time.Now(); total < maxRepeats && (total == 0 || time.Since(start) < l.Budget/15) && !l.ended(); {
		for _, r := range l.runAll(slices.Repeat([]string{input}, l.width), false) {
			if r != nil {
				if total++; l.shows(r) {
					failed++
				}
			}
		}
	}
	return total, failed
}

// calibrate compares the first run with those of bland inputs, to choose a limit of time, and the matches that count.
func (l *lab) calibrate(first *run) {
	quickest, counts, ended := first.took, make(map[string]int), 0
	var steps uint64
	if l.timeout = min(l.Timeout, time.Second); !hangs(first.ending) {
		l.timeout = min(l.Timeout, l.timeout+first.took)
	}
	for _, r := range l.runAll(bland, false) {
		if r != nil {
			if quickest, ended = min(quickest, r.took), ended+1; !hangs(r.ending) {
				steps = max(steps, r.steps)
			}
			for _, m := range r.matches {
				counts[m.ID]++
			}
		}
	}
	if l.timeout = min(l.Timeout, 200*time.Millisecond+10*first.took); l.Match == nil && hangs(first.ending) {
		l.timeout, l.steps = min(l.Timeout, 10*time.Millisecond+8*quickest), manySteps+20*steps
		l.stalls[first.stall()] = true
	}
	if l.Match == nil {
		return
	}
	// A text that is loaded for each input does not show that this one has led to it.
	usual := func(m *Failure) bool { return counts[m.ID] == ended && ended > 0 }
	telling := slices.DeleteFunc(slices.Clone(first.matches), usual)
	if len(telling) == 0 {
		telling = slices.DeleteFunc(slices.Clone(first.matches), func(m *Failure) bool { return m.early })
	}
	if len(telling) == 0 {
		telling = first.matches
	}
	for _, m := range first.matches {
		l.usual[m.ID] = !slices.Contains(telling, m)
	}
	l.failure = new(*telling[0])
	l.failure.ID, l.printed = "", l.Match.Match(first.output)
}
