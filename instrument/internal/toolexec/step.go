package toolexec

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A step is one run of one of the go command's tools, such as the compiler or the linker.
type step struct {
	Config
	tool string // the path of the tool's executable
	args []string
}

// run runs the tool with the step's arguments.
func (s step) run(stdout, stderr io.Writer) error {
	command, err := s.command()
	if err != nil {
		return err
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin = os.Stdin
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	return cmd.Run()
}

// toolName returns the name that "go tool" has for the step's tool, such as "compile".
func (s step) toolName() string { return strings.TrimSuffix(filepath.Base(s.tool), ".exe") }

// compiler returns the path of the compiler that belongs to the same toolchain as the step's tool.
func (s step) compiler() string {
	return filepath.Join(filepath.Dir(s.tool), "compile"+filepath.Ext(s.tool))
}

// hasFlag reports whether the arguments have a boolean flag, written without a value.
func (s step) hasFlag(name string) bool { return slices.Contains(s.args, name) }

// flag returns the value of a flag that is written as "-name=value" or as "-name value", or "" if the
// arguments lack the flag. If the flag is repeated, the last value counts, as it does for the tool.
func (s step) flag(name string) string {
	for i, arg := range slices.Backward(s.args) {
		if value, ok := strings.CutPrefix(arg, name+"="); ok {
			return value
		}
		if arg == name && i+1 < len(s.args) {
			return s.args[i+1]
		}
	}
	return ""
}
