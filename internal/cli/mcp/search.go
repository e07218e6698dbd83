package mcp

// This file has the agent's search, and carries it from one run to the next.

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/source"
)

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
