// Package spec declares the types in which the tables of hooks are written. It only describes
// hooks; package hook applies them. "Adding a hook" in CONTRIBUTING.md shows the types in use.
//
// This file has tables and their rows. place.go says where in a function a hook goes, and
// action.go says what the hook does there.
package spec

import (
	"embed"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Table lists hooks and added files that the same builds get.
type Table struct {
	Set     site.HookSet // the groups that a build must ask for; zero if every build gets the table
	Systems []string     // the values of GOOS that get the table; nil if all systems do

	Hooks []Hook // hooks at the same place run in this order
	Files []File
}

// Values for [Table.Systems].
var (
	Linux   = []string{"linux"}
	Darwin  = []string{"darwin"}
	Unix    = []string{"linux", "darwin"}
	Windows = []string{"windows"}
	// Mapping lists the systems on which a program can map a file that rtsearch has made.
	Mapping = []string{"linux", "darwin", "windows"}
)

// A Hook is code that is inserted into one function of a library, or a field that is added to one struct.
type Hook struct {
	Package string // the import path

	// Func is the head of the function's declaration, without the types of its parameters and results:
	//
	//	(f *File) Write(b)
	//	sendFile(c, r) (written)
	//
	// Do refers to the receiver, the parameters and the results by these names. The names are matched
	// by position, so the hook still fits if the library calls them something else on another system or in
	// another version. A list can stop after the last name that Do uses, and can skip others with _.
	Func string
	At   Place // the zero value is the start of the function
	Do   Action

	// Struct is set in place of Func, At and Do, and names a struct type.
	// Field is the declaration of a field to add at the end of that type.
	Struct, Field string

	// Since and Until are the first and the last release of Go that get the hook, such as "go1.26".
	// An empty string sets no limit.
	Since, Until string
}

// A File is a Go file that is compiled as a part of a library's package. It holds the
// functions that hooks call when they need more than a statement or two.
//
// The file has the constraint "//go:build ignore", since it compiles only inside that package, and
// the tests of package hook type-check it there. It must follow these rules:
//
//   - Each name that it declares or imports from the agent starts with rtsearch_ or Rtsearch_.
//   - It imports only the agent, as "runtime.rtsearch/agent", and what the package already imports.
//   - In a third-party package, it uses nothing that some version may lack. A hook that does not
//     compile is left out with a warning, but an added file that does not compile fails the build.
//
// The build corrects the package clause, so one file can be added to several packages.
type File struct {
	Package string   // the import path
	Folder  embed.FS // has a folder called "added"
	Name    string   // of the file in that folder; no other file that Package gets has the same name
}

// A Library is a third-party module with its hooks.
type Library struct {
	Module string // the module's path

	// Oldest and Newest are the first and the last version that the hooks are known to fit. Other versions
	// get the hooks too, since most of them fit. The warning for a hook that does not fit names this range.
	Oldest, Newest string

	Tables []Table
}
