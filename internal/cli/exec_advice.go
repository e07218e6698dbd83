package cli

// This file says what a user may have meant by a COMMAND or a flag that exec cannot take.

import (
	"os"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/shell"
)

// assignment matches a word with which a shell sets a variable for one command.
var assignment = lazy.Regexp(`^[A-Za-z_]\w*=`)

// shellBuiltins lists the commands that people start a command line with, and that only a shell has.
var shellBuiltins = []string{"cd", "export", "source", "set", "time", "for", "while", "if"}

// adviseCommand returns the end of the error for a command that cannot be run, or "" if there is no likely mistake.
func adviseCommand(command []string) string {
	name := command[0]
	info, err := os.Stat(name)
	switch isFolder := err == nil && info.IsDir(); {
	case len(command) == 1 && strings.ContainsAny(name, " |&;<>") && err != nil:
		return "; for a shell's command line, use: rtsearch exec -- " + shell.Join("sh", "-c", name)
	case assignment().MatchString(name):
		return "; set variables before the word rtsearch, or start the command with env"
	case slices.Contains(shellBuiltins, name), name == "." && len(command) > 1 && isRegularFile(command[1]):
		return "; it belongs to the shell, so use: rtsearch exec -- sh -c 'COMMAND LINE'"
	case isFolder, strings.HasSuffix(name, ".go"), strings.HasSuffix(name, "/..."):
		return "; for a Go package, use 'rtsearch run', or start the command with 'go run' or 'go test'"
	case err == nil && !strings.ContainsAny(name, `/\`):
		return "; for the file in this folder, write " + shell.Join("./"+name)
	}
	return ""
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// adviseFlag returns the end of the error for a flag that a subcommand lacks, if it is a flag for the other way to start a program.
func adviseFlag(subcommand, flag string) string {
	switch {
	case subcommand == "exec" && slices.Contains([]string{"race", "tags", "ldflags", "test"}, flag):
		return "; COMMAND makes its own builds, so give build flags to it, or put them in GOFLAGS"
	case flag == "command" && subcommand == "run":
		return "; use 'rtsearch exec -- COMMAND'"
	case flag == "command" && (subcommand == "where" || subcommand == "trace"):
		return "; start the command with 'rtsearch exec -- COMMAND', and then use 'rtsearch " + subcommand + " TEXT'"
	}
	return ""
}
