package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
)

// A promptCommand is a command that the user can type at the prompt.
type promptCommand struct {
	name, alias string
	argument    string // how the help shows the argument; empty if the command takes none
	help        string
	run         promptAction
}

// A promptAction performs a command. The argument is the rest of the typed line.
type promptAction func(p *prompt, ctx context.Context, argument string) error

// promptCommands lists the commands in the order of the help. It is a
// function, because a variable would refer to itself by way of showHelp.
func promptCommands() []promptCommand {
	return []promptCommand{
		{"next", "n", "[every|new|origin]", "go to the next match that is no repeat; Enter does the same", (*prompt).nextMatch},
		{"new", "", "", "go to the next match on a line not yet shown", withArgument((*prompt).nextMatch, "new")},
		{"origin", "o", "", "go to the next place where the text is made or enters", withArgument((*prompt).nextMatch, "origin")},
		{"find", "/", "[-iwEF] [--exact] TEXT", "search for another text from here on", (*prompt).findText},
		{"where", "w", "TEXT", "name the line behind a text that has been shown", (*prompt).where},
		{"back", "b", "[N]", "pause at the line behind this text, or at an answer of where", (*prompt).back},
		{"mute", "m", "[FILE:LINE]", "pass over the matches of this line, or another", changeMuted(api.MethodMute)},
		{"unmute", "", "[FILE:LINE]", "undo mute for all lines, or one", changeMuted(api.MethodUnmute)},
		{"stack", "bt", "", "show the whole stack", (*prompt).showStack},
		{"frame", "f", "[N]", "choose a frame for locals and print, and show its source", (*prompt).chooseFrame},
		{"locals", "l", "", "show the frame's parameters and variables", (*prompt).showLocals},
		{"print", "p", "EXPR", "show the value of a Go expression", (*prompt).print},
		{"step", "s", "[in|over|out]", "go to the next line, into calls", (*prompt).step},
		{"over", "", "", "go to the next line, over calls", withArgument((*prompt).step, "over")},
		{"out", "", "", "return to the caller", withArgument((*prompt).step, "out")},
		{"continue", "c", "", "run on without searching; Ctrl-C pauses", (*prompt).continueRunning},
		{"restart", "r", "", "rebuild the program, and search it from the start", (*prompt).restart},
		{"help", "h", "", "show this list", (*prompt).showHelp},
		{"quit", "q", "", "end the program, or leave one that was attached to; Ctrl-D does the same", (*prompt).quit},
	}
}

// helpUnderExec holds the help of the commands that act otherwise on the COMMAND of exec.
var helpUnderExec = map[string]string{
	"continue": "run on without searching; Ctrl-C then goes to the command",
	"restart":  "end the command, run it again, and search it from the start",
	"quit":     "end the command and what it has started; Ctrl-D does the same",
}

// helpFor returns what the command does to a program, which may be nil.
func (c promptCommand) helpFor(program *api.Program) string {
	if program != nil && program.Command != nil {
		return cmp.Or(helpUnderExec[c.name], c.help)
	}
	return c.help
}

// otherNames maps what users also type for a command, because the shell has it, to the command's name.
var otherNames = map[string]string{"eval": "print", "exit": "quit"}

// withArgument returns an action that calls run with a fixed argument.
func withArgument(run promptAction, argument string) promptAction {
	return func(p *prompt, ctx context.Context, _ string) error { return run(p, ctx, argument) }
}

// lookupCommand returns the command with a name or an alias, and checks that it may have the argument. No
// name means "next".
func lookupCommand(name, argument string) (promptCommand, error) {
	name = cmp.Or(otherNames[name], name, "next")
	all := promptCommands()
	i := slices.IndexFunc(all, func(c promptCommand) bool { return c.name == name || c.alias == name })
	if i < 0 {
		return promptCommand{}, fmt.Errorf("there is no command %q; 'help' lists them", name)
	}
	if all[i].argument == "" && argument != "" {
		return promptCommand{}, fmt.Errorf("%s takes no argument", all[i].name)
	}
	return all[i], nil
}

// request sends the daemon a request, and drops the answer. The prompt learns the outcome by following the
// state.
func (p *prompt) request(ctx context.Context, method string, params any) error {
	_, err := p.Do(ctx, method, params)
	return err
}

func (p *prompt) nextMatch(ctx context.Context, where string) error {
	filter := cmp.Or(api.Filter(where), p.State().Filter.ForPerson(p.filter))
	return p.request(ctx, api.MethodNext, api.NextParams{Filter: filter, Async: true})
}

func (p *prompt) findText(ctx context.Context, argument string) error {
	p.began, p.sought = time.Now(), nil
	q := parseQuery(argument)
	p.mentionShown(ctx, &q)
	next := api.NextParams{Filter: p.filter, Async: true}
	return p.request(ctx, api.MethodFind, api.FindParams{Query: q, NextParams: next})
}

// parseQuery reads the flags at the start of a line, and takes the rest as the text. The
// text may be in Go's quotes, which keep it from being trimmed or taken for a flag.
func parseQuery(line string) (q api.Query) {
	flags := pflag.NewFlagSet("find", pflag.ContinueOnError)
	addQueryFlags(flags, &q)
	for {
		word, rest, _ := strings.Cut(line, " ")
		isFlag := word == "--exact" || len(word) > 1 && word[0] == '-' && strings.Trim(word[1:], "iwEF") == ""
		if rest == "" || !isFlag || flags.Parse([]string{word}) != nil {
			break
		}
		line = strings.TrimSpace(rest)
	}
	q.SetText(unquote(line))
	return q
}

// unquote takes the quotes off a text that was typed, if it has any.
func unquote(text string) string {
	if unquoted, err := strconv.Unquote(text); err == nil {
		return unquoted
	}
	if n := len(text); n > 2 && text[0] == text[n-1] && strings.Contains(`'"`, text[:1]) {
		return text[1 : n-1] // quoted as for a shell, and not valid in Go, such as "\d+"
	}
	return text
}

func (p *prompt) where(ctx context.Context, argument string) error {
	if argument == "" {
		return errors.New("where needs a text that the program has shown; for the stack, use 'stack'")
	}
	ctx, release := withInterrupt(ctx)
	defer release()
	text := unquote(argument)
	result, err := p.Where(ctx, text)
	if err == nil {
		p.answers = result
		report := newReport(runOf(p.State().Program), text, result)
		report.AtPrompt = true
		report.Write(p.out.Text)
	}
	return err
}

func (p *prompt) showStack(context.Context, string) error {
	p.out.Stack(&p.stop.Stack, p.frame)
	return nil
}

func (p *prompt) chooseFrame(_ context.Context, number string) error {
	n, err := strconv.Atoi(cmp.Or(number, strconv.Itoa(p.frame)))
	if err != nil || n < 0 || n >= len(p.stop.Frames) {
		return fmt.Errorf("there is no frame %s; 'stack' shows their numbers", cmp.Or(number, "here"))
	}
	p.frame = n
	p.out.Frame(p.stop.Frames[n])
	return nil
}

func (p *prompt) showLocals(ctx context.Context, _ string) error {
	var variables []api.Variable
	err := p.Call(ctx, api.MethodLocals, api.Scope{Frame: &p.frame}, &variables)
	if err == nil {
		p.out.Variables(variables...)
	}
	return err
}

func (p *prompt) print(ctx context.Context, expr string) error {
	if expr == "" {
		return errors.New("print needs an expression, such as 'print user.Name'")
	}
	var v api.Variable
	err := p.Call(ctx, api.MethodEval, api.EvalParams{Expr: expr, Scope: api.Scope{Frame: &p.frame}}, &v)
	if err == nil {
		p.out.Variables(v)
	}
	return err
}

func (p *prompt) step(ctx context.Context, argument string) error {
	return p.request(ctx, api.MethodStep, api.StepParams{Direction: cmp.Or(api.Direction(argument), api.In), Async: true})
}

func (p *prompt) continueRunning(ctx context.Context, _ string) error {
	p.continued = true
	return p.request(ctx, api.MethodContinue, nil)
}

func (p *prompt) restart(ctx context.Context, _ string) error {
	state, err := p.startProgram(ctx, api.MethodRestart, holdAtEntry, &p.output)
	if err != nil {
		return err
	}
	p.began, p.continued = time.Time{}, false
	return p.letRun(ctx, state, state.Query, state.Filter)
}

// changeMuted returns the action of mute or of unmute, given the method of the API.
func changeMuted(method string) promptAction {
	return func(p *prompt, ctx context.Context, argument string) error {
		line, err := parseLine(argument)
		if err != nil {
			return err
		}
		state, err := p.Do(ctx, method, line)
		if err == nil {
			p.out.Hint(render.Count(len(state.Muted), "line") + " muted.")
		}
		return err
	}
}

func (p *prompt) showHelp(context.Context, string) error {
	var rows [][]string
	for _, c := range promptCommands() {
		rows = append(rows, []string{"  " + c.alias, strings.TrimSpace(c.name + " " + c.argument), c.helpFor(p.State().Program)})
	}
	p.out.Table(rows)
	return nil
}

func (p *prompt) quit(context.Context, string) error {
	p.done = true
	return nil
}
