package session

import (
	"cmp"
	"fmt"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/value"
)

// A crashKind is a way in which the runtime ends a program. Delve has a breakpoint for each kind.
type crashKind struct {
	title     string // the start of the runtime's own message
	causeExpr string // the expression that gives the rest of the message, at the breakpoint
	// scope returns the scope in which to evaluate causeExpr.
	scope func(*proc.Target, proc.Thread) (*proc.EvalScope, error)
}

// crashKinds holds the kinds of crash, by the name of Delve's breakpoint.
var crashKinds = map[string]*crashKind{
	proc.UnrecoveredPanic: {title: "panic", causeExpr: "runtime.curg._panic.arg", scope: proc.GoroutineScope},
	// A fatal error can happen on a thread that has no goroutine.
	proc.FatalThrow: {title: "fatal error", causeExpr: "s", scope: proc.ThreadScope},
}

// describeCrash returns the stop for a thread that is about to end the program.
func (s *Session) describeCrash(target *proc.Target, thread proc.Thread, kind *crashKind) *Stop {
	stop := s.describeThread(target, thread, api.AtPanic)
	if stop.Goroutine == 0 { // The scheduler reports a deadlock from outside any goroutine.
		stop = s.describeProgram(target, api.AtPanic)
	}
	stop.Message = kind.message(target, thread)
	return stop
}

// message returns a text such as "panic: out of range", or only the title if the cause cannot be read.
func (k *crashKind) message(target *proc.Target, thread proc.Thread) string {
	scope, err := k.scope(target, thread)
	if err != nil {
		return k.title
	}
	v, err := value.Eval(scope, k.causeExpr)
	if err != nil {
		return k.title
	}
	cause := v.Read(value.Detailed)
	switch text := cmp.Or(cause.Message, cause); text.Kind {
	case api.KindUnreadable:
		return k.title
	case api.KindString:
		return fmt.Sprint(k.title, ": ", text.Value)
	}
	return k.title + ": " + value.Line(v.Read(value.Brief))
}
