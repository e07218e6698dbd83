package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/rtsearch/rtsearch/cmd/rtsearch/internal/console"
	"github.com/rtsearch/rtsearch/cmd/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/daemon"
)

// A prompt lets a person drive a search.
type prompt struct {
	*search
	console *console.Console
	out     *render.Text

	stop   *daemon.Stop
	frame  int  // the one that locals and print look at
	done   bool // the user has quit, or the program is over
	hinted bool
}

func newPrompt(s *search, c *console.Console) *prompt {
	out := render.NewText(os.Stdout, os.Stdout)
	out.MaxFrames = 8
	return &prompt{search: s, console: c, out: out}
}

func (p *prompt) run(ctx context.Context) error {
	// Between commands, Ctrl-C must not end us with the terminal in disorder.
	_, release := interruptible(ctx)
	defer release()
	if err := p.execute(ctx, "restart"); err != nil {
		return err
	}
	for !p.done && ctx.Err() == nil {
		if !p.hinted {
			p.out.Hint("Enter: next match.  help: all commands.  quit: end the program.")
			p.hinted = true
		}
		line, err := p.console.ReadLine(ctx)
		if errors.Is(err, io.EOF) || ctx.Err() != nil {
			break
		} else if err != nil {
			return err
		}
		if err := p.execute(ctx, line); err != nil && p.session == nil {
			return err
		} else if err != nil {
			p.out.Problem(err)
		}
	}
	return p.conclude(p.out, p.stop.Reason == daemon.Exited)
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
	ctx, release := interruptible(ctx)
	defer release()
	return command.run(p, ctx, strings.TrimSpace(argument))
}

// resume gives the terminal to the program until it stops, and shows where.
func (p *prompt) resume(ctx context.Context, run func(context.Context) (*daemon.Stop, error)) error {
	ctx, reclaim, err := p.console.Lend(ctx)
	if err != nil {
		return err
	}
	stop, err := run(ctx)
	reclaim()
	if err != nil {
		return err
	}
	p.stop, p.frame = stop, stop.Focus
	switch {
	case stop.Reason == daemon.Exited, p.timedOut:
		p.done = true
	case stop.Reason == daemon.Matched:
		p.out.Match(stop, p.binary.Table.Edited(stop.Match.Site.File))
	default:
		p.out.Stop(stop, len(stop.Stack) > 0 && p.binary.Table.Edited(stop.Stack[stop.Focus].File))
	}
	return nil
}
