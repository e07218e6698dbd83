package explain

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/internal/cmdline"
	"github.com/rtsearch/rtsearch/internal/shell"
)

// maxPrintfLength is the length in bytes of the longest input that a command supplies through printf,
// if the user's own file could be used instead.
const maxPrintfLength = 200

// pauseCommand returns a shell command that runs the program under rtsearch, and pauses it at the failure.
// The command uses the smallest input if that needs no new file, and otherwise the user's input.
func (o *oracle) pauseCommand(smallest string) string {
	options := o.config.Options
	command := o.pauseSubcommand(smallest)
	command.Flag("--scope", options.Scope...)
	command.FlagIfSet("--ldflags", options.LDFlags)
	command.Switch("--race", options.Race)
	command.FlagIfSet("--tags", options.Tags)
	command.Switch("--test", options.Test)
	command.Add(o.program.packageArg())

	input, args := o.config.Input, o.config.Args
	var pipe, redirection string
	switch input.Channel {
	case Argument:
		args = substituteArg(args, smallest)
	case File:
		path := input.Path
		if options.Test { // a test runs in the folder of its package
			path, _ = filepath.Abs(path)
		}
		args = substituteArg(args, path)
	case Fuzz:
		args = append([]string{input.fuzzEntry.runFlag()}, args...)
	case Stdin:
		if len(smallest) <= maxPrintfLength || input.Path == "" {
			pipe = "printf " + shell.Join(printfFormat(smallest)) + " | "
		} else {
			redirection = " < " + shell.Join(input.Path)
		}
	}
	command.ProgramArgs(args...)
	if input.Channel == Stdin {
		// PowerShell has no way to pass exact bytes that cmd also has, so this command is for a POSIX shell everywhere.
		return pipe + "rtsearch " + shell.Join(command.Args()...) + redirection
	}
	return command.String()
}

// pauseSubcommand returns the subcommand of rtsearch that pauses at the failure, with the arguments that say where.
func (o *oracle) pauseSubcommand(smallest string) *cmdline.Line {
	file, line := o.failure.File, o.failure.Line
	if o.failure.Kind == crash.Exit {
		// The place of an exit is not known, so the command pauses at the last branch before it.
		result := o.runDetailed(smallest)
		if result != nil && result.coverage.lastBranch != nil {
			file, line = result.coverage.lastBranch.File, result.coverage.lastBranch.Line
		}
	}
	switch {
	case o.failure.Kind == kindMatch:
		query := o.config.Match
		command := cmdline.New("find")
		command.Switch("--exact", query.NoShortcuts)
		command.Switch("-E", query.Regexp)
		command.Switch("-F", !query.AsShown && !query.Regexp)
		command.Switch("-i", query.IgnoreCase)
		command.Switch("-w", query.WholeWord)
		if file != "" {
			command.At(o.config.userDir(), file, line)
		}
		return command.Add("-e", query.Text)
	case (o.failure.Kind == crash.Exit || o.failure.Kind == kindTest) && file != "":
		// The empty query matches every text on that line.
		return cmdline.New("find").At(o.config.userDir(), file, line).Text("")
	}
	return cmdline.New("run") // this pauses just before a crash, or when the user presses Ctrl-C
}

// packageArg returns the argument that names the program's package, relative to the user's folder if possible.
// It is never empty, because "rtsearch find" without a package would search a daemon that is already running.
func (p *program) packageArg() string {
	pkg := p.config.Package
	if pkg != "" && !filepath.IsAbs(pkg) {
		return pkg
	}
	relative, err := filepath.Rel(p.config.userDir(), cmp.Or(pkg, p.binary.PackageDir))
	if err != nil {
		return p.binary.PackageDir
	}
	if relative == "." || relative == ".." || strings.HasPrefix(relative, ".."+string(os.PathSeparator)) {
		return relative
	}
	return "./" + filepath.ToSlash(relative) // without the prefix, it would be an import path
}

// printfFormat returns the format with which the shell's printf writes exactly the given text.
func printfFormat(text string) string {
	var format strings.Builder
	for i, c := range []byte(text) {
		switch {
		case c == '\n':
			format.WriteString(`\n`)
		case c == '%':
			format.WriteString("%%")
		case c < ' ' || c > '~' || c == '\\' || c == '-' && i == 0: // a leading "-" would start an option
			fmt.Fprintf(&format, `\%03o`, c)
		default:
			format.WriteByte(c)
		}
	}
	return format.String()
}
