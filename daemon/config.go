package daemon

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/internal/engine"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/instrument"
)

// A Config describes a daemon.
type Config struct {
	Program
	// Name tells it from the module's other daemons. By default it is that of the
	// program's folder or binary, with a number if that is taken.
	Name string
	// Log is what the state names as the place of the program's output.
	Log string
	// Linger keeps it when the program ends or fails to start. A search starts another.
	Linger bool
	// Solitary lets it work, through [Daemon.Dial] alone, where it cannot listen
	// or has no place for a state file.
	Solitary bool
	// Private says that one search starts it for itself. Other searches do not join it.
	Private bool
}

// A Program says where a process comes from. The first of PID, Exec and Package that is set counts.
type Program struct {
	PID     int    // a running process to attach to
	Exec    string // a probed binary to run
	Package string // a pattern, as for [instrument.Build]
	Options instrument.Options

	Args    []string
	Streams Streams
}

// Streams say where a program's input and output go. By default it has those of this process.
// To use Terminal on Linux, the executable must call Intercept of package internal/ctty.
type Streams struct {
	Terminal       string   // a pseudo-terminal in place of each stream that would be a terminal, and of /dev/tty
	Stdout, Stderr *os.File // they stay the caller's
	Foreground     bool     // it gets the terminal of standard output, even if standard input is elsewhere
	NoInput        bool
}

func (p Program) internal() engine.Program {
	return engine.Program{PID: p.PID, Exec: p.Exec, Package: p.Package, Options: p.Options, Args: p.Args, Streams: process.Streams(p.Streams)}
}

// packageFolder returns the folder that the pattern names or the binary was built
// from, or else the one that the pattern is relative to.
func (c Config) packageFolder() string {
	dir, executable := strings.TrimSuffix(c.Package, "/..."), c.Exec
	if c.PID != 0 {
		executable, _ = process.Executable(c.PID) // the start reports what is wrong
	}
	if executable != "" {
		if binary, err := instrument.Open(executable); err == nil {
			dir = binary.PackageDir
		}
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(c.Options.Dir, dir)
	}
	if _, err := os.Stat(dir); err != nil {
		dir = c.Options.Dir
	}
	dir, _ = filepath.Abs(dir)
	return dir
}

func (c Config) name() string {
	path := c.Package
	switch {
	case c.Name != "":
		return c.Name
	case c.PID != 0:
		path, _ = process.Executable(c.PID)
		if target, err := os.Readlink(path); err == nil {
			path = strings.TrimSuffix(target, " (deleted)")
		}
	case c.Exec != "":
		path = c.Exec
	case strings.Trim(filepath.Base(path), ".") == "":
		path = c.packageFolder()
	}
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".go"), ".exe")
}
