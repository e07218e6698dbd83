// Package instrument turns Go source into a probed binary and its site table.
//
// It runs the user's own go command, with the running executable as -toolexec.
// So a program that uses this package must call [Intercept] first thing in main.
// Nothing is written into the user's tree, and probed packages are cached apart
// from plain ones.
//
// [Build] makes one executable, and [BuildSeries] makes all that a search is to run. [BuildSuite] makes the test
// binaries that are run many times to diagnose them, and [Sites] only compiles.
// [InterceptBuilds] leaves the building to the user's own commands, and adds the probes on the way.
//
// Each takes a [Kind], and goes through the same steps: list the
// packages (target.go, version.go), choose the scope (scope.go), mark the packages with compiler
// flags (marks.go), and run the go command (builder.go). The marks tell package toolexec,
// which the go command runs for each package, what to rewrite.
//
// toolchain.go decides what to do about a release of Go that is too old, or newer than rtsearch knows.
//
// The errors that callers act on are in errors.go. The error of a build whose
// context has ended matches [context.Cause] of that context, for [errors.Is].
//
// This package is a part of rtsearch, and is not for import by other modules.
package instrument

import (
	"fmt"
	"os"

	"github.com/rtsearch/rtsearch/instrument/internal/intercept"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// toolArgument is the first argument of this executable when the go command runs it as its -toolexec.
const toolArgument = "-rtsearch.toolexec"

// Intercept does the work of a build tool and exits, if that is what this
// process was started for. Otherwise it does nothing.
func Intercept() {
	command, err := toolexec.ExpandResponse(os.Args)
	switch role := intercept.Role(os.Args[0]); {
	case err != nil:
	case len(command) > 1 && command[1] == toolArgument:
		os.Exit(toolexec.MainIntercepted(command[2:]))
	case len(os.Args) > 1 && os.Args[1] == execArgument:
		err = runProgram(os.Args[2:])
	case role == intercept.WrapperName:
		err = runWrapper(os.Args)
	case role == intercept.FallbackName:
		err = runFallback(os.Args)
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "rtsearch:", err)
		os.Exit(2)
	}
	os.Exit(0)
}

// Options say how to build.
type Options struct {
	Kind Kind

	// Dir is the folder that patterns are relative to. If it is empty, the current folder is used.
	Dir string
	// Env is the environment of the go command, and its PATH is where the go command
	// is looked for. If it is nil, the environment of this process is used.
	Env []string

	Scope    []string // patterns of packages to probe, besides the packages of the user's own modules
	Test     bool     // build the package's tests instead of its main
	Optimize bool     // leave out the -N -l that a debugger wants
	Foreign  bool     // GOOS and GOARCH may select another machine

	// Standalone says that the binary is to be saved, and not run where it is built.
	// It then gets no probed substitutes for the plugins that it may load.
	Standalone bool

	// TestCode makes [BuildSuite] probe _test.go files too, and the functions that
	// take a *testing.T. A suite of the kind [Mutants] always has those probes.
	TestCode bool

	// Mutant is for [Build] with the kind [Mutants]. The program is compiled as if the
	// mutant's edits had been made.
	Mutant *site.Mutant

	// These have the meaning of the flags of go build.
	BuildMode string
	Tags      string
	LDFlags   string
	Race      bool

	// Progress, if set, is called with the import path of each package that is compiled.
	Progress func(pkg string)
}
