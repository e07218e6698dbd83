// Package toolexec is the program that the go command runs in the place of each of its tools, by way of
// its -toolexec flag. It adds probes and hooks to the packages as they are compiled, and adds the agent
// and the site table to the binary as it is linked. Every other tool runs unchanged.
//
// Each run of a tool is a process of its own, called a step (step.go). A step learns what to do from the
// [Config] in its environment, and from the marks among the compiler's flags (marks.go). compile.go and
// link.go have the two kinds of step that change anything. Both need the compiled agent (agent.go), and
// both read flags that have a format of their own (importcfg.go, trimpath.go). edit.go and plugin.go have
// what only the compilation of a single mutant or of a plugin needs. response.go handles long command lines.
//
// The toolchain may be newer than rtsearch. A step then leaves out the probes and hooks that do not fit, with a warning.
// It fails with [Config.Unfit] only if the program would not be sound, as when the runtime is laid out anew (layout.go).
//
// The go command does not run a tool whose result it has cached. So everything that a later step needs to
// know of a package is stored in the package's archive (archive.go): its sites, and the keys by which
// the agent recognises the package's calls in a stack (keys.go). Its types are there too (exportdata.go).
//
// The package also serves as the -exec program of go test, in order to keep the test binaries (keep.go).
// intercepted.go has what a step does besides if the user's own command has started the build.
package toolexec

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// configVariable is the environment variable that holds the [Config], in JSON.
const configVariable = "RTSEARCH_TOOLEXEC"

// A Config holds the settings that all steps of one build share.
type Config struct {
	// Scratch is a folder that lasts as long as the build.
	Scratch string
	// AgentCache is a folder that keeps the agent's compiled packages from one build to the next.
	// If it is empty, each build compiles the agent.
	AgentCache string
	// UserToolexec is the command that the user has given to -toolexec, if any. Each tool is run through it.
	UserToolexec []string
	// Overlay is the file that the user has given to -overlay, if any.
	Overlay gocmd.Overlay

	// Hooks decides which hooks a package gets, and which of the agent's packages the build has.
	Hooks hook.Build
	// Advice is set if the toolchain is newer than rtsearch knows. It says so, and what the user can do if something fails.
	Advice string
	// Debug says that a debugger is about to load the binary.
	Debug bool
	// Standalone is set if the binary may run away from its source. Its site table then gets a [site.Supplement].
	Standalone *site.Toolchain
	// Branches asks for probes on conditions, beside the probes on texts.
	Branches bool

	// RuntimeArchive, if it is set, asks for probes on statements in the place of the probes on texts.
	// It is the path of the compiled runtime, which those probes call even in a package that does not import it.
	RuntimeArchive string
	// TestCode asks for probes on the statements of tests too.
	TestCode bool

	// EditedFile is the path of a source file that is compiled as if Edits had been made to it.
	// Its package must have an [EditMark].
	EditedFile string
	Edits      []site.Edit
}

// probesStatements reports whether the build's probes are on statements, and not on texts.
func (c Config) probesStatements() bool { return c.RuntimeArchive != "" }

// Unfit returns the error of a build that fails because the toolchain is not as rtsearch expects.
func (c Config) Unfit(cause error) error {
	if c.Advice == "" {
		return fmt.Errorf("rtsearch does not fit this installation of %s: %w", c.Hooks.GoVersion, cause)
	}
	return fmt.Errorf("%w; %s", cause, c.Advice)
}

// Environ returns the entry for the go command's environment that carries c to [Main].
func (c Config) Environ() string {
	encoded, _ := json.Marshal(c) // plain data cannot fail
	return configVariable + "=" + string(encoded)
}

// Journal returns the path of the file in which the build's progress can be followed.
// Each run of the compiler starts by adding a line with the path of its package.
func (c Config) Journal() string { return filepath.Join(c.Scratch, "journal") }

// Main runs a tool, given as its path and arguments, and returns the code to exit with. That is the tool's
// own exit code if the tool has one. After any other failure, Main prints the error and returns 2.
func Main(command []string) int {
	err := run(command)
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode()
	}
	fmt.Fprintln(os.Stderr, err)
	return 2
}

var errNotInBuild = errors.New("only the go command of a build by rtsearch can run this")

func run(command []string) error {
	var config Config
	err := json.Unmarshal([]byte(os.Getenv(configVariable)), &config)
	if err != nil || len(command) == 0 {
		return fmt.Errorf("rtsearch: %w", errNotInBuild)
	}
	if command[0] == KeepArgument && len(command) > 1 {
		return config.keepTestBinary(command[1], command[2:])
	}
	s := step{Config: config, tool: command[0], args: command[1:]}
	// The go command also runs the compiler and the linker just to ask for their versions.
	// Only a run that builds something has an import configuration.
	if s.flag("-importcfg") != "" {
		switch s.toolName() {
		case "compile":
			return s.compile()
		case "link":
			return s.link()
		}
	}
	return s.run(os.Stdout, os.Stderr)
}
