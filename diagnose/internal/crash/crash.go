// Package crash describes how a program has crashed or hung.
//
// traceback.go parses what the Go runtime prints. crash.go turns a stack into a [Crash], and gives it
// the id of its bucket: crashes that are likely to have one cause share a bucket, also across runs and machines.
package crash

import (
	"debug/buildinfo"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/shorthash"
)

// These are the kinds of crash.
const (
	Panic = "panic"
	Fatal = "fatal" // a fatal error of the runtime, or a data race
	Exit  = "exit"
	Hang  = "hang"
)

// A Crash is a panic, a fatal error, an unexpected exit or a hang.
type Crash struct {
	ID      string // the id of the crash's bucket
	Kind    string // Panic, Fatal, Exit or Hang
	Message string
	// Frame is the place of the crash: the innermost frame in scope, or else the innermost of Stack.
	match.Frame
	Stack []match.Frame // innermost first, without the frames of the runtime and of hooks
}

// maxMessage is the most bytes of a message that a Crash keeps.
const maxMessage = 1000

// A Reader describes the crashes of one binary.
type Reader struct {
	binary   *instrument.Binary
	mainPath string // the import path of the binary's package main, or of the package that it tests
}

// NewReader returns a Reader that parses the crash output of the given binary.
func NewReader(binary *instrument.Binary) (*Reader, error) {
	info, err := buildinfo.ReadFile(binary.Path)
	if err != nil {
		return nil, err
	}
	return &Reader{binary, strings.TrimSuffix(info.Path, ".test")}, nil
}

// Describe returns the Crash for a stack, which has the innermost frame first.
func (r *Reader) Describe(kind, message string, stack []match.Frame) *Crash {
	stack = slices.Clone(stack)
	// Frames above the first panic are deferred calls, and not its cause.
	for i, f := range slices.Backward(stack) {
		if f.Function == "runtime.gopanic" || f.Function == "panic" {
			stack = stack[i+1:]
			break
		}
	}
	match.Locate(r.binary.Table, stack)
	stack = slices.DeleteFunc(stack, func(f match.Frame) bool {
		return strings.HasPrefix(f.Function, "runtime.") || strings.Contains(f.Function, "rtsearch_")
	})
	message = strings.ToValidUTF8(message[:min(len(message), maxMessage)], "\uFFFD")
	c := &Crash{Kind: kind, Message: message, Stack: stack}
	if len(stack) > 0 {
		c.Frame = r.fromScope(stack)[0]
	}
	c.ID = shorthash.Of(kind, r.bucketOf(c))
	return c
}

// fromScope returns a stack from its innermost frame in scope outwards, or all of it if no frame is in scope.
func (r *Reader) fromScope(stack []match.Frame) []match.Frame {
	inScope := func(f match.Frame) bool { return r.binary.Table.InScope(f.File) }
	return stack[max(0, slices.IndexFunc(stack, inScope)):]
}

// closureSuffix matches the end of the name of a function literal, such as ".func1.2".
// The start of such a name depends on where the enclosing function was inlined.
var closureSuffix = lazy.Regexp(`(\.(func|gowrap)?\d+)+$`)

// IsClosure reports whether a function's name belongs to a function literal.
func IsClosure(function string) bool { return closureSuffix().MatchString(function) }

// bucketOf names the place of a crash, in a way that does not depend on the machine.
func (r *Reader) bucketOf(c *Crash) string {
	switch {
	case c.Kind == Hang:
		// A loop is caught on another line each time, so only its function counts.
		return r.portableName(c.File, c.Function)
	case c.Message == "stack overflow" && len(c.Stack) > 0:
		// A recursion overflows in another function each time, perhaps in a helper that is outside its cycle.
		// So the bucket is the least name among frames that lie deep enough to be inside the cycle.
		const depth = 20
		frames := r.fromScope(c.Stack)
		frames = frames[:min(len(frames), depth)]
		var names []string
		for _, f := range frames[len(frames)/2:] {
			names = append(names, r.portableName(f.File, f.Function))
		}
		return slices.Min(names)
	}
	return fmt.Sprint(r.portableName(c.File, ""), c.Line)
}

// portableName joins the names of a file and a function, as in "example.com/shop/cart.go.Add".
// A file in scope is named by its package's import path, and a function literal by its enclosing function.
func (r *Reader) portableName(file, function string) string {
	for _, p := range r.binary.Table.Packages() {
		if len(p.Files) > 0 && filepath.Dir(p.Files[0].Path) == filepath.Dir(file) {
			importPath := strings.TrimSuffix(p.Path, "_test")
			if p.Path == "main" {
				importPath = r.mainPath
			}
			file = importPath + "/" + filepath.Base(file)
		}
	}
	return file + path.Ext("."+closureSuffix().ReplaceAllString(function, ""))
}
