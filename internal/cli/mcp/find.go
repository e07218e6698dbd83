package mcp

import (
	"context"
	"errors"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/mcp/host"
)

type findArgs struct {
	Text       string `json:"text,omitempty" jsonschema:"A short part of the text, without times or ids"`
	Regexp     bool   `json:"regexp,omitempty"`
	IgnoreCase bool   `json:"ignoreCase,omitempty"`
	At         string `json:"at,omitempty" jsonschema:"FILE:LINE: only there; with no text, a breakpoint"`
	Answer     int    `json:"answer,omitempty" jsonschema:"In place of text: the number of an answer in the last result, from 1. May restart the program"`
	Stop       string `json:"stop,omitempty" jsonschema:"At all distinct matches (default), only on new lines, or only where the text is made"`
	programArg
}

func (c *call) find(ctx context.Context, args findArgs) error {
	switch {
	case args.Answer != 0 && (args.Text != "" || args.At != ""):
		return misuse("answer takes the place of text and at. Give only answer.")
	case args.Answer != 0:
		return c.findAnswer(ctx, args.Answer)
	case args.Text == "" && args.At == "":
		return misuse("Give text, at or answer.")
	}
	p, err := c.choose(ctx, args.Name)
	if err != nil && !errors.Is(err, errNoProgram) {
		return err
	}
	s, err := c.newSearch(args)
	if err != nil {
		return err
	}
	if p == nil || !p.isAlive() {
		c.keepForStart(s, p)
		return nil
	}
	if err := p.awaitRequest(ctx); err != nil {
		return err
	}
	c.noteIfShown(ctx, p, s)
	params := api.FindParams{Query: s.query, NextParams: api.NextParams{Filter: s.filter, Async: true}}
	if err := c.beginSearch(ctx, p, s, api.MethodFind, params); err != nil {
		return err
	}
	c.say("%s has been set to pause at the next match.", p.name)
	return c.concludeFind(ctx, p)
}

// heldResponseWait is how long find waits for the response to a request that a pause has held up.
const heldResponseWait = 3 * time.Second

// concludeFind says how to cause the match in a program. A new search ends a pause, so it first tells what has come of any request.
func (c *call) concludeFind(ctx context.Context, p *program) error {
	if c.findProgram((*program).hasExchange) == nil {
		c.suggestCause(p)
		return nil
	}
	return c.awaitAndReport(ctx, c.followRequest(p), waiting{limit: new(heldResponseWait), searchIsNew: true})
}

// awaitRequest waits until the daemon has taken the request to start, which must not overtake a later one.
func (p *program) awaitRequest(ctx context.Context) error {
	for ctx.Err() == nil && p.State().Status == api.Idle && !isClosed(p.started) {
		p.awaitChange(ctx, p.State())
	}
	return ctx.Err()
}

// keepForStart keeps a search for the next start. ended is the program that the search was meant for, or nil.
func (c *call) keepForStart(s *search, ended *program) {
	c.pending = s
	c.say("The search is set for the next start, since no program is running.")
	if ended != nil && ended.host != nil {
		c.suggest("Call start, with restart true to run %s as before.", ended.name)
	} else {
		c.suggest("Call start.")
	}
}

// beginSearch calls a method that sets the query of a search, and does not wait for a match.
func (c *call) beginSearch(ctx context.Context, p *program, s *search, method string, params any) error {
	s.began, s.earlierMatches = time.Now(), p.State().Matches
	// If the daemon has set the search, the server must know of it, even if the call is cancelled.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), startWait)
	defer cancel()
	defer context.AfterFunc(c.ended, cancel)()
	state, err := p.Do(ctx, method, params)
	if err != nil {
		return err
	}
	if state.Query != nil {
		s.query = *state.Query // It has the whole path of the file.
	}
	if state.Status == api.Building {
		s.began = time.Time{}
	}
	p.search, c.pending = s, nil
	return nil
}

// noteIfShown says so if the program has shown the text of a search already. It may never show it again.
func (c *call) noteIfShown(ctx context.Context, p *program, s *search) {
	var result api.WhereResult
	if s.query.At.File != "" || p.Call(ctx, api.MethodWhere, api.WhereParams{Query: &s.query}, &result) != nil || !result.Found() {
		return
	}
	best := result.Answers[0]
	c.data.Printf("Last shown from %s.\n", c.data.Line(best.File, best.Line))
	c.suggest("The text has been shown before, so where can answer now.")
}

// suggestCause says how to get a match in a program that is searched.
func (c *call) suggestCause(p *program) {
	switch {
	case !p.ready && (p.host.Spec.Test || p.isBuilding()):
		c.suggest("Call wait.")
	case !p.ready && !p.hasTerminal() && len(p.listeners()) == 0:
		c.suggest("It is still starting up. If the text takes a request, call send; if it comes by itself, call wait.")
	case !p.ready && p.hasTerminal():
		c.suggest("It is still starting up. Call wait, and then type with send if the text takes that.")
	case p.hasTerminal():
		c.suggest("Cause the match with send.")
	case host.KnowsListeners && len(p.listeners()) == 0:
		c.suggest("Cause the match, and call wait.")
	default:
		c.suggest("Cause it with send. A request of your own blocks at the pause: run it in the background, and call wait.")
	}
}
