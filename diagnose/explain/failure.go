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

// The kinds of failure, beside those of package crash.
const (
	starved    = "memory"
	failedTest = "test"
	matched    = "match"
)

var testLog = lazy.Regexp(`(?m)^ +([^\s:]+\.go):(\d+): (.*)$`)

// ending describes how a process has ended, or returns nil if it has gone well.
func (p *program) ending(t trial, end processEnd, output string) *Failure {
	var c *crash.Crash
	code := end.Code
	hung := errors.Is(end.limit, child.ErrDeadline)
	switch {
	case errors.Is(end.limit, child.ErrMemory):
		return &Failure{Kind: starved, Message: fmt.Sprintf("it takes more than %d MB", p.Memory>>20)}
	case hung && (t.timeout < p.Timeout || t.steps > 0):
		return &Failure{Kind: crash.Hang, Message: "it takes much longer than others"}
	case hung:
		inScope := func(f match.Frame) bool { return p.binary.Table.InScope(f.File) }
		c = p.crashes.DescribeHang(fmt.Sprint("it has not ended in ", p.Timeout), output, func(g crash.Goroutine) bool { return slices.ContainsFunc(g.Frames, inScope) })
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
	}
	if end.Signaled {
		return &Failure{Kind: crash.Exit, Message: end.String(), code: code, signaled: true}
	}
	return &Failure{Kind: crash.Exit, Message: end.String(), code: code, lastLine: strings.Clone(lastLine(output))}
}

// same reports whether two endings are one failure. Only a detailed run knows where it hangs, so all hangs are.
func (f *Failure) same(other *Failure) bool {
	if f == nil || other == nil || f.Kind != other.Kind {
		return f == other
	}
	if !f.saysTheSame(other) {
		return false
	}
	return f.Kind == crash.Hang || f.ID == other.ID && f.code == other.code && (f.ID != "" || f.File == other.File && f.Line == other.Line)
}

func (f *Failure) String() string {
	if f.Kind == crash.Exit {
		return f.Message
	}
	return f.Kind + ": " + f.Message
}
