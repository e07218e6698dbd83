// Package hook inserts code into the standard library and into a few third-party libraries as they are compiled.
//
// A hook is needed where a library does something that no probe in the program's own source can see,
// such as formatting a text. Code is only inserted, so no line of the library moves:
//
//	func (f *File) Write(b []byte) (n int, err error) {if agent.Searching() { agent.Hook(…).Piece(agent.StreamOf(f), agent.View(b)) };
//
// A package can also get added files, with functions for its hooks or for the agent to call.
//
// # Tables
//
// The hooks are data. Package spec declares their types, and these packages list them:
//
//	std        shows text to the search, and supports the agent   every build
//	recording  adds to the record of a run                        every build
//	external   shows and records queries, requests and files      every build; records with site.CoverHooks
//	cover      follows tests and their goroutines                 site.CoverHooks
//	branch     starts the recording of conditions                 site.BranchHooks
//	mutant     switches a mutant on, and replaces SQL             site.MutantHooks
//	sandbox    asks before files, sockets and signals are used    site.IsolationHooks
//	fault      follows requests, and injects faults               site.MonkeyHooks
//	library    does the same for third-party libraries            each table says
//
// "Adding a hook" in CONTRIBUTING.md shows how to extend them.
//
// # Files
//
// A [Build] selects the hooks and files of each package (build.go), and the packages of the agent that they
// call (agent.go). [Build.Apply] finds each hook's place (apply.go), turns its action into code for that place
// (expand.go), and returns a [Misfit] for each hook that does not fit (misfit.go). [Build.Key] tells the
// go command when a hooked package has to be compiled again (key.go).
package hook

import (
	"slices"

	"github.com/rtsearch/rtsearch/instrument/internal/hook/branch"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/cover"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/external"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/fault"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/library"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/mutant"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/recording"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/sandbox"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/std"
)

// standard holds the hooks on the standard library, which has no module. Hooks at the same place run in the
// order of these tables. So a mutant replaces SQL before it is recorded, and a call is recorded even if it then fails.
var standard = spec.Library{
	Tables: slices.Concat(
		std.Tables, recording.Tables, mutant.Tables, external.Tables, cover.Tables, branch.Tables, sandbox.Tables, fault.Tables,
	),
}

// libraries holds all hooks. No package gets hooks from more than one element.
var libraries = append([]spec.Library{standard}, library.All...)
