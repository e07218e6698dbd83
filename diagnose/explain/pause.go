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

// pause returns a command that runs the program into its failure, in the debugger.
// That has the smallest input if it needs no file for it.
func (l *lab) pause(smallest string) string {
	o, in := l.Options, l.Input
	command := l.stop(smallest).Flag("--scope", o.Scope...).FlagIfSet("--ldflags", o.LDFlags)
	command.Switch("--race", o.Race).FlagIfSet("--tags", o.Tags).Switch("--test", o.Test)
	command.Add(l.packageName())
	var before, after string
	args := l.Args
	switch {
	case in.Channel == Argument:
		args = place(args, smallest)
	case in.Channel == File:
		path := in.Path
		if o.Test { // they run in their own folder
			path, _ = filepath.Abs(path)
		}
		args = place(args, path)
	case in.Channel == Fuzz:
		args = append([]string{in.entry.selector()}, args...)
	case len(smallest) <= 200 || in.Path == "":
		before = "printf " + shell.Join(printfFormat(smallest)) + " | "
	default:
		after = " < " + shell.Join(in.Path)
	}
	return before + command.ProgramArgs(args...).String() + after
}

// stop returns the start of that command. Under run, the prompt comes just before a crash, or at Ctrl-C.
func (l *lab) stop(smallest string) *cmdline.Line {
	file, line := l.failure.File, l.failure.Line
	switch l.failure.Kind {
	case matched:
		command := cmdline.New("find").Switch("--exact", l.Match.NoShortcuts).Switch("-E", l.Match.Regexp)
		command.Switch("-i", l.Match.IgnoreCase).Switch("-w", l.Match.WholeWord)
		if file != "" {
			command.At(l.here(), file, line)
		}
		return command.Add("-e", l.Match.Text)
	case crash.Exit: // whose place is not known, so the last branch before it has to do
		if r := l.inspect(smallest); r != nil && r.path.latest != nil {
			file, line = r.path.latest.File, r.path.latest.Line
		}
		fallthrough
	case failedTest:
		if file != "" {
			return cmdline.New("find").At(l.here(), file, line).Text("")
		}
	}
	return cmdline.New("run")
}

func (l *lab) here() string {
	dir, _ := filepath.Abs(l.Options.Dir) // without it, paths stay absolute
	return dir
}

// packageName is never empty, since find would then use a daemon that is running.
func (l *lab) packageName() string {
	if l.Package != "" && !filepath.IsAbs(l.Package) {
		return l.Package
	}
	name, err := filepath.Rel(l.here(), cmp.Or(l.Package, l.binary.PackageDir))
	if err != nil {
		return l.binary.PackageDir
	} else if name != "." && !strings.HasPrefix(name, ".."+string(os.PathSeparator)) && name != ".." {
		return "./" + filepath.ToSlash(name)
	}
	return name
}

// printfFormat returns what has printf write a text.
func printfFormat(text string) string {
	var b strings.Builder
	for i, c := range []byte(text) {
		switch {
		case c == '\n':
			b.WriteString(`\n`)
		case c == '%':
			b.WriteString("%%")
		case c < ' ' || c > '~' || c == '\\' || c == '-' && i == 0:
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}
