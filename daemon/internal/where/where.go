// Package where performs the API's method "where". It only reads the record, so it needs neither the program
// nor the debugger. convert.go turns the result into the types of package api.
package where

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sync/semaphore"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
)

// reading admits one question at a time, because each holds a whole record in memory.
var reading = semaphore.NewWeighted(1)

// Ask answers from the record of a program, which is nil if none has been started.
// It gives up if ctx is done while earlier questions are being answered.
func Ask(ctx context.Context, program *api.Program, text string) (*api.WhereResult, error) {
	if err := answer.CheckText(text); err != nil {
		return nil, api.Errorf(api.CodeInvalidParams, "%v", err)
	}
	if err := reading.Acquire(ctx, 1); err != nil {
		return nil, context.Cause(ctx)
	}
	defer reading.Release(1)
	if err := requireRecord(program); err != nil {
		return nil, err
	}
	return read(program.Record, text)
}

// read answers from a record. A panic becomes an error, because the end of the daemon would kill the user's program.
func read(path, text string) (_ *api.WhereResult, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cannot answer, because of a bug in rtsearch: %v", cause)
		}
	}()
	result, err := answer.Where(path, text)
	if err != nil {
		return nil, err
	}
	return Convert(result), nil
}

// requireRecord returns an error that says why a program has no record, if it has none.
func requireRecord(program *api.Program) error {
	switch {
	case program == nil:
		return api.Errorf(api.CodeState, "there is no record, because the program has not been started")
	case program.Attached:
		return api.Errorf(api.CodeState, "there is no record of a program that was attached to; start it with 'rtsearch run'")
	case program.Record == "":
		return api.Errorf(api.CodeState, "there is no record, because this run keeps none")
	}
	if _, err := os.Stat(program.Record); errors.Is(err, fs.ErrNotExist) {
		return api.Errorf(api.CodeState, "the record of this run has been removed; restart the program for a new one")
	}
	return nil
}
