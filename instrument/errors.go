package instrument

import (
	"context"
	"errors"
	"fmt"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
)

// ErrNoTests reports that none of the packages given to [BuildSuite] has a test file.
var ErrNoTests = errors.New("there are no tests")

// ErrNoPackage matches, for [errors.Is], the error of a pattern for which the go command finds no package.
var ErrNoPackage = errors.New("there is no such package")

// A CompileError reports that the go command has failed to compile or link.
type CompileError struct {
	// Dir is the folder that the paths in Err are relative to. It is empty if that is [Options.Dir].
	Dir string
	Err error // what the go command has printed
}

func (e *CompileError) Error() string {
	if e.Dir != "" {
		return fmt.Sprintf("cannot build in %s: %v", e.Dir, e.Err)
	}
	return fmt.Sprintf("cannot build: %v", e.Err)
}

func (e *CompileError) Unwrap() error { return e.Err }

// A NoMainError reports that [Build] has found no main package.
type NoMainError struct {
	Where string // the pattern, or "this module"
}

func (e *NoMainError) Error() string {
	return fmt.Sprintf("there is no main package in %s; to search a package's tests, add --test", e.Where)
}

// A ScopeError reports a pattern of [Options.Scope] that matches no package that can have probes.
type ScopeError struct {
	Pattern string
	Problem string // the rest of a sentence whose subject is the pattern
}

func (e *ScopeError) Error() string { return fmt.Sprintf("--scope %s %s", e.Pattern, e.Problem) }

// compileFailure returns the error of a build whose go command has failed with err.
// The code of a cancelled build may be sound, so its error is not a [*CompileError].
func compileFailure(ctx context.Context, dir string, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("cannot build: %w", context.Cause(ctx))
	}
	return &CompileError{Dir: dir, Err: err}
}

// A loadError is the error that go list reports for a package.
type loadError struct{ pkg *gocmd.Package }

func (e loadError) Error() string {
	if e.pkg.Error.Pos == "" {
		return e.pkg.Error.Err
	}
	return e.pkg.Error.Pos + ": " + e.pkg.Error.Err
}

// Is lets the error match [ErrNoPackage] if go list has found no folder for the package.
func (e loadError) Is(target error) bool { return target == ErrNoPackage && e.pkg.Dir == "" }
