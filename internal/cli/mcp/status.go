package mcp

// This file tells the agent what a program has done since the last result.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/cli/advice"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

// report writes the state of a program, and what is new of its output. expected
// says that the agent has had the chance to cause a match, so that a miss needs an explanation.
func (c *call) report(ctx context.Context, p *program, expected bool) {
	if p.isBuilding() {
		c.say("%s.", p.describeBuild())
		c.suggest("Call wait until it has started: later builds are quick. stop cancels the build.")
		return
	}
	state := p.State()
	secrets := c.secretsOf(p)
	c.reportProblems(p, state)
	switch {
	case !p.isAlive():
		c.reportEnd(p, state)
	case state.Stop != nil:
		c.reportStop(ctx, p, state.Stop, secrets)
	default:
		c.reportRunning(p, state)
	}
	c.reportResponse(p, secrets)
	c.reportOutput(p, secrets)

	switch {
	case p.search == nil || state.Program == nil || state.Stop != nil:
	case p.hasMatched():
		c.say("There has been no further match.")
	case expected && state.Searching || !p.isAlive():
		c.explainMiss(ctx, p, state)
	case state.Searching:
		c.suggestCause(p)
	}
}

// secretsOf returns the secrets in the record of a program. The record is read only if there is a text to hide them in.
func (c *call) secretsOf(p *program) *answer.Secrets { return answer.NewSecrets(p.record(), c.known) }

// reportProblems writes why the program has failed to start or to be searched, and the warnings of its build.
func (c *call) reportProblems(p *program, state *api.State) {
	if state.Program != nil {
		warnings := slices.DeleteFunc(slices.Clone(state.Program.Warnings), func(w string) bool { return slices.Contains(p.shownWarnings, w) })
		c.quote("Warnings", strings.Join(warnings, "\n"), maxOutput/3)
		p.shownWarnings = state.Program.Warnings
	}
	c.quote("Note", state.Notice, maxOutput/3)
	p.writeLeftovers(c.data)
	switch {
	case state.Error != "":
		c.fail(errors.New(state.Error))
	case state.Status == api.Idle && isClosed(p.started) && p.startErr != nil:
		c.fail(p.startErr)
	}
}

// reportEnd reports a program that has ended, or has never run.
func (c *call) reportEnd(p *program, state *api.State) {
	switch exit := state.Exit; {
	case state.Program == nil && p.host == nil:
		c.say("%s has not been started.", p.name)
	case state.Program == nil:
		c.say("%s could not be started.", p.name)
		// Unless the build has failed, the search may be the cause, and must not spoil the next start too.
		if failure, ok := errors.AsType[*api.Error](p.startErr); ok && failure.Cause() == 0 && p.search != nil {
			p.search = nil
			c.say("The search is off.")
		}
		c.suggest("Mend the cause, and call start again.")
	case exit == nil || exit.Stopped || exit.Detached:
		c.say("%s is no longer running under rtsearch.", p.name)
	default:
		c.say("%s has ended with exit code %d.", p.name, exit.Code)
		if exit.Code != 0 && p.host != nil && !p.host.Spec.Test {
			c.suggestUsersPrograms()
		}
	}
}

// suggestUsersPrograms names the user's programs. A second copy of a server fails, since its port is taken.
func (c *call) suggestUsersPrograms() {
	var names []string
	for _, d := range c.usersDaemons() {
		names = append(names, d.Name)
	}
	if len(names) > 0 {
		c.suggest("The user is running %s already; to use that, give it as name to the other tools.", strings.Join(names, ", "))
	}
}

func (c *call) reportRunning(p *program, state *api.State) {
	sentence := p.name + " is running"
	if ports := listPorts(p.listeners()); ports != "" {
		sentence += ", and listens on " + ports
	}
	if state.Searching {
		sentence += "; it will pause at a match"
	}
	c.say("%s.", sentence)
	if started := state.Program; started != nil && started.Command != nil && started.Probed == 0 {
		c.say("It has started no Go program with probes so far.")
	}
	if !p.ready {
		c.suggest("Call wait for more.")
	}
}

// reportStop writes where the program is paused, with the variables there.
func (c *call) reportStop(ctx context.Context, p *program, stop *api.Stop, secrets *answer.Secrets) {
	if stop.Number == p.shownStop {
		c.say("%s is still paused.", p.name)
		c.suggest("Call inspect or continue.")
		return
	}
	p.shownStop = stop.Number
	c.say("%s is paused (%s).", p.name, stop.Reason)
	var behind api.WhereResult
	var best *api.Answer
	// A match with no text, or with no record, has no line behind it.
	if stop.Match != nil && p.Call(ctx, api.MethodBehind, nil, &behind) == nil && len(behind.Answers) > 0 {
		best = &behind.Answers[0]
	}
	(&report.Text{Text: c.data}).BriefStop(hideInStop(stop, secrets), best)
	var variables []api.Variable
	if p.Call(ctx, api.MethodLocals, api.Scope{}, &variables) == nil { // inspect tells why a frame has none
		c.writeVariables(variables, secrets, maxVariables)
	}
	c.suggest("Call inspect for more, and continue when you are done.")
	if behind.Next > 0 && (p.search == nil || p.search.query.At.File == "") {
		c.latest = newQuestion(&behind, p.run())
		next := behind.Answers[behind.Next-1]
		c.data.Printf("Answer %d is %s.\n", behind.Next, c.data.Line(next.File, next.Line))
		c.suggestPause(behind.Next)
	}
}

// hideInStop returns a copy of a stop with no secret in it.
func hideInStop(original *api.Stop, secrets *answer.Secrets) *api.Stop {
	stop := *original
	stop.Message = secrets.Hide(stop.Message)
	if stop.Match == nil {
		return &stop
	}
	m := new(*stop.Match)
	stop.Match = m
	if value := secrets.Hide(m.Exact()); value != m.Exact() {
		m.Value, m.Bytes = value, nil
		m.Start, m.End, m.Offset, m.Length = 0, len(value), 0, len(value)
	}
	if s := m.Source; s != nil && s.Kind == api.ReadSource && secrets.Hide(s.Excerpt) != s.Excerpt {
		m.Source = &api.Source{Kind: s.Kind, File: s.File, Line: s.Line, Column: s.Column, Excerpt: secrets.Hide(s.Excerpt)}
	}
	return &stop
}

// writeVariables writes some variables in about limit bytes. The short values leave their room to the long ones.
func (c *call) writeVariables(variables []api.Variable, secrets *answer.Secrets, limit int) {
	const minWidth = 60
	lines := make([]string, len(variables))
	for i, v := range variables {
		lines[i] = render.Escape(fmt.Sprintf("  %s = %s", v.Name, secrets.Hide(v.Value)))
	}
	width := limit
	for width > minWidth && clippedSize(lines, width) > limit {
		width = width * 9 / 10
	}
	if len(lines) > 0 {
		c.data.Printf("Variables:\n")
	}
	for i, line := range lines {
		if clippedSize(lines[:i], width) > limit {
			c.data.Printf("  … and %d more\n", len(lines)-i)
			return
		}
		c.data.Printf("%s\n", clip(line, width))
	}
}

// clippedSize returns the size of some lines, if each is cut off at a width.
func clippedSize(lines []string, width int) (size int) {
	for _, line := range lines {
		size += min(len(line), width)
	}
	return size
}

// reportOutput writes the output that is new, or the screen if that has changed.
func (c *call) reportOutput(p *program, secrets *answer.Secrets) {
	text, end := p.outputSince(p.shownOutput)
	p.shownOutput = end
	if !p.hasTerminal() {
		cut := c.quote("Output", secrets.Hide(text), maxOutput)
		if cut {
			c.suggest("inspect with output searches the rest of the output.")
		}
		return
	}
	screen := p.host.Output.Screen()
	if screen != p.shownScreen {
		c.quote("Screen", secrets.Hide(screen), maxScreen)
	} else if p.State().Status == api.Running {
		c.say("Its screen has not changed.")
	}
	p.shownScreen = screen
}

// explainMiss says why the program's search has had no match.
func (c *call) explainMiss(ctx context.Context, p *program, state *api.State) {
	c.say("There has been no match.")
	miss := advice.MissIn(state)
	miss.Query, miss.Began, miss.Run = &p.search.query, p.search.began, p.run()
	miss.Dir, miss.ForAgent = c.data.Dir, true
	miss.Scoped = p.host != nil && len(p.host.Spec.Scope) > 0
	miss.Consult(func(_, text string) (*api.WhereResult, error) { return p.Where(ctx, text) })
	c.data.Printf("%s\n", strings.Join(miss.Findings(), "\n"))
	for _, tip := range miss.Tips() {
		c.suggest("%s", tip)
	}
	switch {
	case miss.WasShown():
		c.latest = newQuestion(miss.Result, miss.Run)
		c.suggestPause(1)
	case p.isAlive():
		c.suggest("The search is still on.")
		c.suggestCause(p)
	case p.host != nil:
		c.suggest("The search stays on for the next start of %s.", p.name)
	}
}
