package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/render"
)

// outputFlags say where results go, and in what form.
type outputFlags struct {
	json bool
	file string
}

func (o *outputFlags) add(flags *pflag.FlagSet) {
	flags.BoolVar(&o.json, "json", false, "write JSON Lines instead of text")
	flags.StringVarP(&o.file, "output", "o", "", "write the results to `FILE`")
}

// check reports a file that cannot be written, and leaves it as it is.
func (o *outputFlags) check() error {
	if o.file == "" {
		return nil
	}
	f, err := os.OpenFile(o.file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		return errors.Join(f.Close(), os.Remove(o.file))
	}
	if info, failed := os.Stat(o.file); failed == nil && info.IsDir() {
		return fmt.Errorf("cannot write the results: %s is a folder", o.file)
	} else if errors.Is(err, os.ErrExist) {
		return nil
	}
	return fmt.Errorf("cannot write the results: %w", err)
}

// report calls write with a report in the chosen form. It empties the file, so
// it comes after whatever is likely to fail.
func (o *outputFlags) report(write func(render.Report) error) error { return o.write(false, write) }

// reportSecret is like report, for results that hold the token.
func (o *outputFlags) reportSecret(write func(render.Report) error) error {
	return o.write(true, write)
}

func (o *outputFlags) write(secret bool, write func(render.Report) error) (err error) {
	mode := os.FileMode(0o666)
	if secret {
		mode = 0o600
	}
	results, notes := os.Stdout, os.Stderr
	if o.file != "" {
		if results, err = os.OpenFile(o.file, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode); err != nil {
			return fmt.Errorf("cannot write the results: %w", err)
		}
		notes = results
		if info, err := results.Stat(); secret && err == nil && info.Mode().IsRegular() {
			if err := results.Chmod(0o600); err != nil {
				return errors.Join(err, results.Close())
			}
		}
	}
	var report render.Report = render.NewText(results, notes)
	if o.json {
		report = render.NewJSON(results)
	}
	if err = write(report); report.Err() != nil {
		err = fmt.Errorf("cannot write the results: %w", report.Err())
	}
	if o.file != "" {
		if failed := results.Close(); failed != nil {
			err = failed
		}
	}
	return err
}

// onTerminal reports whether the part of the results that belongs on a stream is shown on a terminal.
func (o *outputFlags) onTerminal(stream *os.File) bool {
	return o.file == "" && console.IsTerminal(stream)
}

// progress starts to show how a build is doing. With -o, it may leave nothing on stderr.
func (o *outputFlags) progress() *render.Progress {
	return render.StartProgress(os.Stderr, o.file == "")
}

// divert sets the streams of a program with no prompt. It keeps its output out of the results.
func (o *outputFlags) divert(config daemon.Config) daemon.Config {
	config.Streams.Foreground = true
	if o.json && o.file == "" {
		config.Streams.Stdout = os.Stderr
	}
	return config
}
