package mcp

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/mcp/host"
	"github.com/rtsearch/rtsearch/internal/source"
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

// A search is a query of the agent's.
type search struct {
	query  api.Query
	filter api.Filter
	source string // the text of the file of query.At when the search was set

	began          time.Time // zero if the search began with the run
	earlierMatches int       // how many matches the daemon had reported before
}

// newSearch checks the parameters of a search.
func (c *call) newSearch(args findArgs) (*search, error) {
	q := api.Query{Text: args.Text, Regexp: args.Regexp, IgnoreCase: args.IgnoreCase}
	if args.At != "" {
		var err error
		q.At, err = c.parseLine(args.At, "at")
		if err != nil {
			return nil, err
		}
	}
	if _, err := daemon.CompileQuery(q); err != nil {
		return nil, misusef("Cannot search for that: %v.", err)
	}
	c.remember(args.Text)
	return searchFor(q, cmp.Or(api.Filter(args.Stop), api.Distinct)), nil
}

func searchFor(q api.Query, filter api.Filter) *search {
	text, _ := os.ReadFile(q.At.File) // Without it, the line is not followed through edits.
	return &search{query: q, filter: filter, source: string(text)}
}

// parseLine parses FILE:LINE, given the parameter that has it.
func (s *server) parseLine(text, parameter string) (api.Line, error) {
	file, line, ok := source.CutLine(text)
	if !ok {
		return api.Line{}, misusef("Give %s as FILE:LINE, such as main.go:12.", parameter)
	}
	return api.Line{File: s.locate(file), Line: line}, nil
}

// fromStart returns the same search for a new daemon.
func (s *search) fromStart() *search { return searchFor(s.query, s.filter) }

// followEdits returns a search whose line is where it has moved to since the search was set.
// If the line itself has been edited, the result searches for the text on any line, or is nil.
func (c *call) followEdits(old *search) *search {
	s := old.fromStart()
	if s.source == old.source || old.source == "" {
		return s
	}
	var ok bool
	s.query.At.Line, ok = source.FollowLine(old.source, s.source, s.query.At.Line)
	switch {
	case ok:
		return s
	case s.query.Text == "":
		c.say("The line of the search has been edited, so the search is off.")
		return nil
	}
	c.say("The line of the search has been edited, so any line with the text matches.")
	return searchFor(api.Query{Text: s.query.Text, Regexp: s.query.Regexp, IgnoreCase: s.query.IgnoreCase}, s.filter)
}

// hasMatched reports whether the program's search, which must be on, has had a match.
func (p *program) hasMatched() bool { return p.State().Matches > p.search.earlierMatches }

// clearSearch turns the agent's search off, unless another client has replaced it.
func (p *program) clearSearch(ctx context.Context) error {
	s, present := p.search, p.State().Query
	p.search = nil
	if s == nil || present == nil || !present.Equal(s.query) {
		return nil
	}
	_, err := p.Do(ctx, api.MethodClear, nil)
	return err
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
	c.say("%s will pause at the next match.", p.name)
	c.suggestCause(p)
	return nil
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
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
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
	case !p.ready:
		c.suggest("Call wait.")
	case p.hasTerminal():
		c.suggest("Cause the match with send.")
	case host.KnowsListeners && len(p.listeners()) == 0:
		c.suggest("Cause the match, and call wait.")
	default:
		c.suggest("Cause it with send. A request of your own blocks at the pause: run it in the background, and call wait.")
	}
}

// findAnswer searches for an answer of the latest question.
func (c *call) findAnswer(ctx context.Context, number int) error {
	if c.latest == nil {
		return misuse("There are no answers yet. Call where first, or give text.")
	}
	pause, run, err := c.latest.pauseAt(number)
	if err != nil {
		return err
	}
	s := searchFor(pause.Query(), api.Every)
	p, err := c.programOf(ctx, run)
	switch {
	case err != nil:
		return err
	case p == nil || p.isGone():
		c.keepForStart(s, p)
		return nil
	}
	restarts := p.needsRestart(pause)
	if restarts && p.host == nil {
		return misusef("That line will not run again unless %s is restarted, and only the user can restart it. "+
			"You can call start for a copy of your own, with the parameter find.", p.name)
	}
	if restarts {
		pause.Trigger = ""
	}
	if err := c.beginSearch(ctx, p, s, api.MethodBack, api.BackParams{Pause: &pause, Async: true}); err != nil {
		return err
	}
	if restarts {
		p.beginRun()
		c.say("%s is being restarted, and will pause at answer %d.", p.name, number)
	} else {
		c.say("%s will pause at answer %d.", p.name, number)
	}
	// If the line is in another service, the text is still to be caused in the program that has shown it.
	if asked := c.ownerOf(c.latest.run); asked != nil && asked.isAlive() && !restarts {
		p = asked
		c.use(p)
	}
	c.suggestCause(p)
	return nil
}

// needsRestart reports whether only a restart makes the line of a pause run again.
func (p *program) needsRestart(pause api.Pause) bool {
	switch {
	case !p.isAlive() || pause.Trigger == "":
		return true
	case p.host == nil || pause.Trigger == api.Pending:
		return false
	}
	// The record does not know that nobody can call a test again, or type into a pipe.
	return p.host.Spec.Test || pause.Trigger == api.ByKeyboard && !p.hasTerminal()
}

// programOf returns the program that a run belongs to, and joins it if the user is running it. It returns nil if there is none.
func (c *call) programOf(ctx context.Context, run api.Run) (*program, error) {
	if p := c.ownerOf(run); p != nil {
		c.use(p)
		return p, nil
	}
	for _, d := range c.usersDaemons(run.Dir) {
		if run.Running && d.Name == run.Name && d.dir == run.Dir {
			return c.join(ctx, d)
		}
	}
	return nil, nil
}

// ownerOf returns the server's program that has made a run, or nil.
func (s *server) ownerOf(run api.Run) *program {
	return s.findProgram(func(p *program) bool {
		return p.record() == run.Record || p.endpoint.Name == run.Name && p.dir == run.Dir
	})
}
