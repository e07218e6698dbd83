package cli

// This file keeps a console.Relay in step with the daemon's program.

import (
	"cmp"
	"context"
	"os"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/console"
)

// newRelay returns a relay for the program of a daemon, and names the relay's terminal in config.
// It returns nil if the program is attached to, or is to use the streams of this process directly.
func newRelay(config *daemon.Config, options console.Options) (*console.Relay, error) {
	if config.PID != 0 {
		return nil, nil
	}
	streams := &config.Streams
	if config.Options.Test { // go test gives tests no input, and a pipe for their output
		streams.NoInput, options.PipeOutput = true, true
	}
	stdout := cmp.Or(streams.Stdout, os.Stdout)
	relay, err := console.NewRelay(options, os.Stdin, stdout, os.Stderr)
	if relay == nil {
		return nil, err
	}
	streams.Terminal = relay.Terminal().Name()
	if relay.Output() != relay.Terminal() {
		streams.Stdout, streams.Stderr = relayedOutput(relay, stdout), relayedOutput(relay, os.Stderr)
	}
	return relay, nil
}

// relayedOutput returns the file that a program gets in place of an output stream of this process.
func relayedOutput(relay *console.Relay, stream *os.File) *os.File {
	if relay != nil && console.IsTerminal(stream) {
		return relay.Output()
	}
	return stream
}

// shareTerminal gives the program the terminal whenever the program runs, whichever
// client resumes it. It returns the first state of the daemon for which done is true.
func (c *connection) shareTerminal(ctx context.Context, done func(*api.State) bool) (*api.State, error) {
	building := false
	for state := c.State(); ; {
		if state.Program != nil && state.Program.PID != c.relayedPID {
			c.relay.Replace()
			c.relayedPID = state.Program.PID
		}
		switch state.Status {
		case api.Running:
			c.relay.Resume()
		case api.Ended:
			c.relay.Reset(exitedWithError(state.Exit))
		case api.Building:
			if !building { // a second Pause could take the new program's first output for the old one's
				c.relay.Pause()
			}
		default:
			c.relay.Pause()
		}
		building = state.Status == api.Building
		if done(state) {
			return state, nil
		}
		seen := state.Seq
		var err error
		state, err = c.Await(ctx, func(now *api.State) bool { return now.Seq > seen })
		if err != nil {
			return nil, err
		}
	}
}

// exitedWithError reports whether a program has ended by itself, with an exit code other than 0.
func exitedWithError(exit *api.Exit) bool { return exit != nil && !exit.Stopped && exit.Code != 0 }
