package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/render"
)

// outputFlags say where results go, and in what form.
type outputFlags struct {
	json bool
	file string // empty for standard output
}

func (o *outputFlags) add(flags *pflag.FlagSet) {
	flags.BoolVar(&o.json, "json", false, "write JSON Lines instead of text")
	flags.StringVarP(&o.file, "output", "o", "", "write the results to `FILE`")
}

// isDefault reports whether the results go to standard output, as text.
func (o *outputFlags) isDefault() bool { return !o.json && o.file == "" }

// check returns an error if the results could not be written. It changes no file.
func (o *outputFlags) check() error { return checkWritable(o.file) }

// write opens the output, and calls report to write the results to it. That empties
// the file, so a command calls write only after the steps that are likely to fail.
func (o *outputFlags) write(report func(render.Output) error) error {
	return o.writeWithMode(publicMode, report)
}

// writeSecret is like write, for results that hold the daemon's token. Only the user can read the file.
func (o *outputFlags) writeSecret(report func(render.Output) error) error {
	return o.writeWithMode(secretMode, report)
}

// The permissions of a file of results, before the umask.
const (
	publicMode os.FileMode = 0o666
	secretMode os.FileMode = 0o600
)

func (o *outputFlags) writeWithMode(mode os.FileMode, report func(render.Output) error) error {
	if o.file == "" {
		return o.writeTo(os.Stdout, os.Stderr, report)
	}
	file, err := os.OpenFile(o.file, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return fmt.Errorf("cannot write the results: %w", err)
	}
	// A file that existed has kept its permissions.
	if info, err := file.Stat(); mode == secretMode && err == nil && info.Mode().IsRegular() {
		if err := paths.RestrictFile(file); err != nil {
			file.Close()
			return err
		}
	}
	err = o.writeTo(file, file, report)
	closeErr := file.Close()
	return cmp.Or(closeErr, err)
}

// writeTo calls report with an output in the chosen form. A failure to write takes the place of report's own
// error.
func (o *outputFlags) writeTo(results, notes *os.File, report func(render.Output) error) error {
	var out render.Output = render.NewText(results, notes)
	if o.json {
		out = render.NewJSON(results)
	}
	err := report(out)
	if out.Err() != nil {
		return fmt.Errorf("cannot write the results: %w", out.Err())
	}
	return err
}

// onTerminal reports whether the results that normally go to stream are shown on a terminal.
func (o *outputFlags) onTerminal(stream *os.File) bool {
	return o.file == "" && console.IsTerminal(stream)
}

// startProgress starts to show progress on standard error. With -o, it leaves no lines behind there.
func (o *outputFlags) startProgress() *render.Progress {
	return render.StartProgress(os.Stderr, o.file == "")
}

// withoutPrompt returns config with the streams for a program that runs without a prompt. The program gets
// the terminal. If JSON events go to standard output, the program's own output goes to standard error.
func (o *outputFlags) withoutPrompt(config daemon.Config) daemon.Config {
	config.Streams.Foreground = true
	if o.json && o.file == "" {
		config.Streams.Stdout = os.Stderr
	}
	return config
}
