package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/cmd/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/daemon"
)

// A command is something to type at the prompt.
type command struct {
	name, alias string
	argument    string // how help shows it; empty if there is none
	help        string
	run         action
}

type action func(p *prompt, ctx context.Context, argument string) error

func commands() []command {
	return []command{
		{"next", "n", "[every|new|origin]", "go to the next match; Enter does the same", (*prompt).nextMatch},
		{"new", "", "", "go to the next match on a line not yet shown", with((*prompt).nextMatch, "new")},
		{"origin", "o", "", "go to the next place where the text is made or enters", with((*prompt).nextMatch, "origin")},
		{"find", "/", "[-i] [-w] [-E] TEXT", "search for another text from here on", (*prompt).findText},
		{"stack", "bt", "", "show the whole stack", (*prompt).showStack},
		{"frame", "f", "[N]", "choose a frame for locals and print, and show its source", (*prompt).chooseFrame},
		{"locals", "l", "", "show the frame's parameters and variables", (*prompt).showLocals},
		{"print", "p", "EXPR", "show the value of a Go expression", (*prompt).print},
		{"step", "s", "[in|over|out]", "go to the next line, into calls", (*prompt).step},
		{"over", "", "", "go to the next line, over calls", with((*prompt).step, "over")},
		{"out", "", "", "return to the caller", with((*prompt).step, "out")},
		{"continue", "c", "", "run on without searching; Ctrl-C pauses", (*prompt).runOn},
		{"restart", "r", "", "rebuild the program, and search it from the start", (*prompt).restart},
		{"help", "h", "", "show this list", (*prompt).showHelp},
		{"quit", "q", "", "end the program; Ctrl-D does the same", (*prompt).quit},
	}
}

func with(run action, argument string) action {
	return func(p *prompt, ctx context.Context, _ string) error { return run(p, ctx, argument) }
}

func lookupCommand(name, argument string) (command, error) {
	name = cmp.Or(name, "next")
	all := commands()
	i := slices.IndexFunc(all, func(c command) bool { return c.name == name || c.alias == name })
	if i < 0 {
		return command{}, fmt.Errorf("there is no command %q; 'help' lists them", name)
	} else if all[i].argument == "" && argument != "" {
		return command{}, fmt.Errorf("%s takes no argument", all[i].name)
	}
	return all[i], nil
}

func (p *prompt) nextMatch(ctx context.Context, where string) error {
	filter := p.filter
	if where != "" {
		if err := (*filterFlag)(&filter).Set(where); err != nil {
			return err
		}
	}
	return p.resume(ctx, func(ctx context.Context) (*daemon.Stop, error) { return p.next(ctx, filter) })
}

func (p *prompt) findText(ctx context.Context, argument string) error {
	q, err := query.Compile(parseQuery(argument))
	if err != nil {
		return err
	}
	if err := p.session.Search(q); err != nil {
		return err
	}
	p.compiled = q
	return p.nextMatch(ctx, "")
}

// parseQuery reads flags, and takes the rest of the line as the text. That may
// be in Go's quotes, which keep it from being trimmed or taken for a flag.
func parseQuery(line string) (q query.Query) {
	flags := pflag.NewFlagSet("find", pflag.ContinueOnError)
	addQueryFlags(flags, &q)
	for {
		word, rest, _ := strings.Cut(line, " ")
		if rest == "" || len(word) < 2 || word[0] != '-' || strings.Trim(word[1:], "iwE") != "" || flags.Parse([]string{word}) != nil {
			break
		}
		line = strings.TrimSpace(rest)
	}
	q.Text = line
	if unquoted, err := strconv.Unquote(line); err == nil {
		q.Text = unquoted
	} else if n := len(line); n > 2 && line[0] == line[n-1] && strings.Contains(`'"`, line[:1]) {
		q.Text = line[1 : n-1] // as a shell would have it: "\d+"
	}
	return q
}

func (p *prompt) showStack(context.Context, string) error {
	p.out.Stack(p.stop, p.frame)
	return nil
}

func (p *prompt) chooseFrame(_ context.Context, number string) error {
	n, err := strconv.Atoi(cmp.Or(number, strconv.Itoa(p.frame)))
	if err != nil || n < 0 || n >= len(p.stop.Stack) {
		return fmt.Errorf("there is no frame %s; 'stack' shows their numbers", cmp.Or(number, "here"))
	}
	p.frame = n
	p.out.Frame(p.stop.Stack[n], p.binary.Table.Edited(p.stop.Stack[n].File))
	return nil
}

func (p *prompt) showLocals(context.Context, string) error {
	variables, err := p.session.Locals(p.frame)
	if err == nil {
		p.out.Variables(variables...)
	}
	return err
}

func (p *prompt) print(_ context.Context, expr string) error {
	if expr == "" {
		return errors.New("print needs an expression, such as 'print user.Name'")
	}
	v, err := p.session.Eval(p.frame, expr)
	if err == nil {
		p.out.Variables(v)
	}
	return err
}

func (p *prompt) step(ctx context.Context, argument string) error {
	direction := cmp.Or(daemon.Direction(argument), daemon.In)
	return p.resume(ctx, func(ctx context.Context) (*daemon.Stop, error) { return p.session.Step(ctx, direction) })
}

func (p *prompt) runOn(ctx context.Context, _ string) error {
	return p.resume(ctx, p.session.Continue)
}

func (p *prompt) restart(ctx context.Context, _ string) error {
	if err := p.build(ctx); err != nil {
		return err
	}
	terminal, err := p.console.NewTerminal()
	if err != nil {
		return err
	}
	p.stop, p.frame = &daemon.Stop{Reason: daemon.Paused}, 0
	if err := p.launch(daemon.Streams{Terminal: terminal}, true); err != nil {
		return err
	}
	warn(p.out, p.binary.Table)
	probed, _ := p.binary.Table.Count()
	p.out.Hint(fmt.Sprintf("Searching %s for %s. Ctrl-C pauses the program.", render.Count(probed, "site"), render.Quote(p.compiled.Text)))
	return p.nextMatch(ctx, "")
}

func (p *prompt) showHelp(context.Context, string) error {
	var rows [][]string
	for _, c := range commands() {
		rows = append(rows, []string{"  " + c.alias, strings.TrimSpace(c.name + " " + c.argument), c.help})
	}
	p.out.Table(rows)
	return nil
}

func (p *prompt) quit(context.Context, string) error {
	p.done = true
	return nil
}
