package explain

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/internal/shell"
	"github.com/rtsearch/rtsearch/internal/source"
)

// pause returns a command that runs the program into its failure, in the debugger.
// That has the smallest input if it needs no file for it.
func (l *lab) pause(smallest string) string {
	o, in := l.Options, l.Input
	words := append([]string{"rtsearch"}, l.stop(smallest)...)
	for _, pattern := range o.Scope {
		words = append(words, "--scope="+pattern)
	}
	words = append(words, flags(map[string]bool{"--tags=" + o.Tags: o.Tags != "", "--ldflags=" + o.LDFlags: o.LDFlags != "", "--race": o.Race, "--test": o.Test})...)
	words = append(words, l.packageName())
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
	if len(args) > 0 {
		words = append(append(words, "--"), args...)
	}
	return before + shell.Join(words...) + after
}

// stop returns the start of that command. Under run, the prompt comes just before a crash, or at Ctrl-C.
func (l *lab) stop(smallest string) []string {
	file, line := l.failure.File, l.failure.Line
	switch l.failure.Kind {
	case matched:
		words := append([]string{"find"}, flags(map[string]bool{"-i": l.Match.IgnoreCase, "-w": l.Match.WholeWord, "-E": l.Match.Regexp, "--exact": l.Match.NoShortcuts})...)
		if file != "" {
			words = append(words, "--at="+l.position(file, line))
		}
		return append(words, "-e", l.Match.Text)
	case crash.Exit: // whose place is not known, so the last branch before it has to do
		if r := l.inspect(smallest); r != nil && r.path.latest != nil {
			file, line = r.path.latest.File, r.path.latest.Line
		}
		fallthrough
	case failedTest:
		if file != "" {
			return []string{"find", "--at=" + l.position(file, line), ""}
		}
	}
	return []string{"run"}
}

func (l *lab) here() string {
	dir, _ := filepath.Abs(l.Options.Dir) // without it, paths stay absolute
	return dir
}

func (l *lab) position(file string, line int) string {
	return fmt.Sprint(source.Name(l.here(), file), ":", line)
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

// flags returns those that are set, in order.
func flags(set map[string]bool) (words []string) {
	for _, flag := range slices.Sorted(maps.Keys(set)) {
		if set[flag] {
			words = append(words, flag)
		}
	}
	return words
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
