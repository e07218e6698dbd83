package engine

import (
	"errors"
	"fmt"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument"
)

func TestBuildErrorsKeepTheirMessageAndGainACause(t *testing.T) {
	for _, test := range []struct {
		err  error
		want api.ErrorData
	}{
		{
			&instrument.CompileError{Dir: "/app", Err: errors.New("a.go:1:2: bad")},
			api.ErrorData{Cause: api.CauseCompile, Detail: "a.go:1:2: bad", Dir: "/app"},
		},
		{&instrument.NoMainError{Where: "./lib"}, api.ErrorData{Cause: api.CauseNoMain, Detail: "./lib"}},
		{
			&instrument.ScopeError{Pattern: "x/...", Problem: "matches nothing"},
			api.ErrorData{Cause: api.CauseScope, Detail: "x/... matches nothing"},
		},
		{fmt.Errorf("x: %w", instrument.ErrNoPackage), api.ErrorData{Cause: api.CauseNoPackage}},
	} {
		got, ok := errors.AsType[*api.Error](withCause(test.err))
		if !ok || got.Code != api.CodeFailed || got.Message != test.err.Error() || *got.Data != test.want {
			t.Errorf("%q becomes %#v, want the data %+v", test.err, got, test.want)
		}
	}
	for _, other := range []error{nil, errors.New("the disk is full")} {
		if got := withCause(other); !errors.Is(got, other) {
			t.Errorf("%v becomes %#v", other, got)
		}
	}
}
