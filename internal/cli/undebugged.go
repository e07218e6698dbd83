package cli

// This file has what trace and where need to run a program with no daemon and no debugger.

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/cli/console"
)

// buildOrOpen builds the program, or opens the binary that --exec names.
func (f *programFlags) buildOrOpen(ctx context.Context, output *outputFlags) (*instrument.Series, error) {
	if f.config.Exec == "" {
		f.config.Options.Optimize = true
		return buildWithProgress(ctx, f.config.Packages, f.config.Options, output)
	}
	binary, err := instrument.Open(f.config.Exec)
	if errors.Is(err, site.ErrNoTable) {
		err = errors.New(f.config.Exec + " has no probes; build it with 'rtsearch build -o BINARY', and run that")
	}
	if err != nil {
		return nil, err
	}
	return instrument.SeriesOf(binary), nil
}

// openStreams returns the standard input, output and error of a program. Those that would be the user's
// terminal lead to the relay, which the caller must close. The relay is nil if none is needed.
// As under go test, tests have a pipe for their output, and their input is nil.
func openStreams(output *outputFlags, tests bool) ([]*os.File, *console.Relay, error) {
	stdout := cmp.Or(output.withoutPrompt(daemon.Config{}).Streams.Stdout, os.Stdout)
	stdin := os.Stdin
	relay, err := console.NewRelay(console.Options{Suspend: true, PipeOutput: tests}, stdin, stdout, os.Stderr)
	switch {
	case tests:
		stdin = nil
	case relay != nil && console.IsTerminal(stdin):
		stdin = relay.Terminal()
	}
	return []*os.File{stdin, relayedOutput(relay, stdout), relayedOutput(relay, os.Stderr)}, relay, err
}

// interject calls write, which writes a remark or an event while the program runs.
// It interrupts the output of the program only if what is written goes to the same terminal.
func interject(relay *console.Relay, output *outputFlags, write func()) {
	stream := os.Stderr
	if output.json {
		stream = os.Stdout
	}
	if output.onTerminal(stream) {
		relay.Interject(write)
	} else {
		write()
	}
}

// programSignals turns Ctrl-C into signals for the program, until ctx is done. The first
// Ctrl-C interrupts the program, and the second kills it.
func programSignals(ctx context.Context, relay *console.Relay) <-chan os.Signal {
	received := make(chan os.Signal, 2)
	passed := make(chan os.Signal, 2)
	signal.Notify(received, os.Interrupt)
	go func() {
		defer signal.Stop(received)
		for _, next := range []os.Signal{os.Interrupt, os.Kill} {
			select {
			case <-ctx.Done():
				return
			case <-received:
			}
			switch {
			case next == os.Kill:
				passed <- next
			case relay != nil:
				relay.Interrupt()
			case !inForeground(): // with no relay, the program shares this process group, and gets a typed Ctrl-C by itself
				passed <- next
			}
		}
		<-ctx.Done()
	}()
	return passed
}
