package toolexec

// The arguments for a package of some hundred files do not fit on a command line, at least on Windows.
// They then reach a step in a response file, and the step passes them on in another.

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/instrument/internal/intercept"
)

// Alias is the name that the -toolexec program must have in order to be given response files.
// The go command writes one only for a program that has the name of one of its own tools.
const Alias = "compile"

// responseTools are the tools that read response files in all releases of Go.
var responseTools = []string{"asm", "cgo", "compile", "cover", "link"}

// ExpandResponse returns the command line of this process. If the go command has
// run it as the [Alias] with a response file, the result has the arguments in that file.
func ExpandResponse(command []string) ([]string, error) {
	if len(command) != 2 || !strings.HasPrefix(command[1], "@") || intercept.Role(command[0]) != Alias {
		return command, nil
	}
	var config Config
	if err := json.Unmarshal([]byte(os.Getenv(configVariable)), &config); err != nil {
		return nil, errNotInBuild
	}
	file, err := os.ReadFile(command[1][1:])
	return append(command[:1:1], gocmd.DecodeResponse(config.release(), file)...), err
}

// release returns the release of the build's toolchain, such as "go1.26".
func (c Config) release() string { return hook.Release(c.Hooks.GoVersion) }

// command returns the command line that runs the tool, through the user's own -toolexec if there is one.
// If that would be too long, it puts the arguments into a response file in the build's scratch folder.
func (s step) command() ([]string, error) {
	command := slices.Concat(s.UserToolexec, []string{s.tool}, s.args)
	if !gocmd.TooLong(command) || !slices.Contains(responseTools, s.toolName()) {
		return command, nil
	}
	file, err := os.CreateTemp(s.Scratch, "args")
	if err != nil {
		return nil, err
	}
	_, writeErr := file.Write(gocmd.EncodeResponse(s.release(), s.args))
	closeErr := file.Close()
	return slices.Concat(s.UserToolexec, []string{s.tool, "@" + file.Name()}), errors.Join(writeErr, closeErr)
}
