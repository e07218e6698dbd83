package monkey

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// crash describes one. Its place is the first frame in scope, or else the first outside the runtime.
func (c *campaign) crash(kind Kind, message string, stack []match.Frame) *Crash {
	for i, f := range slices.Backward(stack) { // deferred calls lie above the cause
		if f.Function == "runtime.gopanic" || f.Function == "panic" {
			stack = stack[i+1:]
			break
		}
	}
	stack = slices.DeleteFunc(slices.Clone(stack), func(f match.Frame) bool {
		return strings.HasPrefix(f.Function, "runtime.") || strings.Contains(f.Function, "rtsearch_")
	})
	found := &Crash{Kind: kind, Message: strings.ToValidUTF8(message[:min(len(message), 1000)], "\uFFFD"), Stack: stack}
	if len(stack) > 0 {
		at := stack[max(0, slices.IndexFunc(stack, c.inScope))]
		found.Function, found.File, found.Line = at.Function, at.File, at.Line
	}
	found.ID = site.MutantID(kind, c.bucketOf(found))
	return found
}

// closure matches the end of the name of one. Its start depends on where its maker was inlined.
var closure = lazy.Regexp(`(\.(func|gowrap)?\d+)+$`)

// bucketOf names the place of a crash, in a way that does not depend on the machine.
func (c *campaign) bucketOf(crash *Crash) string {
	name := func(file, function string) string {
		for _, p := range c.binary.Table.Packages() {
			if len(p.Files) > 0 && filepath.Dir(p.Files[0].Path) == filepath.Dir(file) {
				file = strings.TrimSuffix(p.Path, "_test") + "/" + filepath.Base(file)
				if p.Path == "main" {
					file = c.command + "/" + path.Base(file)
				}
			}
		}
		return file + path.Ext("."+closure().ReplaceAllString(function, ""))
	}
	switch {
	case crash.Kind == Hang: // a loop is on another line each time
		return name(crash.File, crash.Function)
	case crash.Message == "stack overflow" && len(crash.Stack) > 0: // and a recursion in another function
		const cycle = 20
		var names []string
		for _, f := range crash.Stack[max(0, slices.IndexFunc(crash.Stack, c.inScope)):] {
			names = append(names, name(f.File, f.Function))
		}
		names = names[:min(len(names), cycle)]
		return slices.Min(names[len(names)/2:])
	}
	return fmt.Sprint(name(crash.File, ""), crash.Line)
}

func (c *campaign) inScope(f match.Frame) bool { return c.binary.Table.InScope(f.File) }

// frames reads the stack of an event.
func (c *campaign) frames(fields []string) (stack []match.Frame) {
	for ; len(fields) >= 3; fields = fields[3:] {
		line, _ := strconv.Atoi(fields[2])
		stack = append(stack, match.Frame{Function: withoutTypes(fields[0]), File: c.binary.Source(fields[1]), Line: line})
	}
	return stack
}

// withoutTypes names a generic function as a traceback does.
func withoutTypes(function string) string {
	if from, to := strings.Index(function, "["), strings.LastIndex(function, "]"); 0 <= from && from < to {
		return function[:from] + "[...]" + function[to+1:]
	}
	return function
}

// recovered returns the crash that a panic is, or nil if it only stands for a return.
// That is so when it is caught short of the handler, or by a library that has raised it for itself.
func (c *campaign) recovered(e event) *Crash {
	message, catcher, accident := e.field(0), withoutTypes(e.field(1)), e.field(2) != ""
	found := c.crash(Panic, message, c.frames(e.fields[min(3, len(e.fields)):]))
	at := slices.IndexFunc(found.Stack, func(f match.Frame) bool { return f.Function == catcher })
	if at < 0 || message == "net/http: abort Handler" {
		return nil
	}
	callsHandler := func(f match.Frame) bool {
		return strings.HasSuffix(f.Function, ".ServeHTTP") || strings.HasSuffix(f.Function, ".(*Context).Next")
	}
	caller := at + 1
	for caller < len(found.Stack) && closure().MatchString(catcher) && closure().MatchString(found.Stack[caller].Function) { // middleware may call the next as a function
		caller++
	}
	if slices.ContainsFunc(found.Stack[:min(caller+1, len(found.Stack))], callsHandler) || catcher == "testing.tRunner" || accident && c.inScope(found.Stack[at]) {
		return found
	}
	return nil
}

var (
	lastWords      = lazy.Regexp(`(?m)^(panic|fatal error): (.*?)(?: \[recovered.*\])?$`)
	goroutineStart = lazy.Regexp(`(?m)^goroutine (\d+) [^[]*\[(.*)\]:\n`)
	frameLines     = lazy.Regexp(`(?m)^(\S.*)\(.*\)\n\t(.+):(\d+)(?: \+0x| fp=|$)`)
)

// death describes how the process has ended.
func (in *instance) death() *Crash {
	if in.exit != nil {
		return in.exit
	}
	output := in.tail(4 << 20)
	if _, race, ok := strings.Cut(output, "WARNING: DATA RACE\n"); ok {
		access, _, _ := strings.Cut(race, "\n\n")
		return in.crash(Fatal, "data race", in.block(strings.NewReplacer("\n      ", "\n\t", "\n  ", "\n").Replace(access)))
	}
	if all := lastWords().FindAllStringSubmatchIndex(output, -1); all != nil {
		at := all[len(all)-1]
		if stacks := in.traceback(output[at[0]:]); len(stacks) > 0 {
			kind := map[string]Kind{"panic": Panic, "fatal error": Fatal}[output[at[2]:at[3]]]
			return in.crash(kind, output[at[4]:at[5]], stacks[0].frames)
		}
	}
	code, signaled := child.ExitCode(in.cmd.ProcessState)
	if signaled {
		return in.crash(Exit, fmt.Sprint("signal ", code-128), nil)
	}
	return in.crash(Exit, fmt.Sprint("exit code ", code), nil)
}

// A goroutine is one of a traceback.
type goroutine struct {
	id, state string
	frames    []match.Frame
}

// traceback reads what the runtime prints. The parsers that there are stop at the frames that it now leaves out.
func (c *campaign) traceback(text string) (all []goroutine) {
	for _, at := range goroutineStart().FindAllStringSubmatchIndex(text, -1) {
		g := goroutine{id: text[at[2]:at[3]], state: text[at[4]:at[5]]}
		block, _, _ := strings.Cut(text[at[1]:], "\n\n")
		block, _, _ = strings.Cut(block, "\ncreated by ")
		g.frames = c.block(block)
		all = append(all, g)
	}
	return all
}

func (c *campaign) block(text string) (frames []match.Frame) {
	for _, groups := range frameLines().FindAllStringSubmatch(text, -1) {
		frames = append(frames, c.frames(groups[1:])...)
	}
	return frames
}

// hang describes a goroutine of a traceback that does not end.
func (c *campaign) hang(message, traceback string, stuck func(goroutine) bool) *Crash {
	all := c.traceback(traceback)
	if i := slices.IndexFunc(all, stuck); i >= 0 {
		return c.crash(Hang, message, all[i].frames)
	}
	return c.crash(Hang, message, nil)
}

func compareCrashes(a, b *Crash) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.ID, b.ID))
}
