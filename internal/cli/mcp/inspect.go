package mcp

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/render"
)

type inspectArgs struct {
	Exprs  []string `json:"exprs,omitempty" jsonschema:"Go expressions; no function can be called"`
	Frame  *int     `json:"frame,omitempty" jsonschema:"The number of a frame of the stack"`
	Source string   `json:"source,omitempty" jsonschema:"FILE:LINE or FILE:FIRST-LAST: show the Go source around that line, or those lines"`
	Output string   `json:"output,omitempty" jsonschema:"A regular expression: show the lines of the output that match"`
	programArg
}

// maxExprs limits the expressions of one call, since each may take seconds.
const maxExprs = 20

func (c *call) inspect(ctx context.Context, args inspectArgs) error {
	if len(args.Exprs) > maxExprs {
		return misusef("Give at most %d expressions.", maxExprs)
	}
	if args.Source != "" {
		if err := c.inspectSource(args.Source); err != nil {
			return err
		}
	}
	needsPause := len(args.Exprs) > 0 || args.Frame != nil || args.Source == "" && args.Output == ""
	if !needsPause && args.Output == "" {
		return nil
	}
	p, err := c.choose(ctx, args.Name)
	if err != nil {
		return err
	}
	if args.Output != "" {
		if err := c.inspectOutput(p, args.Output); err != nil {
			return err
		}
	}
	if !needsPause {
		return nil
	}
	stop, err := p.requireStop()
	if err != nil {
		return err
	}
	if len(args.Exprs) > 0 {
		c.evaluate(ctx, p, api.Scope{Frame: args.Frame}, args.Exprs)
		return nil
	}
	return c.inspectFrame(ctx, p, stop, args.Frame)
}

// requireStop returns the stop of a paused program.
func (p *program) requireStop() (*api.Stop, error) {
	switch stop := p.State().Stop; {
	case !p.isAlive():
		return nil, misusef("%s has ended. To pause it, call find and then start.", p.name)
	case stop != nil:
		return stop, nil
	case p.search != nil:
		return nil, misusef("%s has not paused yet. Cause the match, and call wait.", p.name)
	}
	return nil, misusef("%s is not paused. To pause it, call find.", p.name)
}

// evaluate writes the values of some expressions. One that fails does not keep the others from being shown.
func (c *call) evaluate(ctx context.Context, p *program, scope api.Scope, exprs []string) {
	variables := make([]variable, len(exprs))
	failures := 0
	for i, expr := range exprs {
		if err := p.Call(ctx, api.MethodEval, api.EvalParams{Expr: expr, Scope: scope}, &variables[i].Variable); err != nil {
			variables[i].Value = "(error: " + render.Escape(err.Error()) + ")"
			failures++
		}
		variables[i].Name = expr
	}
	c.failed = failures == len(exprs)
	c.writeVariables(variables, c.secretsOf(p), maxInspected)
}

// inspectFrame writes the source and the variables of a frame. Unless the agent has chosen the frame, it also writes the stack.
func (c *call) inspectFrame(ctx context.Context, p *program, stop *api.Stop, chosen *int) error {
	frame := *cmp.Or(chosen, &stop.Focus)
	variables, err := p.locals(ctx, stop, frame)
	if err != nil {
		return err
	}
	text := &report.Text{Text: c.data}
	if chosen == nil {
		const maxFrames = 40
		text.BriefStack(&stop.Stack, maxFrames)
	} else {
		text.BriefFrame(stop.Frames[frame])
	}
	if len(variables) == 0 {
		text.Variables()
	}
	c.writeVariables(variables, c.secretsOf(p), maxInspected)
	return nil
}

// inspectOutput writes the lines of a program's output that match a pattern.
func (c *call) inspectOutput(p *program, pattern string) error {
	wanted, err := regexp.Compile(pattern)
	switch {
	case err != nil:
		return misusef("output is not a regular expression: %v.", err)
	case !p.hasOutput():
		return misusef("The output of %s goes to the user's terminal. where still answers for it.", p.name)
	}
	text, _ := p.outputSince(0)
	var found strings.Builder
	for line := range strings.Lines(c.secretsOf(p).Hide(ansi.Strip(text))) {
		if wanted.MatchString(strings.TrimRight(line, "\r\n")) {
			found.WriteString(line)
		}
	}
	if strings.TrimSpace(found.String()) == "" {
		c.say("No line of the output matches.")
	}
	c.quote("Output", found.String(), maxInspected)
	return nil
}
