// Package instrument turns Go source into a probed binary and its site table.
//
// It runs the user's own go command, with the running executable as -toolexec.
// So a program that uses this package must call [Intercept] first thing in main.
// Nothing is written into the user's tree, and probed packages are cached apart
// from plain ones.
package instrument

import (
	"os"

	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// toolArgument is the first argument of a run as the go command's -toolexec.
const toolArgument = "-rtsearch.toolexec"

// Intercept does the work of a build tool and exits, if that is what this
// process was started for. Otherwise it does nothing.
func Intercept() {
	if len(os.Args) > 1 && os.Args[1] == toolArgument {
		os.Exit(toolexec.Main(os.Args[2:]))
	}
}

// Options say how to build.
type Options struct {
	Dir      string   // the folder that patterns are relative to; the current one if empty
	Scope    []string // patterns of more packages to probe
	Test     bool     // build the package's tests instead of its main
	Optimize bool     // leave out the -N -l that a debugger wants
	Foreign  bool     // GOOS and GOARCH may select another machine

	// Standalone says that the binary is to be saved, and not run where it is built.
	// It then gets no probed substitutes for the plugins that it may load.
	Standalone bool

	// TestCode, for [BuildSuite], has _test.go files probed too, and functions that take a *testing.T.
	TestCode bool

	// Hooks adds groups of hooks that change what the program does. [BuildMutants] adds the ones for mutants itself.
	Hooks site.HookSet

	// Branches, for [Build], adds probes to conditions, as package explain needs.
	Branches bool

	// Mutant, for [Build], is compiled in as if its edits had been made.
	Mutant *site.Mutant

	// As for go build.
	BuildMode string
	Tags      string
	LDFlags   string
	Race      bool

	// Progress, if set, is told of each package that is compiled.
	Progress func(pkg string)
}
