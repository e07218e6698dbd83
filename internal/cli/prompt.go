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
	"sync"
	"sync/atomic"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
	"github.com/rtsearch/rtsearch/internal/cli/console"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/cli/takeover"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A prompt lets a person drive a daemon in this process. It follows the daemon's state, whichever client
// changes that state. The terminal belongs to the program while the program runs, and otherwise to the prompt.
type prompt struct {
	*search
	console *console.Console
	out     *report.Text
	watcher takeover.PromptWatcher
	ctrlC   atomic.Pointer[context.CancelFunc] // ends the wait for the running program

	isCommand bool // the program is a command, which gets Ctrl-C and all signals as in a plain run

	stop  *api.Stop // the stop that was shown last
	frame int       // the index of the frame that locals and print look at
	done  bool      // the user has quit, or the program is over
	hint  string    // the hint on commands that was shown last

	answers     *api.WhereResult // the result of a "where" since the last match, for "back"
	sought      *api.Pause       // what "back" has asked for, until there is a match
	lateMention chan string      // see showStop; nil if nothing more is to be said of the stop
	slowRecord  bool             // the record has taken too long to be waited for at each stop
}

// promptFrames is how many frames the prompt shows with a stop.
const promptFrames = 8

// runWithPrompt starts a program, and gives the user a prompt whenever the program pauses.
// The exit code tells how the search went, or is the program's own if s has no query.
func runWithPrompt(ctx context.Context, terminal *console.Console, config daemon.Config, s *search) (err error) {
	p := &prompt{search: s, console: terminal, stop: new(api.Stop), isCommand: config.Command != nil}
	p.out = &report.Text{Text: render.NewText(os.Stdout, os.Stdout), MaxFrames: promptFrames}
	keyboard := console.Options{Pause: p.pressCtrlC, OwnKeyboard: console.IsTerminal(os.Stdin)}
	if p.isCommand {
		keyboard = console.Options{Prompt: true, Suspend: true}
	}
	config.Streams.ReplayInput = true
	s.connection, err = startDaemon(ctx, config, keyboard)
	if err != nil {
		return err
	}
	defer s.disconnect()
	if p.isCommand {
		var release context.CancelFunc
		ctx, release = s.forwardSignals(ctx)
		defer release()
	}
	p.observe(p.watcher.Observe)
	if err := p.run(ctx); err != nil {
		return err
	}
	if p.query == nil {
		last := p.endDaemon()
		return reportExit(p.out, last)
	}
	p.matches, p.takeover = p.watcher.Result()
	if p.takeover == nil {
		p.query = cmp.Or(p.State().Query, p.query)
	}
	if p.continued && p.matches == 0 {
		p.out.Warning("nothing was searched after 'continue'; 'next' runs on and searches")
	}
	return p.conclude(p.out)
}

// run starts the program, and then reads and performs commands until the user quits or the program is over.
func (p *prompt) run(ctx context.Context) error {
	// Between commands, Ctrl-C must not end this process with the terminal in disorder.
	_, release := withInterrupt(ctx)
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
		}
		movedOn := errors.Is(err, context.Canceled)
		if err != nil && !movedOn {
			return err
		}
		err = p.perform(ctx, func(ctx context.Context) error {
			if movedOn {
				p.out.Hint(describeMove(p.State()))
				return nil
			}
			return p.execute(ctx, line)
		})
		if err != nil && p.State().Status == api.Ended {
			return err
		}
		if err != nil {
			p.out.Problem(err)
		}
	}
	return nil
}

// describeMove says why the program has left the stop that the prompt was at, given the state since.
func describeMove(state *api.State) string {
	switch {
	case state.Notice != "":
		return "No longer paused: " + state.Notice + "."
	case state.Exit != nil && !state.Exit.Stopped:
		return "The program has ended during the pause."
	}
	return "Another client has moved the program on."
}

// begin builds and starts the program, and lets it run.
func (p *prompt) begin(ctx context.Context) error {
	state, err := p.startProgram(ctx, api.MethodStart, holdAtEntry, &p.output)
	if err != nil {
		return err
	}
	if p.isCommand {
		p.showLaterWarnings(state, p.out.Text)
	}
	return p.letRun(ctx, state, p.query, p.filter)
}

// letRun resumes a program that has just been started, and searches it if there is a query.
func (p *prompt) letRun(ctx context.Context, state *api.State, q *api.Query, filter api.Filter) (err error) {
	render.Warn(p.out, state.Program.Warnings)
	p.noteEachPackage(state, p.out.Text)
	p.out.Hint(describeStart(state, q))
	if q == nil {
		_, err = p.Do(ctx, api.MethodContinue, nil)
	} else {
		_, err = p.Do(ctx, api.MethodFind, api.FindParams{Query: *q, NextParams: api.NextParams{Filter: filter, Async: true}})
	}
	return err
}

// describeStart says what a program that has just been started is run for. q may be nil.
func describeStart(state *api.State, q *api.Query) string {
	name := render.Escape(state.Name)
	isCommand := state.Program.Command != nil
	if isCommand {
		name = render.Escape(filepath.Base(state.Program.Command[0]))
	}
	switch {
	case q == nil && isCommand:
		return "Running " + name + ". In another terminal, ask 'rtsearch where TEXT', or pause it with 'rtsearch find TEXT'."
	case q == nil:
		return "Running " + name + ". Search it with 'rtsearch find TEXT' in another terminal, or pause it here with Ctrl-C."
	case isCommand:
		return describeSearch(q, "what "+name+" starts") + "."
	}
	return describeSearch(q, render.Count(state.Program.Sites, "site")) + ". Ctrl-C pauses the program."
}

// describeSearch says what a query looks for, given some words for the whole program.
func describeSearch(q *api.Query, where string) string {
	if q.At.Line != 0 {
		where = fmt.Sprintf("%s:%d", filepath.Base(q.At.File), q.At.Line)
	}
	if q.Failing {
		return "Running until " + where + " fails"
	}
	if q.Exact() == "" {
		return "Running to " + where
	}
	return "Searching " + where + " for " + render.Quote(q.Exact())
}

// commandHint names the commands that a newcomer needs first.
func commandHint(state *api.State) string {
	last := "help: all commands.  quit: leave."
	if state.Program != nil && state.Program.Command != nil { // The user's reloader is meant to outlast a search.
		last = "help: all commands.  quit: end the command."
	}
	if state.Query == nil {
		return "find TEXT: search.  continue: run on.  " + last
	}
	return "Enter: next match.  " + last
}

// readLine reads a command. It returns [context.Canceled] if another client moves the program away from its
// stop.
func (p *prompt) readLine(ctx context.Context) (string, error) {
	if hint := commandHint(p.State()); hint != p.hint {
		p.out.Hint(hint)
		p.hint = hint
	}
	ctx, cancel := context.WithCancel(ctx)
	var mentioning sync.WaitGroup
	defer mentioning.Wait() // the terminal may be the program's next
	defer cancel()
	mentioning.Go(func() { p.mentionLate(ctx) })
	shown := p.stop.Number
	go func() {
		defer cancel()
		_, _ = p.Await(ctx, func(state *api.State) bool { return state.Stop == nil || state.Stop.Number != shown })
	}()
	return p.console.ReadLine(ctx)
}

// execute runs the command on a line. "/TEXT" is short for "find TEXT".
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

// perform runs an action. If the program has then left its stop, perform follows it to the next stop, and
// shows that.
func (p *prompt) perform(ctx context.Context, action func(context.Context) error) error {
	untilCtrlC, release := withInterrupt(ctx)
	defer release()
	if p.isCommand {
		untilCtrlC = ctx
	}
	if err := p.watcher.Act(func() error { return action(ctx) }); err != nil || p.done {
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
		if p.sought != nil {
			p.out.Notef("the program has ended without pausing at %s; it may not have done the same again", p.out.Line(p.sought.File, p.sought.Line))
		}
	case state.Stop.Number == p.stop.Number && state.Error != "": // a restart has failed, and left the old program
		return errors.New(state.Error)
	default:
		p.showStop(ctx, state.Stop)
	}
	return nil
}

// pressCtrlC is called by the relay when it reads a Ctrl-C. The relay reads keys only during follow, which
// has set p.ctrlC.
func (p *prompt) pressCtrlC() { (*p.ctrlC.Load())() }

// follow gives the terminal to the program until the program pauses or ends. When untilCtrlC
// is cancelled, follow pauses the program. If --timeout passes during a search, it sets p.timedOut.
func (p *prompt) follow(ctx, untilCtrlC context.Context) (*api.State, error) {
	untilCtrlC, interrupt := context.WithCancel(untilCtrlC)
	defer interrupt()
	p.ctrlC.Store(&interrupt)
	defer p.relay.Pause()
	if p.State().Searching {
		var cancel context.CancelFunc
		untilCtrlC, cancel = p.withTimeout(untilCtrlC)
		defer cancel()
	}
	announced := 0
	state, err := p.shareTerminal(untilCtrlC, func(state *api.State) bool {
		if state.Repeats > announced {
			announced = state.Repeats
			p.relay.Interject(func() { p.out.Hint("(" + report.PassedOver(announced) + " so far; still searching)") })
		}
		return state.Settled()
	})
	p.timedOut = errors.Is(err, context.DeadlineExceeded)
	if errors.Is(err, context.Canceled) && ctx.Err() == nil {
		_, _ = p.Do(ctx, api.MethodPause, nil) // the program may have just ended
		return p.Await(ctx, (*api.State).Settled)
	}
	return state, err
}
