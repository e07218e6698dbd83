package explain

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// The kinds of failure, beside those of package crash.
const (
	starved    = "memory"
	failedTest = "test"
	matched    = "match"
)

var testLog = lazy.Regexp(`(?m)^ +([^\s:]+\.go):(\d+): (.*)$`)

// ending describes how a process has ended, or returns nil if it has gone well.
func (p *program) ending(t trial, limit string, code int, signaled bool, output string) *Failure {
	var c *crash.Crash
	switch {
	case limit == starved:
		return &Failure{Kind: starved, Message: fmt.Sprintf("it takes more than %d MB", p.Memory>>20)}
	case limit == crash.Hang && (t.timeout < p.Timeout || t.steps > 0):
		return &Failure{Kind: crash.Hang, Message: "it takes much longer than others"}
	case limit == crash.Hang:
		inScope := func(f match.Frame) bool { return p.binary.Table.InScope(f.File) }
		c = p.crashes.Stuck(fmt.Sprint("it has not ended in ", p.Timeout), output, func(g crash.Goroutine) bool { return slices.ContainsFunc(g.Frames, inScope) })
	case code == 0:
		return nil
	case code != 1: // with which a program may only have logged a panic that it has caught
		c = p.crashes.Find(output)
	}
	if c != nil && c.Line == 0 { // as in an empty loop
		c.File = ""
	}
	if c != nil {
		return &Failure{Kind: c.Kind, Message: c.Message, ID: c.ID, Function: c.Function, File: c.File, Line: c.Line, code: code}
	} else if logs := testLog().FindAllStringSubmatch(output, -1); p.Options.Test && logs != nil {
		last := logs[len(logs)-1]
		line, _ := strconv.Atoi(last[2])
		return &Failure{Kind: failedTest, Message: last[3], File: filepath.Join(p.binary.PackageDir, last[1]), Line: line, code: code}
	} else if signaled {
		return &Failure{Kind: crash.Exit, Message: fmt.Sprint("signal ", code-128), code: code, signaled: true}
	}
	return &Failure{Kind: crash.Exit, Message: fmt.Sprint("exit code ", code), code: code}
}

// same reports whether two endings are one failure. Only a detailed run knows where it hangs, so all hangs are.
func (f *Failure) same(other *Failure) bool {
	if f == nil || other == nil || f.Kind != other.Kind {
		return f == other
	}
	return f.Kind == crash.Hang || f.ID == other.ID && f.code == other.code && (f.ID != "" || f.File == other.File && f.Line == other.Line)
}

func (f *Failure) String() string {
	if f.Kind == crash.Exit {
		return f.Message
	}
	return f.Kind + ": " + f.Message
}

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
	if first == nil {
		return errors.Join(l.err, context.Cause(ctx))
	} else if l.Options.Test && strings.Contains(first.output, "testing: warning: no tests to run") {
		return errors.New("no test has run; the package has none that the entry or the arguments name")
	}
	if l.failure = first.ending; l.Match == nil && l.failure == nil || l.Match != nil && len(first.matches) == 0 {
		return l.excuse(first, report)
	}
	l.calibrate(first)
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

// excuse reports an input whose first run has not failed.
func (l *lab) excuse(first *run, report *Report) error {
	for start, n := time.Now(), 2; n <= maxRepeats && time.Since(start) < l.Budget/10; n++ {
		if r := l.inspect(l.Input.Text); r != nil && (l.Match == nil && r.ending != nil || len(r.matches) > 0) {
			report.Verdict, report.Message = Flaky, fmt.Sprintf("the input fails only sometimes: 1 of %d runs has failed", n)
			return nil
		}
	}
	report.Verdict, report.Message = Passes, "the input does not fail: the program ends with the exit code 0; if a text that it shows is the failure, name that with --match"
	if l.Match != nil {
		report.Message = fmt.Sprintf("the input does not fail: %q does not appear", l.Match.Text)
		if first.ending != nil {
			report.Message += fmt.Sprintf(", and the run ends with %v%s", first.ending, suite.Quoted(strings.TrimSpace(first.output[:min(len(first.output), 500)])))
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
