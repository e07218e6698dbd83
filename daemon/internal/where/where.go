// Package where performs the API's methods "where" and "behind" (stop.go). It only reads the record, so it needs neither
// the program nor the debugger. convert.go turns the result into the types of package api, and plan.go words its pauses.
// services.go chooses the other records that a text may lead into.
package where

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sync/semaphore"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/internal/answer"
)

// reading admits one question at a time, because each holds a whole record in memory.
var reading = semaphore.NewWeighted(1)

// Options say what a record cannot tell of its program.
type Options struct {
	Test     bool // the program is a test, which nobody can call again
	Keyboard bool // its standard input is a terminal
}

// adjust takes from an answer a trigger that no person can repeat.
func (o Options) adjust(a *api.Answer) {
	if a.Pause == nil || a.Pause.Trigger == api.Pending || a.Pause.Run != nil {
		return
	}
	if o.Test || a.Test != "" || a.Pause.Trigger == api.ByKeyboard && !o.Keyboard {
		a.Pause.Trigger = ""
		a.Pause.Plan = describePlan(a)
	}
}

// Ask answers from the record of a program, which is nil if none has been started.
// The services are as in [api.WhereParams]. It gives up if ctx is done while earlier questions are being answered.
func Ask(ctx context.Context, program *api.Program, options Options, text string, services ...string) (*api.WhereResult, error) {
	if err := answer.CheckText(text); err != nil {
		return nil, api.Errorf(api.CodeInvalidParams, "%v", err)
	}
	return ask(ctx, program, options, func(path string) (*answer.Result, error) { return AskRecord(path, text, services) })
}

// ask puts a question to the record of a program, when no other question is being answered.
func ask(ctx context.Context, program *api.Program, options Options, question func(path string) (*answer.Result, error)) (*api.WhereResult, error) {
	if err := reading.Acquire(ctx, 1); err != nil {
		return nil, context.Cause(ctx)
	}
	defer reading.Release(1)
	if err := requireRecord(program); err != nil {
		return nil, err
	}
	result, err := recovering(func() (*answer.Result, error) { return question(program.Record) })
	if err != nil {
		return nil, err
	}
	converted := Convert(result)
	for i := range converted.Answers {
		options.adjust(&converted.Answers[i])
	}
	if process.PtraceForbidden() {
		DropPauses(converted)
	}
	return converted, nil
}

// recovering calls f. A panic becomes an error, because the end of the daemon would kill the user's program.
func recovering[T any](f func() (T, error)) (_ T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cannot answer, because of a bug in rtsearch: %v", cause)
		}
	}()
	return f()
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
