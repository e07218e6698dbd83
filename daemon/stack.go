package daemon

import (
	"go/constant"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/agent"
)

// maxAgentFrames bounds how deep a probe calls.
const maxAgentFrames = 16

// onThread describes what a thread is running.
func (s *Session) onThread(target *proc.Target, thread proc.Thread, reason Reason) *Stop {
	if g, _ := proc.GetG(thread); g != nil && g.ID != 0 {
		return s.onGoroutine(target, g, reason)
	}
	return &Stop{Reason: reason}
}

func (s *Session) onGoroutine(target *proc.Target, g *proc.G, reason Reason) *Stop {
	stop := &Stop{Reason: reason, Goroutine: g.ID}
	// A stack that cannot be followed is shown as far as it goes.
	frames, _ := proc.GoroutineStacktrace(target, g, MaxFrames+maxAgentFrames, 0)
	for i, frame := range frames {
		if inAgent(frame) {
			stop.hidden = i + 1
		}
	}
	for _, frame := range frames[stop.hidden:] {
		name := "?"
		if frame.Call.Fn != nil {
			name = frame.Call.Fn.Name
		}
		if frame.Err != nil || name == "runtime.goexit" || len(stop.Stack) == MaxFrames {
			break
		}
		stop.Stack = append(stop.Stack, Frame{Function: name, File: s.config.Binary.Source(frame.Call.File), Line: frame.Call.Line})
	}
	if reason != Stepped {
		stop.Focus = max(0, slices.IndexFunc(stop.Stack, s.inScope))
	}
	return stop
}

func inAgent(frame proc.Stackframe) bool {
	return frame.Call.Fn != nil && strings.HasPrefix(frame.Call.Fn.Name, agent.ImportPath+".")
}

func (s *Session) inScope(frame Frame) bool { return s.folders[filepath.Dir(frame.File)] }

// maxGoroutines bounds the search for one that runs the user's code.
const maxGoroutines = 1000

// anywhere describes a program that stopped at no particular place. It prefers
// a goroutine that is running, and then the oldest, of those in the user's code.
func (s *Session) anywhere(target *proc.Target, reason Reason) *Stop {
	best := s.onThread(target, target.CurrentThread(), reason)
	if slices.ContainsFunc(best.Stack, s.inScope) {
		return best
	}
	goroutines, _, _ := proc.GoroutinesInfo(target, 0, maxGoroutines)
	for _, running := range []bool{true, false} {
		for _, g := range goroutines {
			if (g.Thread != nil) != running {
				continue
			}
			if stop := s.onGoroutine(target, g, reason); slices.ContainsFunc(stop.Stack, s.inScope) {
				return stop
			} else if g.ID == 1 {
				best = stop
			}
		}
	}
	return best
}

// crash describes a thread that is about to end the program, or returns nil.
func (s *Session) crash(target *proc.Target, thread proc.Thread) *Stop {
	breakpoint := thread.Breakpoint().Breakpoint
	if breakpoint == nil || breakpoint.Logical == nil {
		return nil
	}
	var message string
	switch breakpoint.Logical.Name {
	case proc.UnrecoveredPanic:
		message = "panic" + describe(target, thread, "runtime.curg._panic.arg")
	case proc.FatalThrow:
		message = "fatal error" + describe(target, thread, "s")
	default:
		return nil
	}
	stop := s.onThread(target, thread, Panicked)
	if stop.Goroutine == 0 { // a deadlock, which the scheduler finds
		stop = s.anywhere(target, Panicked)
	}
	stop.Message = message
	return stop
}

// describe returns a colon and the value of expr, if it can be read.
func describe(target *proc.Target, thread proc.Thread, expr string) string {
	scope, err := proc.GoroutineScope(target, thread)
	if err != nil {
		return ""
	}
	v, err := scope.EvalExpression(expr, printed)
	if err != nil || v.Unreadable != nil {
		return ""
	}
	if v.Kind == reflect.Interface && len(v.Children) == 1 {
		v = &v.Children[0]
	}
	if v.Value != nil && v.Value.Kind() == constant.String {
		return ": " + constant.StringVal(v.Value)
	}
	return ": " + api.ConvertVar(v).SinglelineString()
}
