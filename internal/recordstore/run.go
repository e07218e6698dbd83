package recordstore

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/shorthash"
)

// A Config says which program is run, and how. It has enough to print a command that runs the program again.
type Config struct {
	Name       string `json:"name"`                // the program's name, as its daemon has it
	GivenName  string `json:"givenName,omitempty"` // the value of --name, if the user has chosen the name
	Dir        string `json:"dir"`                 // the absolute folder in which the command was given
	PackageDir string `json:"packageDir"`          // the absolute folder of the source of the main package, or of the tests

	Packages []string `json:"packages,omitempty"` // PACKAGE as it was given in Dir; it may be empty
	Exec     string   `json:"exec,omitempty"`     // the absolute path of the binary, if none was built
	Args     []string `json:"args,omitempty"`
	Command  []string `json:"command,omitempty"` // the command line of 'rtsearch exec', which has none of the three above

	// These fields have the values of the build flags.
	Test    bool     `json:"test,omitempty"`
	Scope   []string `json:"scope,omitempty"`
	Tags    string   `json:"tags,omitempty"`
	LDFlags string   `json:"ldflags,omitempty"`
	Race    bool     `json:"race,omitempty"`

	NoPtrace bool `json:"noPtrace,omitempty"` // the system has forbidden ptrace to the rtsearch that has started the run
}

// A Run is one run of a program that has a record.
type Run struct {
	Config
	Path    string // the record's file
	Started time.Time
	Ended   time.Time // zero while Running; up to a minute early if rtsearch was killed
	Running bool
	// Session is the id of the Unix session in which rtsearch has run. That is the process id of its terminal's first process,
	// which is mostly a shell. On Windows it is the console's first process. So an editor can tell which of its terminals shows the run.
	Session int
}

// List returns the runs of the module or workspace that a folder is in.
// The running ones come first, and within each group the latest comes first.
func List(folder string) ([]Run, error) {
	nearest := paths.LookupRoots(folder)[0]
	return listByRoot(func(root string) bool { return root == nearest })
}

// ListTree is like [List], but also returns the runs of the modules below the folder.
func ListTree(folder string) ([]Run, error) {
	nearest, top := paths.LookupRoots(folder)[0], paths.Resolve(folder)
	return listByRoot(func(root string) bool { return root == nearest || paths.Within(root, top) })
}

// listByRoot returns the runs that have a root for which wanted is true.
func listByRoot(wanted func(root string) bool) ([]Run, error) {
	entries, err := readEntries()
	var runs []Run
	for _, e := range keptEntries(entries) {
		if slices.ContainsFunc(e.Roots, wanted) {
			runs = append(runs, e.run())
		}
	}
	return runs, err
}

// programID returns what all runs of one program have in common. It leaves out the name
// of the daemon, which gets a number whenever another run of the program has that name.
func (c Config) programID() string {
	if len(c.Command) > 0 { // The arguments of make, sh or go say which program it is.
		return shorthash.Of(paths.Resolve(c.PackageDir), strings.Join(c.Command, "\x00"), c.GivenName)
	}
	return shorthash.Of(paths.Resolve(c.PackageDir), c.mainFile(), c.Exec, c.Test, c.GivenName)
}

// mainFile returns the name of the first Go file that was given as PACKAGE, or "".
// One folder can hold several such programs.
func (c Config) mainFile() string {
	if !instrument.NamesFiles(c.Packages) {
		return ""
	}
	return filepath.Base(c.Packages[0])
}

// roots returns the modules and workspaces to which a run belongs. As for a daemon,
// they are the ones that the program was started in, and the ones that it was built from.
func (c Config) roots() []string {
	return slices.Concat(paths.LookupRoots(c.Dir), paths.LookupRoots(c.PackageDir))
}
