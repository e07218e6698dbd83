package mcp

// This file tells the agent where a program is paused.

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/cli/report"
)

// reportStop writes where the program is paused, with the variables there.
func (c *call) reportStop(ctx context.Context, p *program, stop *api.Stop, secrets *answer.Secrets) {
	if stop.Number == p.shownStop {
		c.say("%s is still paused.", p.name)
		c.suggest("Call inspect or continue.")
		return
	}
	p.shownStop = stop.Number
	p.runningSince = time.Time{} // The pause must not count towards the time of the start-up.
	c.say("%s is paused (%s).", p.name, stop.Reason)
	var behind api.WhereResult
	var best *api.Answer
	// A match with no text, or with no record, has no line behind it.
	if stop.Match != nil && p.Call(ctx, api.MethodBehind, nil, &behind) == nil && len(behind.Answers) > 0 {
		best = &behind.Answers[0]
	}
	(&report.Text{Text: c.data}).BriefStop(hideInStop(stop, secrets), best)
	if variables, err := p.locals(ctx, stop, stop.Focus); err == nil { // If there is an error, inspect tells it.
		c.writeVariables(variables, secrets, maxVariables)
		c.noteIfUnassigned(stop, variables)
	}
	c.suggest("Call inspect for more, and continue when you are done.")
	if behind.Next > 0 && (p.search == nil || p.search.query.At.File == "") {
		c.latest = newQuestion(&behind, p.run())
		next := behind.Answers[behind.Next-1]
		c.data.Printf("Answer %d is %s.\n", behind.Next, c.data.Line(next.File, next.Line))
		c.suggestPause(behind.Next)
	}
}

// noteIfUnassigned says so if the path of a match's field starts at a variable that has yet to get the value.
func (c *call) noteIfUnassigned(stop *api.Stop, variables []variable) {
	m := stop.Match
	if m == nil || m.Field == "" || strings.HasPrefix(m.Field, m.Expr) || !strings.HasSuffix(m.Expr, ")") {
		return
	}
	root := identifier().FindString(m.Field)
	if !slices.ContainsFunc(variables, func(v variable) bool { return v.Name == root }) {
		c.suggest("The field is in the result of the call, which is not assigned yet; continue to over assigns it.")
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
	m.Field = secrets.Hide(m.Field) // It may have the key of a map.
	if value := secrets.Hide(m.Exact()); value != m.Exact() {
		m.Value, m.Bytes = value, nil
		m.Start, m.End, m.Offset, m.Length = 0, len(value), 0, len(value)
	}
	if s := m.Source; s != nil && s.Kind == api.ReadSource && secrets.Hide(s.Excerpt) != s.Excerpt {
		m.Source = &api.Source{Kind: s.Kind, File: s.File, Line: s.Line, Column: s.Column, Excerpt: secrets.Hide(s.Excerpt)}
	}
	return &stop
}
