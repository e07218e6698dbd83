package mcp

// This file tells the agent what a program has done since the last result.

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/cli/advice"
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
	// The flags may come from a file of the go command's, and can explain a missing version or a missing feature.
	c.quote("Built with GOFLAGS", secrets.Hide(p.goFlags), maxOutput/3)
	p.goFlags = ""
	switch {
	case !p.isAlive():
		c.reportEnd(p, state)
	case state.Stop != nil:
		c.reportStop(ctx, p, state.Stop, secrets)
	default:
		c.reportRunning(p, state)
	}
	c.reportResponses()
	c.reportOutput(p, secrets)

	switch {
	case p.search == nil || state.Program == nil || state.Stop != nil:
	case p.hasMatched():
		c.say("There has been no further match.")
		if state.Searching {
			c.suggestCause(p)
		}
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
	if !p.ready && !state.Searching { // For a search, suggestCause says what to do.
		c.suggest("Call wait for more.")
	}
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
