package toolexec

// This file has what a step does besides its usual work if the build is the user's own, below rtsearch exec.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/intercept"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// An Interception describes a build that the user's own command has started.
type Interception struct {
	Folder *intercept.Folder
	// LinkID is added to the version of the linker, which is a part of the key of each link. So the
	// go command links again unless it has done so with the same id, and the link reports its warnings.
	LinkID string
	// CompilerFlags is the value of the user's last -gcflags.
	CompilerFlags string
	// UserToolexec is as in the [Config].
	UserToolexec []string
}

// interceptionVariable is the environment variable that holds the [Interception], in JSON.
const interceptionVariable = "RTSEARCH_TOOLEXEC_INTERCEPTION"

// Environ returns the entry for the go command's environment that carries i to [MainIntercepted].
func (i Interception) Environ() string {
	encoded, _ := json.Marshal(i) // plain data cannot fail
	return interceptionVariable + "=" + string(encoded)
}

// WithoutConfig returns env without the entries that [Config.Environ] and [Interception.Environ] have given.
func WithoutConfig(env []string) []string {
	return environ.Without(environ.Without(env, configVariable), interceptionVariable)
}

// MainIntercepted is like [Main], for a build that may have an [Interception].
func MainIntercepted(command []string) int {
	var i Interception
	if err := json.Unmarshal([]byte(os.Getenv(interceptionVariable)), &i); err != nil || len(command) == 0 {
		return Main(command)
	}
	s := step{tool: command[0], args: command[1:]}
	builds := s.flag("-importcfg") != ""
	switch tool := s.toolName(); {
	case tool == "link" && s.hasFlag("-V=full"):
		return PrintLinkerVersion(slices.Concat(i.UserToolexec, command), i.LinkID)
	case tool == "link" && builds:
		i.stampBuildInfo(s.flag("-importcfg"))
		code := Main(command)
		if code == 0 {
			i.reportWarnings(s.flag("-o"))
		}
		return code
	case tool == "compile" && builds:
		i.Folder.Report(intercept.Compiled, s.flag("-p"))
		if marks, _ := cutMarks(s.args); marks.probes || marks.hooks {
			// go run and go test leave out the debug information of the package that they are given.
			command = slices.DeleteFunc(command, func(arg string) bool { return arg == "-dwarf=false" })
		}
	}
	return Main(command)
}

// PrintLinkerVersion runs the command that asks the linker for its
// version, and prints the version with an id. It returns the code to exit with.
func PrintLinkerVersion(command []string, id string) int {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stderr = os.Stderr
	version, err := cmd.Output()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 2
	}
	// Of the version of an unreleased toolchain only the last word counts, so no space may precede the id.
	fmt.Printf("%s+%s\n", bytes.TrimSpace(version), id)
	return 0
}

// reportWarnings reports the warnings of a binary that has just been linked.
func (i Interception) reportWarnings(binary string) {
	table, err := site.ReadBinary(binary)
	if err != nil {
		i.Folder.Report(intercept.Warning, err.Error())
		return
	}
	for _, warning := range table.Warnings() {
		i.Folder.Report(intercept.Warning, warning)
	}
}

// buildInfoLine matches the line of an import configuration that holds the binary's build information.
var buildInfoLine = lazy.Regexp(`(?m)^modinfo .*$`)

// stampBuildInfo changes the build information in the linker's import configuration, which is a temporary file.
// If that file cannot be read or written, the link fails too, and reports it.
func (i Interception) stampBuildInfo(path string) {
	config, err := os.ReadFile(path)
	if err != nil {
		return
	}
	stamped := buildInfoLine().ReplaceAllStringFunc(string(config), func(line string) string {
		info, err := strconv.Unquote(strings.TrimPrefix(line, "modinfo "))
		if err != nil {
			return line
		}
		return fmt.Sprintf("modinfo %q", intercept.Stamp(info, i.CompilerFlags))
	})
	_ = os.WriteFile(path, []byte(stamped), 0o666)
}
