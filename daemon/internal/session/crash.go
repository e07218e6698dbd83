package session

import (
	"go/constant"
	"reflect"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// A crash is a way in which the runtime ends a program.
type crash struct {
	title string
	cause string // an expression, at the breakpoint
	scope func(*proc.Target, proc.Thread) (*proc.EvalScope, error)
}

// crashes are by the name of Delve's breakpoint.
var crashes = map[string]*crash{
	proc.UnrecoveredPanic: {"panic", "runtime.curg._panic.arg", proc.GoroutineScope},
	proc.FatalThrow:       {"fatal error", "s", proc.ThreadScope}, // it may have no goroutine
}

// crash describes a thread that is about to end the program.
func (s *Session) crash(target *proc.Target, thread proc.Thread, c *crash) *Stop {
	stop := s.onThread(target, thread, api.AtPanic)
	if stop.Goroutine == 0 { // a deadlock, which the scheduler finds
		stop = s.anywhere(target, api.AtPanic)
	}
	stop.Message = c.describe(target, thread)
	return stop
}

func (c *crash) describe(target *proc.Target, thread proc.Thread) string {
	scope, err := c.scope(target, thread)
	if err != nil {
		return c.title
	}
	v, err := scope.EvalExpression(c.cause, printed)
	if err != nil || v.Unreadable != nil {
		return c.title
	}
	if v.Kind == reflect.Interface && len(v.Children) == 1 {
		v = &v.Children[0]
	}
	if v.Value != nil && v.Value.Kind() == constant.String {
		return c.title + ": " + constant.StringVal(v.Value)
	}
	return c.title + ": " + delve.ConvertVar(v).SinglelineString()
}
