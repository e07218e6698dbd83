package main

import (
	"errors"
	"runtime"
)

// This file has what the cases about errors need.

type (
	failure struct{ s string }
	busy    int
	result  struct{ err error }
)

func (f failure) Error() string { return f.s }
func (b busy) Error() string    { return "busy" }

// errCurrent is a package-level error that change alters.
var errCurrent error

// These functions are small, so the compiler inlines them and keeps their values on the stack.

func newFailure(s string) error      { return &failure{s} }
func newOne(s string) (*one, error)  { return &one{s}, errCurrent }
func passOn(s string) (*one, error)  { return newOne(s) }
func failing(s string) (*one, error) { return nil, &failure{s} }
func typedNil() (int, *failure)      { return 0, nil }
func length(err error) int           { return len(err.Error()) }
func ignore(*one, error) int         { return 0 }

// keep lets the error escape, but not the other value.
func keep(o *one, err error) int {
	errCurrent = err
	return len(o.s)
}

func isNil(_ int, err error) bool { return err == nil }

func recovers() error {
	if recover() != nil {
		return errors.New("recovered")
	}
	return nil
}

// returnLine prints the line at which a deferred call finds its function.
func returnLine() (*one, error) {
	defer showCaller()
	return newOne(
		"",
	)
}

func showCaller() {
	pc, _, line, _ := runtime.Caller(1)
	show(runtime.FuncForPC(pc).Name(), line)
}

// allocations returns how many objects a call of f allocates.
func allocations(f func() int) uint64 {
	const runs = 100 // so many that the runtime's own allocations do not count
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range runs {
		f()
	}
	runtime.ReadMemStats(&after)
	return (after.Mallocs - before.Mallocs) / runs
}
