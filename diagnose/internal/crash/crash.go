// Package crash reads tracebacks, and puts crashes in buckets.
package crash

import (
	"debug/buildinfo"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// The kinds of crash.
const (
	Panic = "panic"
	Fatal = "fatal" // an error of the runtime
	Exit  = "exit"
	Hang  = "hang"
)

// A Crash has its place at the first frame in scope, or else the first outside the runtime.
type Crash struct {
	ID            string // of its bucket
	Kind, Message string
	match.Frame
	Stack []match.Frame
}

// A Reader reads the crashes of one binary.
type Reader struct {
	binary  *instrument.Binary
	command string // the import path of its package main
}

// NewReader returns that of a binary.
func NewReader(binary *instrument.Binary) (*Reader, error) {
	info, err := buildinfo.ReadFile(binary.Path)
	if err != nil {
		return nil, err
	}
	return &Reader{binary, strings.TrimSuffix(info.Path, ".test")}, nil
}

// New describes a crash.
func (r *Reader) New(kind, message string, stack []match.Frame) *Crash {
	stack = slices.Clone(stack)
	for i, f := range slices.Backward(stack) { // deferred calls lie above the cause
		if f.Function == "runtime.gopanic" || f.Function == "panic" {
			stack = stack[i+1:]
			break
		}
	}
	match.Locate(r.binary.Table, stack)
	stack = slices.DeleteFunc(stack, func(f match.Frame) bool {
		return strings.HasPrefix(f.Function, "runtime.") || strings.Contains(f.Function, "rtsearch_")
	})
	c := &Crash{Kind: kind, Message: strings.ToValidUTF8(message[:min(len(message), 1000)], "\uFFFD"), Stack: stack}
	if len(stack) > 0 {
		c.Frame = stack[max(0, slices.IndexFunc(stack, r.inScope))]
	}
	c.ID = site.MutantID(kind, r.bucketOf(c))
	return c
}

// closure matches the end of the name of one. Its start depends on where its maker was inlined.
var closure = lazy.Regexp(`(\.(func|gowrap)?\d+)+$`)

// IsClosure reports whether a name is that of a function literal.
func IsClosure(function string) bool { return closure().MatchString(function) }

// bucketOf names the place of a crash, in a way that does not depend on the machine.
func (r *Reader) bucketOf(c *Crash) string {
	name := func(file, function string) string {
		for _, p := range r.binary.Table.Packages() {
			if len(p.Files) > 0 && filepath.Dir(p.Files[0].Path) == filepath.Dir(file) {
				file = strings.TrimSuffix(p.Path, "_test") + "/" + filepath.Base(file)
				if p.Path == "main" {
					file = r.command + "/" + path.Base(file)
				}
			}
		}
		return file + path.Ext("."+closure().ReplaceAllString(function, ""))
	}
	switch {
	case c.Kind == Hang: // a loop is on another line each time
		return name(c.File, c.Function)
	case c.Message == "stack overflow" && len(c.Stack) > 0: // and a recursion in another function
		const cycle = 20
		var names []string
		for _, f := range c.Stack[max(0, slices.IndexFunc(c.Stack, r.inScope)):] {
			names = append(names, name(f.File, f.Function))
		}
		names = names[:min(len(names), cycle)]
		return slices.Min(names[len(names)/2:])
	}
	return fmt.Sprint(name(c.File, ""), c.Line)
}

func (r *Reader) inScope(f match.Frame) bool { return r.binary.Table.InScope(f.File) }

// Frames reads a stack that has a function, a file and a line for each frame.
func (r *Reader) Frames(fields []string) (stack []match.Frame) {
	for ; len(fields) >= 3; fields = fields[3:] {
		line, _ := strconv.Atoi(fields[2])
		stack = append(stack, match.Frame{Function: WithoutTypes(fields[0]), File: r.binary.Source(fields[1]), Line: line})
	}
	return stack
}

// WithoutTypes names a generic function as a traceback does.
func WithoutTypes(function string) string {
	if from, to := strings.Index(function, "["), strings.LastIndex(function, "]"); 0 <= from && from < to {
		return function[:from] + "[...]" + function[to+1:]
	}
	return function
}

var (
	lastWords      = lazy.Regexp(`(?m)^(panic|fatal error): (.*?)(?: \[recovered.*\])?$`)
	goroutineStart = lazy.Regexp(`(?m)^goroutine (\d+) [^[]*\[(.*)\]:\n`)
	frameLines     = lazy.Regexp(`(?m)^(\S.*)\(.*\)\n\t(.+):(\d+)(?: \+0x| fp=|$)`)
)

// Find returns the crash that the output of a dead process tells of, or nil.
func (r *Reader) Find(output string) *Crash {
	if _, race, ok := strings.Cut(output, "WARNING: DATA RACE\n"); ok {
		access, _, _ := strings.Cut(race, "\n\n")
		return r.New(Fatal, "data race", r.block(strings.NewReplacer("\n      ", "\n\t", "\n  ", "\n").Replace(access)))
	}
	if all := lastWords().FindAllStringSubmatchIndex(output, -1); all != nil {
		at := all[len(all)-1]
		if stacks := r.Traceback(output[at[0]:]); len(stacks) > 0 {
			kind := map[string]string{"panic": Panic, "fatal error": Fatal}[output[at[2]:at[3]]]
			return r.New(kind, output[at[4]:at[5]], stacks[0].Frames)
		}
	}
	return nil
}

// A Goroutine is one of a traceback.
type Goroutine struct {
	ID, State string
	Frames    []match.Frame
}

// Traceback reads what the runtime prints. The parsers that there are stop at the frames that it now leaves out.
func (r *Reader) Traceback(text string) (all []Goroutine) {
	for _, at := range goroutineStart().FindAllStringSubmatchIndex(text, -1) {
		block, _, _ := strings.Cut(text[at[1]:], "\n\n")
		block, _, _ = strings.Cut(block, "\ncreated by ")
		all = append(all, Goroutine{text[at[2]:at[3]], text[at[4]:at[5]], r.block(block)})
	}
	return all
}

func (r *Reader) block(text string) (frames []match.Frame) {
	for _, groups := range frameLines().FindAllStringSubmatch(text, -1) {
		frames = append(frames, r.Frames(groups[1:])...)
	}
	return frames
}

// Stuck describes a goroutine of a traceback that does not end.
func (r *Reader) Stuck(message, traceback string, stuck func(Goroutine) bool) *Crash {
	all := r.Traceback(traceback)
	if i := slices.IndexFunc(all, stuck); i >= 0 {
		return r.New(Hang, message, all[i].Frames)
	}
	return r.New(Hang, message, nil)
}
