package engine

import (
	"errors"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument"
)

// ErrEnded is the error of an operation that comes after the engine has begun to end.
var ErrEnded = api.Errorf(api.CodeState, "the daemon has ended")

// errNoProgram is the error of an operation that needs a program, before a start or after an exit.
var errNoProgram = api.Errorf(api.CodeState, "the program is not running")

// errCancelled is the error of a start that [Engine.Pause] or [Engine.Stop] has cancelled.
var errCancelled = &api.Error{
	Code:    api.CodeFailed,
	Message: "the build was cancelled",
	Data:    &api.ErrorData{Cause: api.CauseCancelled},
}

// withCause converts the error of a build to an [*api.Error] with the same message, if the API has a
// cause for it. It returns any other error, or nil, unchanged.
func withCause(err error) error {
	var data api.ErrorData
	if compile, ok := errors.AsType[*instrument.CompileError](err); ok {
		data = api.ErrorData{Cause: api.CauseCompile, Detail: compile.Err.Error(), Dir: compile.Dir}
	} else if noMain, ok := errors.AsType[*instrument.NoMainError](err); ok {
		data = api.ErrorData{Cause: api.CauseNoMain, Detail: noMain.Where}
	} else if scope, ok := errors.AsType[*instrument.ScopeError](err); ok {
		data = api.ErrorData{Cause: api.CauseScope, Detail: scope.Pattern + " " + scope.Problem}
	} else if errors.Is(err, instrument.ErrNoPackage) {
		data = api.ErrorData{Cause: api.CauseNoPackage}
	} else {
		return err
	}
	return &api.Error{Code: api.CodeFailed, Message: err.Error(), Data: &data}
}
