package crash

// This file parses the tracebacks that the runtime prints. It uses no library for that,
// because the existing parsers stop at the line with which the runtime elides frames from a deep stack.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

var (
	crashHeader     = lazy.Regexp(`(?m)^(panic|fatal error): (.*?)(?: \[recovered.*\])?$`) // kind, message
	goroutineHeader = lazy.Regexp(`(?m)^goroutine (\d+) [^[]*\[(.*)\]:\n`)                 // id, state
	frameLines      = lazy.Regexp(`(?m)^(\S.*)\(.*\)\n\t(.+):(\d+)(?: \+0x| fp=|$)`)       // function, file, line
)

// A Goroutine is one goroutine of a traceback.
type Goroutine struct {
	ID     string
	State  string // such as "running" or "chan receive"
	Frames []match.Frame
}

// Find returns the crash that the output of an ended program reports, or nil.
// That is its first data race, or else its last panic or fatal error.
func (r *Reader) Find(output string) *Crash {
	if _, race, ok := strings.Cut(output, "WARNING: DATA RACE\n"); ok {
		access, _, _ := strings.Cut(race, "\n\n")
		// The race detector and the runtime indent a stack differently.
		stack := strings.NewReplacer("\n      ", "\n\t", "\n  ", "\n").Replace(access)
		return r.Describe(Fatal, "data race", r.parseStack(stack))
	}
	headers := crashHeader().FindAllStringSubmatchIndex(output, -1)
	if headers == nil {
		return nil
	}
	last := headers[len(headers)-1]
	goroutines := r.ParseTraceback(output[last[0]:])
	if len(goroutines) == 0 {
		return nil
	}
	kind := Fatal
	if output[last[2]:last[3]] == "panic" {
		kind = Panic
	}
	return r.Describe(kind, output[last[4]:last[5]], goroutines[0].Frames)
}

// DescribeHang returns a hang at the first goroutine of a traceback that isStuck accepts.
// If isStuck accepts no goroutine, the hang has no stack.
func (r *Reader) DescribeHang(message, traceback string, isStuck func(Goroutine) bool) *Crash {
	goroutines := r.ParseTraceback(traceback)
	if i := slices.IndexFunc(goroutines, isStuck); i >= 0 {
		return r.Describe(Hang, message, goroutines[i].Frames)
	}
	return r.Describe(Hang, message, nil)
}

// ParseTraceback returns the goroutines whose stacks the runtime has printed in a text.
func (r *Reader) ParseTraceback(text string) []Goroutine {
	var goroutines []Goroutine
	for _, header := range goroutineHeader().FindAllStringSubmatchIndex(text, -1) {
		stack, _, _ := strings.Cut(text[header[1]:], "\n\n")
		stack, _, _ = strings.Cut(stack, "\ncreated by ")
		goroutines = append(goroutines, Goroutine{
			ID:     text[header[2]:header[3]],
			State:  text[header[4]:header[5]],
			Frames: r.parseStack(stack),
		})
	}
	return goroutines
}

// parseStack parses the stack of one goroutine, in which each frame takes two lines.
func (r *Reader) parseStack(text string) []match.Frame {
	var stack []match.Frame
	for _, groups := range frameLines().FindAllStringSubmatch(text, -1) {
		stack = append(stack, r.ParseFrames(groups[1:])...)
	}
	return stack
}

// ParseFrames makes a stack from a list with three fields for each frame: the function, the file and the line.
func (r *Reader) ParseFrames(fields []string) []match.Frame {
	var stack []match.Frame
	for ; len(fields) >= 3; fields = fields[3:] {
		line, _ := strconv.Atoi(fields[2])
		stack = append(stack, match.Frame{
			Function: ElideTypeArguments(fields[0]),
			File:     r.binary.Source(fields[1]),
			Line:     line,
		})
	}
	return stack
}

// ElideTypeArguments names a generic function as a traceback does: "Map[int,string]" becomes "Map[...]".
func ElideTypeArguments(function string) string {
	start := strings.Index(function, "[")
	end := strings.LastIndex(function, "]")
	if start < 0 || end < start {
		return function
	}
	return function[:start] + "[...]" + function[end+1:]
}
