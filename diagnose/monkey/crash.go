package monkey

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/diagnose/internal/mapped"
	"github.com/rtsearch/rtsearch/instrument/match"
)

func newCrash(c *crash.Crash) *Crash {
	return &Crash{ID: c.ID, Kind: Kind(c.Kind), Message: c.Message, Function: c.Function, File: c.File, Line: c.Line, Stack: c.Stack}
}

func (c *campaign) crash(kind Kind, message string, stack []match.Frame) *Crash {
	return newCrash(c.reader.Describe(string(kind), message, stack))
}

func (c *campaign) inScope(f match.Frame) bool { return c.binary.Table.InScope(f.File) }

// recovered returns the crash that a panic is, or nil if it only stands for a return.
// That is so when it is caught short of the handler, or by a library that has raised it for itself.
func (in *instance) recovered(e event) *Crash {
	message, catcher, accident := e.field(0), crash.ElideTypeArguments(e.field(1)), e.field(2) != ""
	found := in.crash(Panic, in.box.RestorePaths(message), in.reader.ParseFrames(e.fields[min(3, len(e.fields)):]))
	at := slices.IndexFunc(found.Stack, func(f match.Frame) bool { return f.Function == catcher })
	if at < 0 || message == "net/http: abort Handler" {
		return nil
	}
	callsHandler := func(f match.Frame) bool {
		return strings.HasSuffix(f.Function, ".ServeHTTP") || strings.HasSuffix(f.Function, ".(*Context).Next")
	}
	caller := at + 1
	for caller < len(found.Stack) && crash.IsClosure(catcher) && crash.IsClosure(found.Stack[caller].Function) { // middleware may call the next as a function
		caller++
	}
	if slices.ContainsFunc(found.Stack[:min(caller+1, len(found.Stack))], callsHandler) || catcher == "testing.tRunner" || accident && in.inScope(found.Stack[at]) {
		return found
	}
	return nil
}

// death describes how the process has ended.
func (in *instance) death() *Crash {
	if in.exit != nil {
		return in.exit
	} else if found := in.reader.Find(in.tail(4 << 20)); found != nil {
		return newCrash(found)
	}
	return in.crash(Exit, in.process.Wait().String(), nil)
}

// checkRoom returns an error if the disk of the sandbox is full, since a program may crash for that reason alone.
func (in *instance) checkRoom() error {
	return cmp.Or(mapped.CheckDiskSpace(), in.box.CopyError())
}

type goroutine = crash.Goroutine

// hang describes a goroutine of a traceback that does not end.
func (c *campaign) hang(message, traceback string, stuck func(goroutine) bool) *Crash {
	return newCrash(c.reader.DescribeHang(message, traceback, stuck))
}

func compareCrashes(a, b *Crash) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.ID, b.ID))
}
