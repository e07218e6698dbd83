package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A prompt lets a person drive a daemon. It follows the daemon's state, whoever
// changes that: the terminal is the program's while it runs, and else the prompt's.
type prompt struct {
	*search
	console *console.Console
	out     *render.Text
	watcher promptWatcher
	ctrlC   atomic.Pointer[context.CancelFunc] // ends the wait for the running program

	stop   *api.Stop // the last one that was shown
	frame  int       // the one that locals and print look at
	done   bool      // the user has quit, or the program is over
	hinted bool
	ranOn  bool // the user has let the program run with the search off
}

// attend runs a program with a prompt. If s has no query, it ends as the program does.
func attend(ctx context.Context, terminal *console.Console, config daemon.Config, s *search) (err error) {
	p := &prompt{search: s, console: terminal, out: render.NewText(os.Stdout, os.Stdout), stop: new(api.Stop)}
	keyboard := console.Options{Pause: p.pressCtrlC, OwnKeyboard: console.IsTerminal(os.Stdin)}
	if s.link, err = host(ctx, config, keyboard); err != nil {
		return err
	}
	defer s.close()
	p.out.MaxFrames = 8
	p.observe(p.watcher.observe)
	if err := p.run(ctx); err != nil {
		return err
	}
	if p.query == nil {
		return farewell(p.out, p.end())
	}
	p.matches, p.takeover = p.watcher.result()
	if p.takeover == nil {
		p.query = cmp.Or(p.State().Query, p.query)
	}
	if p.ranOn && p.matches == 0 {
		p.out.Warning("nothing was searched after 'continue'; 'next' runs on and searches")
	}
	return p.conclude(p.out)
}

func (p *prompt) run(ctx context.Context) error {
	// Between commands, Ctrl-C must not end us with the terminal in disorder.
	_, release := interruptible(ctx)
	defer release()
	if _, err := p.Do(ctx, api.MethodAttend, api.AttendParams{On: true}); err != nil {
		return err
	}
	if err := p.perform(ctx, p.begin); err != nil {
		return err
	}
	for !p.done && ctx.Err() == nil {
		line, err := p.readLine(ctx)
		if errors.Is(err, io.EOF) || ctx.Err() != nil {
			break
		} else if err != nil && !errors.Is(err, context.Canceled) {
			return err
		}
		err = p.perform(ctx, func(ctx context.Context) error {
			if err != nil {
				p.out.Hint("Another client has moved the program on.")
				return nil
			}
			return p.execute(ctx, line)
		})
		if err != nil && p.State().Status == api.Ended {
			return err
		} else if err != nil {
			p.out.Problem(err)
		}
	}
	return nil
}

func (p *prompt) begin(ctx context.Context) error {
	state, err := p.start(ctx, api.MethodStart, true, &p.output)
	if err != nil {
		return err
	}
	return p.release(ctx, state, p.query, p.filter)
}

// release lets a program that has just started run.
func (p *prompt) release(ctx context.Context, state *api.State, q *api.Query, filter api.Filter) (err error) {
	warn(p.out, state.Program.Warnings)
	if q == nil {
		p.out.Hint(fmt.Sprintf("Running %s. Search it with 'rtsearch find TEXT' in another terminal, or pause it here with Ctrl-C.", state.Name))
		_, err = p.Do(ctx, api.MethodContinue, nil)
	} else {
		p.out.Hint(searching(q, state.Program.Sites) + ". Ctrl-C pauses the program.")
		_, err = p.Do(ctx, api.MethodFind, api.FindParams{Query: *q, NextParams: api.NextParams{Filter: filter, Async: true}})
	}
	return err
}

func searching(q *api.Query, sites int) string {
	where := render.Count(sites, "site")
	if q.At.Line != 0 {
		where = fmt.Sprintf("%s:%d", filepath.Base(q.At.File), q.At.Line)
	}
	if q.Exact() == "" {
		return "Running to " + where
	}
	return "Searching " + where + " for " + render.Quote(q.Exact())
}

// readLine reads a command. It is cancelled if the program leaves its stop.
func (p *prompt) readLine(ctx context.Context) (string, error) {
	if !p.hinted {
		p.out.Hint("Enter: next match.  help: all commands.  quit: leave.")
		p.hinted = true
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	shown := p.stop.Number
	go func() {
		defer cancel()
		_, _ = p.Await(ctx, func(state *api.State) bool { return state.Stop == nil || state.Stop.Number != shown })
	}()
	return p.console.ReadLine(ctx)
}

func (p *prompt) execute(ctx context.Context, line string) error {
	name, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
	if text, ok := strings.CutPrefix(strings.TrimSpace(line), "/"); ok {
		name, argument = "find", text
	}
	command, err := lookupCommand(name, argument)
	if err != nil {
		return err
	}
	return command.run(p, ctx, strings.TrimSpace(argument))
}

// perform runs an action, and then follows the program to its next stop.
func (p *prompt) perform(ctx context.Context, action func(context.Context) error) error {
	untilCtrlC, release := interruptible(ctx)
	defer release()
	if err := p.watcher.act(func() error { return action(ctx) }); err != nil || p.done {
		return err
	}
	state := p.State()
	if state.Stop != nil && state.Stop.Number == p.stop.Number {
		return nil
	}
	state, err := p.follow(ctx, untilCtrlC)
	switch {
	case ctx.Err() != nil, p.timedOut, errors.Is(err, client.ErrClosed):
		p.done = true
	case err != nil:
		return err
	case state.Stop == nil:
		p.done = true
		if state.Error != "" {
			return errors.New(state.Error)
		}
	default:
		p.stop, p.frame = state.Stop, state.Stop.Focus
		p.out.Stop(p.stop)
	}
	return nil
}

// pressCtrlC is called by the relay, which reads keys only during follow.
func (p *prompt) pressCtrlC() { (*p.ctrlC.Load())() }

// follow gives the terminal to the program until it stops.
func (p *prompt) follow(ctx, untilCtrlC context.Context) (*api.State, error) {
	untilCtrlC, interrupt := context.WithCancel(untilCtrlC)
	defer interrupt()
	p.ctrlC.Store(&interrupt)
	defer p.relay.Pause()
	if p.State().Searching {
		var cancel context.CancelFunc
		untilCtrlC, cancel = p.patience(untilCtrlC)
		defer cancel()
	}
	state, err := p.shareTerminal(untilCtrlC, (*api.State).Settled)
	p.timedOut = errors.Is(err, context.DeadlineExceeded)
	if errors.Is(err, context.Canceled) {
		_, _ = p.Do(ctx, api.MethodPause, nil) // the program may have just ended
		return p.Await(ctx, (*api.State).Settled)
	}
	return state, err
}
