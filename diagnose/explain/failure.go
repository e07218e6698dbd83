package explain

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A Failure describes what has gone wrong in a run: a crash, an exit code other than 0, a limit that was
// reached, or the appearance of a text.
type Failure struct {
	Kind    string `json:"kind"` // "panic", "fatal", "exit", "hang", "memory", "test" or "match"
	Message string `json:"message"`
	ID      string `json:"id,omitempty"` // the id of a crash's bucket, as "rtsearch monkey" shows it

	// The place of the failure, as far as it is known.
	Function string `json:"function,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`

	exitCode   int
	signaled   bool // a signal has ended the process
	duringInit bool // the text has appeared while packages were being initialised

	// These two are for the kind "exit". See exitmessage.go.
	lastLine         string   // the last line of the output
	identifyingWords []string // the words of that line that identify the failure; set only in the failure to explain
}

// The kinds of failure, besides the kinds that package crash defines.
const (
	kindMemory = "memory" // the run has used more than [Config.Memory]
	kindTest   = "test"   // a test has failed
	kindMatch  = "match"  // the text of [Config.Match] has appeared
	// kindRefused marks a run that may have failed only because the sandbox has refused something.
	// It is never the kind of the failure to explain.
	kindRefused = "refused"
)

// String describes the failure in one phrase, such as "panic: oops" or "exit code 3".
func (f *Failure) String() string {
	if f.Kind == crash.Exit {
		return f.Message
	}
	return f.Kind + ": " + f.Message
}

// isHang reports whether f, which may be nil, is a hang.
func (f *Failure) isHang() bool { return f != nil && f.Kind == crash.Hang }

// sameAs reports whether other counts as the same failure as f. Either may be nil.
func (f *Failure) sameAs(other *Failure) bool {
	switch {
	case f == nil || other == nil:
		return f == other
	case f.Kind != other.Kind || !containsAll(other.lastLine, f.identifyingWords):
		return false
	case f.Kind == crash.Hang:
		return true // only a detailed run knows where it hangs, so hangs cannot be told apart
	case f.ID != other.ID || f.exitCode != other.exitCode:
		return false
	}
	return f.ID != "" || f.File == other.File && f.Line == other.Line
}

// classifyEnding describes how a process has ended. It returns nil for the exit code 0.
func (p *program) classifyEnding(request runRequest, end processEnd, output string) *Failure {
	var crashed *crash.Crash
	timedOut := errors.Is(end.limit, child.ErrDeadline)
	switch {
	case errors.Is(end.limit, child.ErrMemory):
		return &Failure{Kind: kindMemory, Message: fmt.Sprintf("it takes more than %d MB", p.config.Memory>>20)}
	case timedOut && (request.timeout < p.config.Timeout || request.maxEvaluations > 0):
		return &Failure{Kind: crash.Hang, Message: "it takes much longer than others"}
	case timedOut:
		crashed = p.crashes.DescribeHang(fmt.Sprint("it has not ended in ", p.config.Timeout), output, p.hasFrameInScope)
	case end.Code == 0:
		return nil
	case end.Code != 1: // a program that exits with 1 may only have logged a panic that it has recovered from
		crashed = p.crashes.Find(output)
	}
	if crashed != nil {
		return crashFailure(crashed, end.Code)
	}
	if p.config.Options.Test {
		if failure := p.testFailure(output, end.Code); failure != nil {
			return failure
		}
	}
	failure := &Failure{Kind: crash.Exit, Message: end.String(), exitCode: end.Code, signaled: end.Signaled}
	if !end.Signaled {
		failure.lastLine = strings.Clone(lastLine(output)) // a copy does not keep the whole output alive
	}
	return failure
}

// hasFrameInScope reports whether a goroutine's stack includes code of a package in scope.
func (p *program) hasFrameInScope(g crash.Goroutine) bool {
	return slices.ContainsFunc(g.Frames, func(f match.Frame) bool { return p.binary.Table.InScope(f.File) })
}

// crashFailure converts a crash or a hang to a Failure.
func crashFailure(c *crash.Crash, exitCode int) *Failure {
	failure := &Failure{Kind: c.Kind, Message: c.Message, ID: c.ID, Function: c.Function, exitCode: exitCode}
	if c.Line != 0 { // the stack of a goroutine in an empty loop can lack the line
		failure.File = c.File
		failure.Line = c.Line
	}
	return failure
}

// testMessage matches a line that package testing prints for t.Error and the like: "    file.go:12: message".
var testMessage = lazy.Regexp(`(?m)^ +([^\s:]+\.go):(\d+): (.*)$`)

// testFailure describes a failed test by the last message in its output. It returns nil if there is no message.
func (p *program) testFailure(output string, exitCode int) *Failure {
	messages := testMessage().FindAllStringSubmatch(output, -1)
	if messages == nil {
		return nil
	}
	last := messages[len(messages)-1]
	line, _ := strconv.Atoi(last[2])
	file := filepath.Join(p.binary.PackageDir, last[1])
	return &Failure{Kind: kindTest, Message: last[3], File: file, Line: line, exitCode: exitCode}
}
