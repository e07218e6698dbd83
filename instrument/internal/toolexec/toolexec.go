// Package toolexec stands between the go command and its tools. It adds probes
// to the packages that are marked with [Mark], hooks to those marked with
// [HookMark], and their sites to the binary.
//
// The go command does not run a tool whose result it has cached. So all that a
// later step needs of a package, its sites too, is stored in its archive.
package toolexec

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// Mark starts the compiler flag that puts a package in scope. The compiler
// never sees it, but the go command makes the rest part of the cache key.
const Mark = "-rtsearch="

// HookMark is like [Mark], for a library that gets hooks.
const HookMark = "-rtsearch.hooks="

// These go with [Mark], for a package that gets mutants, and for the one with the edits of the [Config].
const (
	MutantMark = "-rtsearch.mutants=" // and the variables that the linker sets, with commas between
	EditMark   = "-rtsearch.edit="
)

// PluginMark goes with [Mark], for the main package of a plugin.
const PluginMark = "-rtsearch.plugin"

// KeepArgument has [Main] keep the test binary that follows it, for [Config.Kept].
const KeepArgument = "-keep"

const configVariable = "RTSEARCH_TOOLEXEC"

// A Config is what the steps of one build share.
type Config struct {
	Scratch  string   // a folder that lasts as long as the build
	Chain    []string // the user's own -toolexec
	Debug    bool     // the binary is made for a debugger that is about to load it
	Branches bool     // it gets probes on conditions too
	Hooks    hook.Build
	Overlay  gocmd.Overlay

	// Runtime is set if the probes are on statements, and not on texts. It is the
	// compiled runtime, which those probes need even in a package that does not import it.
	Runtime  string
	TestCode bool   // its statements get probes too
	Edited   string // a file that is compiled with Edits
	Edits    []site.Edit
	// Agents is a folder that keeps compiled agents from build to build, or is empty.
	Agents string
}

// Environ returns the environment variable that carries c to [Main].
func (c Config) Environ() string {
	encoded, _ := json.Marshal(c) // plain data cannot fail
	return configVariable + "=" + string(encoded)
}

// Journal names the file to which each compiled package adds a line.
func (c Config) Journal() string { return filepath.Join(c.Scratch, "journal") }

// Main runs a tool, given as its path and arguments, and returns its exit code.
func Main(command []string) int {
	err := run(command)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode()
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 2
	}
	return 0
}

func run(command []string) error {
	var config Config
	if json.Unmarshal([]byte(os.Getenv(configVariable)), &config) != nil || len(command) == 0 {
		return errors.New("rtsearch: only the go command of a build by rtsearch can run this")
	}
	if command[0] == KeepArgument && len(command) > 1 {
		return config.keep(command[1], command[2:])
	}
	s := step{Config: config, tool: command[0], args: command[1:]}
	switch name := strings.TrimSuffix(filepath.Base(s.tool), ".exe"); {
	case name == "compile" && s.flag("-importcfg") != "":
		return s.compile()
	case name == "link" && s.flag("-importcfg") != "":
		return s.link()
	}
	return s.run(os.Stdout, os.Stderr)
}

// A step is one run of a tool.
type step struct {
	Config
	tool string
	args []string
}

func (s step) run(stdout, stderr io.Writer) error {
	command := slices.Concat(s.Chain, []string{s.tool}, s.args)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, stdout, stderr
	return cmd.Run()
}

func (s step) has(flag string) bool { return slices.Contains(s.args, flag) }

// flag returns the last value of a flag.
func (s step) flag(name string) string {
	for i, arg := range slices.Backward(s.args) {
		if value, ok := strings.CutPrefix(arg, name+"="); ok {
			return value
		} else if arg == name && i+1 < len(s.args) {
			return s.args[i+1]
		}
	}
	return ""
}

// writeAtomic writes a file that concurrent steps may also be writing.
func writeAtomic(path string, write func(temporary string) error) error {
	temporary := fmt.Sprintf("%s.%d", path, os.Getpid())
	if err := write(temporary); err != nil {
		return err
	}
	err := os.Rename(temporary, path)
	if _, missing := os.Stat(path); missing == nil { // Windows cannot replace an open file
		return nil
	}
	return err
}
