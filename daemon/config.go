package daemon

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/internal/engine"
	"github.com/rtsearch/rtsearch/daemon/internal/process"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/environ"
)

// A Config describes a daemon.
type Config struct {
	Program
	// Name tells the daemon from the other daemons of its module. It defaults to the name of the
	// program's folder or binary, with a number added if that name is taken.
	Name string
	// Log is the path of the file that gets the program's output. The daemon only reports it to clients.
	Log string
	// Linger keeps the daemon alive when the program ends or fails to start. The next search then
	// starts a new program.
	Linger bool
	// AllowInProcessOnly lets the daemon start even if it cannot listen on a port or write a state file.
	// It can then be reached only through [Daemon.Dial].
	AllowInProcessOnly bool
	// Private says that one search starts the daemon for itself, so other searches do not join it.
	Private bool
	// NoRecord keeps the program's runs from being recorded. A program that is attached to never has a record.
	NoRecord bool
	// Remark, if set, is called from any goroutine with a line about the builds of a Command, such as their progress.
	Remark func(string)
}

// A Program says where a process comes from. Command takes precedence over PID, PID over Exec, and Exec over Packages.
type Program struct {
	// Command is a command line to run, as 'rtsearch exec' does. It takes no Args, and of the Options only Dir, Env and Scope.
	// This executable must call Intercept of package internal/subreaper.
	Command []string

	PID  int    // a running process to attach to
	Exec string // a probed binary to run
	// Packages names what to build and run, as for [instrument.BuildSeries].
	Packages []string
	Options  instrument.Options

	Args    []string // the program's arguments, without its name
	Dir     string   // the absolute folder to run it in, unless it is a test; empty for the current folder
	Env     []string // its whole environment; nil for the environment of this process
	Streams Streams
}

// Streams say where a program's input and output go. By default the program shares the standard
// streams of this process.
type Streams struct {
	// Terminal is the path of a pseudo-terminal. It takes the place of each stream that would be a
	// terminal, and of /dev/tty. On Unix, this executable must call Intercept of package internal/ctty.
	Terminal string
	// Stdout and Stderr, if set, receive the program's output. The caller still has to close them.
	Stdout, Stderr *os.File
	// Foreground puts the program in the foreground of the terminal of standard output, even if
	// standard input is not that terminal.
	Foreground bool
	// NoInput gives the program an empty standard input.
	NoInput bool
	// ReplayInput applies if standard input is a pipe. The program then reads it through another pipe, and a
	// copy is kept for a restart. Without a copy, a restart is refused.
	ReplayInput bool
}

// CheckCommand returns an error if the Command cannot be started. The error wraps [fs.ErrNotExist] if there is no such command.
func (p Program) CheckCommand() error {
	_, err := process.LookCommand(p.Command[0], p.Dir, p.Env)
	return err
}

// CheckPausable returns an error if this system is known to be unable to pause the Command, before that has built anything.
// Any other program is checked when it is started, and before its build too.
func (p Program) CheckPausable() error {
	if len(p.Command) > 0 && !process.FollowsCommands {
		return process.ErrNotFollowed
	}
	return nil
}

// engineProgram converts p to the engine's own type.
func (p Program) engineProgram() engine.Program {
	return engine.Program{
		PID:      p.PID,
		Exec:     p.Exec,
		Command:  p.Command,
		Packages: p.Packages,
		Options:  p.Options,
		Args:     p.Args,
		Dir:      p.Dir,
		Env:      p.Env,
		Streams:  process.Streams(p.Streams),
	}
}

// packageFolder returns the absolute path of the folder with the program's source: the folder that
// Packages names first, or that the binary was built from. If there is no such folder, it returns Options.Dir.
func (p Program) packageFolder() string {
	executable := p.Exec
	if len(p.Command) > 0 { // The command may itself be a probed binary.
		executable, _ = process.LookCommand(p.Command[0], p.Dir, p.Env)
	} else if p.PID != 0 {
		executable, _ = process.Executable(p.PID) // The engine reports any error when it starts the program.
	}
	dir := strings.TrimSuffix(cmp.Or(p.Packages...), "/...")
	if executable != "" {
		if binary, err := instrument.Open(executable); err == nil {
			dir = binary.PackageDir
		}
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(p.Options.Dir, dir)
	}
	if _, err := os.Stat(dir); err != nil {
		dir = p.Options.Dir
	}
	dir, _ = filepath.Abs(dir)
	return dir
}

// name returns c.Name, or its default.
func (c Config) name() string {
	path, _, versioned := instrument.CutVersion(cmp.Or(c.Packages...))
	switch {
	case c.Name != "":
		return c.Name
	case len(c.Command) > 0:
		return c.commandName()
	case c.PID != 0:
		path, _ = process.Executable(c.PID)
		// On Linux, the path is a link in /proc, whose target is marked if the binary has been replaced.
		if target, err := os.Readlink(path); err == nil {
			path = strings.TrimSuffix(target, " (deleted)")
		}
	case c.Exec != "":
		path = c.Exec
	case versioned:
		return instrument.CommandName(strings.TrimSuffix(path, "/..."))
	case strings.Trim(filepath.Base(path), ".") == "": // A pattern such as "." or "./..." has no name in it.
		path = c.packageFolder()
	}
	name := strings.TrimSuffix(filepath.Base(path), ".go")
	return strings.TrimSuffix(name, ".exe")
}

// commandName returns the default name of a Command. A probed binary and a script of the project have names of their own.
// The name of a tool such as sh or make would not tell two programs apart, so its folder, or what go is to build, gives the name.
func (c Config) commandName() string {
	command := c.Command[0]
	own := strings.TrimSuffix(filepath.Base(command), ".exe")
	executable, _ := process.LookCommand(command, c.Dir, c.Env) // The engine reports any error when it starts the command.
	_, err := instrument.Open(executable)
	isProbed := err == nil
	isRelativePath := filepath.Base(command) != command && !filepath.IsAbs(command)
	if isProbed || isRelativePath {
		return own
	}
	built := Config{Program: Program{Options: c.Options}}
	if own == "go" {
		packages, dir := instrument.NamedPackages(c.Command[1:])
		built.Packages, built.Options.Dir = packages, cmp.Or(environ.PathIn(c.Options.Dir, dir), c.Options.Dir)
	}
	return cmp.Or(strings.Trim(built.name(), string(filepath.Separator)), own) // The root folder has no name.
}
