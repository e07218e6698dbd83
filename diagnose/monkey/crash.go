package monkey

import (
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/diagnose/internal/mapped"
	"github.com/rtsearch/rtsearch/instrument/match"
)

// This file turns a recovered panic, the end of a process, or a stuck goroutine into a [Crash].

// newCrash returns a Crash that has a place and a stack, but no cause yet.
func newCrash(c *crash.Crash) *Crash {
	return &Crash{
		ID:       c.ID,
		Kind:     CrashKind(c.Kind),
		Message:  c.Message,
		Function: c.Function,
		File:     c.File,
		Line:     c.Line,
		Stack:    c.Stack,
	}
}

// sharesBucket reports whether other, which may be nil, counts as the same crash as c.
func (c *Crash) sharesBucket(other *Crash) bool { return other != nil && other.ID == c.ID }

// describeCrash returns a crash whose stack is given by the fields of an event, three for each frame.
func (c *campaign) describeCrash(kind CrashKind, message string, stackFields []string) *Crash {
	stack := c.crashReader.ParseFrames(stackFields)
	return newCrash(c.crashReader.Describe(string(kind), message, stack))
}

// describeHang returns a hang at the first goroutine of a traceback that isStuck accepts.
func (c *campaign) describeHang(message, traceback string, isStuck func(crash.Goroutine) bool) *Crash {
	return newCrash(c.crashReader.DescribeHang(message, traceback, isStuck))
}

// describeExit returns the crash that has ended the process: a call of os.Exit,
// or else the panic or the fatal error in its output, or else just its exit status.
func (in *instance) describeExit() *Crash {
	if in.lastExit != nil {
		return in.lastExit
	}
	if found := in.campaign.crashReader.Find(in.outputTail(4 << 20)); found != nil {
		return newCrash(found)
	}
	return in.campaign.describeCrash(Exit, in.process.Wait().String(), nil)
}

// describeRecoveredPanic takes the event for a panic that is being recovered. It returns the crash,
// or nil if the panic is only a way to return early, as in a parser that recovers its own syntax errors.
//
// A panic is a crash if it ends a handler or a test, or if it is a runtime error that code in scope recovers.
func (in *instance) describeRecoveredPanic(e event) *Crash {
	message := e.field(0)
	recoverer := crash.ElideTypeArguments(e.field(1))
	isRuntimeError := e.field(2) != ""
	found := in.campaign.describeCrash(Panic, in.box.RestorePaths(message), e.fieldsFrom(3))
	at := slices.IndexFunc(found.Stack, func(f match.Frame) bool { return f.Function == recoverer })
	switch {
	case at < 0, message == "net/http: abort Handler": // the text of http.ErrAbortHandler
		return nil
	case endsHandler(found.Stack, at), recoverer == "testing.tRunner":
		return found
	case isRuntimeError && in.campaign.inScope(found.Stack[at]):
		return found
	}
	return nil
}

// endsHandler reports whether a panic that is recovered in stack[recoverer] ends a handler. That is so if the
// panic has passed a call of a handler, or if the recovering function is itself a handler or a middleware.
// The stack has its innermost frame first.
func endsHandler(stack []match.Frame, recoverer int) bool {
	caller := recoverer + 1
	// In a chain of http.HandlerFunc middleware, each closure calls the next with no ServeHTTP in between.
	if crash.IsClosure(stack[recoverer].Function) {
		for caller < len(stack) && crash.IsClosure(stack[caller].Function) {
			caller++
		}
	}
	callsHandler := func(f match.Frame) bool {
		return strings.HasSuffix(f.Function, ".ServeHTTP") || strings.HasSuffix(f.Function, ".(*Context).Next") // gin
	}
	return slices.ContainsFunc(stack[:min(caller+1, len(stack))], callsHandler)
}

// checkDiskSpace returns an error if the disk of the sandbox is full, since a program may crash for that
// reason alone.
func (in *instance) checkDiskSpace() error {
	if err := mapped.CheckDiskSpace(); err != nil {
		return err
	}
	return in.box.CopyError()
}
