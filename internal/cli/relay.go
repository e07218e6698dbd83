package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/console"
)

// newRelay returns a relay for the program of a daemon, and puts its terminal in
// the configuration. It returns nil if the program is to use this process's streams.
func newRelay(config *daemon.Config, options console.Options) (*console.Relay, error) {
	if config.PID != 0 {
		return nil, nil
	}
	relay, err := console.NewRelay(options, os.Stdin, cmp.Or(config.Streams.Stdout, os.Stdout), os.Stderr)
	if relay != nil {
		config.Streams.Terminal = relay.Terminal().Name()
	}
	return relay, err
}

// shareTerminal lets the program have the terminal whenever it runs, whichever
// client moves it. It returns the first state for which done is true.
func (l *link) shareTerminal(ctx context.Context, done func(*api.State) bool) (*api.State, error) {
	building := false
	for state := l.State(); ; {
		if state.Program != nil && state.Program.PID != l.relayed {
			l.relay.Replace()
			l.relayed = state.Program.PID
		}
		switch state.Status {
		case api.Running:
			l.relay.Resume()
		case api.Ended:
			l.relay.Reset(failed(state.Exit))
		case api.Building:
			if !building { // a second Pause could take the new program's first output for the old one's
				l.relay.Pause()
			}
		default:
			l.relay.Pause()
		}
		building = state.Status == api.Building
		if done(state) {
			return state, nil
		}
		seen := state.Seq
		var err error
		if state, err = l.Await(ctx, func(now *api.State) bool { return now.Seq > seen }); err != nil {
			return nil, err
		}
	}
}

// failed reports whether a program has ended by itself, and not with success.
func failed(exit *api.Exit) bool { return exit != nil && !exit.Stopped && exit.Code != 0 }
