package instrument

import (
	"errors"
	"fmt"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
)

// ErrNoTests reports that none of the packages given to [BuildSuite] has a test file.
var ErrNoTests = errors.New("there are no tests")

// ErrNoPackage matches, for [errors.Is], the error of a pattern for which the go command finds no package.
var ErrNoPackage = errors.New("there is no such package")

// A BuildError reports that the go command has failed to compile or link.
type BuildError struct {
	// Dir is the folder that the paths in Err are relative to. It is empty if that is [Options.Dir].
	Dir string
	Err error // what the go command has printed
}

func (e *BuildError) Error() string {
	if e.Dir != "" {
		return fmt.Sprintf("cannot build in %s: %v", e.Dir, e.Err)
	}
	return fmt.Sprintf("cannot build: %v", e.Err)
}

func (e *BuildError) Unwrap() error { return e.Err }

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
