package answers

// This file words the command that pauses at an answer.

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/shell"
	"github.com/rtsearch/rtsearch/internal/source"
)

// findCommand returns a command line that pauses at an answer, or "" if none is known. It searches the
// running program if it can. Otherwise it starts the program as the run did, and in the same folder.
// In a file that has been edited the line may have moved, so the command then searches for the text alone.
func (r *Report) findCommand(a *api.Answer) string {
	if a.Pause == nil {
		return ""
	}
	r = r.forPause(a.Pause)
	if r == nil || r.Remote && !r.Joinable { // a program on another machine cannot be started from here
		return ""
	}
	if !r.Remote && (daemon.Program{Command: r.Run.Command}).CheckPausable() != nil {
		return ""
	}
	mayHaveMoved := r.isEdited(a.Pause.File)
	if mayHaveMoved && a.Pause.Text == "" {
		return ""
	}
	here, _ := os.Getwd() // without it, the command names its folder
	find := func(dir string, more ...string) string {
		words := append([]string{"rtsearch", "find"}, r.Via...)
		if !mayHaveMoved {
			words = append(words, "--at", filepath.ToSlash(source.Name(dir, a.Pause.File))+":"+strconv.Itoa(a.Pause.Line))
		}
		if !mayHaveMoved && a.Pause.Failing {
			words = append(words, "--failing")
		}
		return shell.Command(slices.Concat(words, TextArgs(a.Pause.Text), more)...)
	}
	dir, args := r.Run.Dir, []string{"--name", r.Run.Name}
	switch {
	case !r.Joinable:
		args = programArgs(r.Run.Config, a)
	case a.Pause.Trigger == "":
		args = append(args, "--restart")
	}
	if source.Same(here, dir) || r.Joinable && r.Run.BelongsTo(here) {
		return find(here, args...)
	}
	return shell.InFolder(folderArg(here, dir), find(dir, args...))
}

// introduceCommand returns the words that stand before the command of an answer, which must have a command.
func (r *Report) introduceCommand(a *api.Answer) string {
	words := "To pause there next time"
	if a.Pause.File != a.File || a.Pause.Line != a.Line {
		words = "To pause next time at the nearest line that runs with those words"
	}
	switch {
	case !r.forPause(a.Pause).Joinable:
	case a.Pause.Trigger == api.ByRequest:
		words += ", run this and repeat the request"
	case a.Pause.Trigger == api.ByKeyboard:
		words += ", run this and repeat what you typed"
	default:
		words += ", which takes a restart"
	}
	return words
}

// isEdited reports whether an answer or a piece says that a file has changed since the run.
// The code that uses a template or a data file is among the answers too.
func (r *Report) isEdited(file string) bool {
	flags := func(place api.Place) bool { return place.Edited && place.File == file }
	return slices.ContainsFunc(r.Answers, func(a api.Answer) bool {
		return flags(a.Place) || slices.ContainsFunc(a.Pieces, func(p api.Piece) bool { return flags(p.Place) })
	})
}

// TextArgs returns the arguments that give a command its TEXT.
func TextArgs(text string) []string {
	if strings.HasPrefix(text, "-") {
		return []string{"-e", text}
	}
	return []string{text}
}

// programArgs returns the build flags, the PACKAGE and the ARGS of a run.
func programArgs(run recordstore.Config, a *api.Answer) (args []string) {
	for _, pattern := range run.Scope {
		args = append(args, "--scope", pattern)
	}
	if run.Tags != "" {
		args = append(args, "--tags", run.Tags)
	}
	if run.LDFlags != "" {
		args = append(args, "--ldflags", run.LDFlags)
	}
	if run.Race {
		args = append(args, "--race")
	}
	if run.Test {
		args = append(args, "--test")
	}
	switch {
	case len(run.Command) > 0:
		args = slices.Concat(args, []string{"--command", "--"}, run.Command)
	case run.Exec != "":
		args = append(args, "--exec", folderArg(run.Dir, run.Exec))
	case run.Test && instrument.NamesSeveral(run.Packages): // the other packages' tests would only take time
		args = append(args, folderArg(run.Dir, testFolder(a)))
	case len(run.Packages) > 0:
		args = append(args, run.Packages...)
	default: // with no PACKAGE, find might join another program
		args = append(args, folderArg(run.Dir, run.PackageDir))
	}
	if len(run.Args) > 0 {
		args = slices.Concat(args, []string{"--"}, run.Args)
	}
	return args
}

// testFolder returns the folder of the test that has led to an answer, or else the folder of the answer.
func testFolder(a *api.Answer) string {
	for _, frame := range slices.Backward(a.Stack) {
		if strings.HasSuffix(frame.File, "_test.go") {
			return filepath.Dir(frame.File)
		}
	}
	return filepath.Dir(a.Pause.File)
}

// folderArg names a path for a command that is given in dir, in a way that nothing takes for a flag or an import path.
func folderArg(dir, path string) string {
	name := filepath.ToSlash(source.Name(dir, path))
	if name == "." || !filepath.IsLocal(name) {
		return name
	}
	return "./" + name
}
