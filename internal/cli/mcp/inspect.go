package mcp

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/report"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/source"
)

type inspectArgs struct {
	Exprs  []string `json:"exprs,omitempty" jsonschema:"Go expressions; no function can be called"`
	Frame  *int     `json:"frame,omitempty" jsonschema:"The number of a frame of the stack"`
	Source string   `json:"source,omitempty" jsonschema:"FILE:LINE: show the Go source around it"`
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
	scope := api.Scope{Frame: args.Frame}
	if len(args.Exprs) > 0 {
		c.evaluate(ctx, p, scope, args.Exprs)
		return nil
	}
	return c.inspectFrame(ctx, p, stop, scope)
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
	variables := make([]api.Variable, len(exprs))
	failures := 0
	for i, expr := range exprs {
		if err := p.Call(ctx, api.MethodEval, api.EvalParams{Expr: expr, Scope: scope}, &variables[i]); err != nil {
			variables[i].Value = "(error: " + err.Error() + ")"
			failures++
		}
		variables[i].Name = expr
	}
	c.failed = failures == len(exprs)
	c.writeVariables(variables, c.secretsOf(p), maxInspected)
}

// inspectFrame writes the source and the variables of a frame. Unless the agent has chosen the frame, it also writes the stack.
func (c *call) inspectFrame(ctx context.Context, p *program, stop *api.Stop, scope api.Scope) error {
	var variables []api.Variable
	if err := p.Call(ctx, api.MethodLocals, scope, &variables); err != nil {
		return err
	}
	text := &report.Text{Text: c.data}
	if scope.Frame == nil {
		const maxFrames = 40
		text.BriefStack(&stop.Stack, maxFrames)
	} else if n := *scope.Frame; 0 <= n && n < len(stop.Frames) {
		text.BriefFrame(stop.Frames[n])
	}
	if len(variables) == 0 {
		text.Variables()
	}
	c.writeVariables(variables, c.secretsOf(p), maxInspected)
	return nil
}

// inspectSource writes the source around a line. It shows only the Go files of the programs and of
// their dependencies, because a client may let a tool that only reads be called with no consent.
func (c *call) inspectSource(place string) error {
	at, err := c.parseLine(place, "source")
	if err != nil {
		return err
	}
	file := paths.Resolve(at.File)
	switch {
	case !filepath.IsAbs(at.File) || !exists(file):
		return misusef("There is no file %s. Name it as a result has.", at.File)
	case filepath.Ext(file) != ".go" || !c.isOfProgram(file):
		return misuse("source shows only the Go files of a program and of its dependencies.")
	}
	if lines := len(source.ReadLines(file)); at.Line > lines {
		return misusef("%s has only %d lines.", at.File, lines)
	}
	const before, after = 25, 25
	c.data.Printf("%s\n", c.data.Line(at.File, at.Line))
	c.data.Lines(file, at.Line-before, at.Line+after, at.Line)
	return nil
}

// isOfProgram reports whether a file is in the module of a program or of an answer, or in a library.
func (s *server) isOfProgram(file string) bool {
	dirs := append(slices.Clone(s.folders), s.Dir)
	for _, p := range s.programs {
		dirs = append(dirs, p.dir)
	}
	if s.latest != nil {
		for _, a := range s.latest.answers {
			dirs = append(dirs, filepath.Dir(a.File))
		}
	}
	return source.IsLibrary(file) || slices.ContainsFunc(dirs, func(dir string) bool {
		return slices.ContainsFunc(paths.Roots(dir), func(root string) bool { return paths.Within(file, root) })
	})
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
