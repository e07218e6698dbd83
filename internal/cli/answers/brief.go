package answers

// This file writes a report for a coding agent. It cannot line up brackets with a text, and each file that it
// opens costs it a call. So the pieces are a list, and the lines come with their source:
//
//	1. en.json:3: holds the words of the text
//	      3 | "low": "Only {n} left"
//	Pieces:
//	  "Only " " left" from en.json:3
//	  "411" from main.go:25  count := strconv.Itoa(n)
//	Stack:
//	  main.main  main.go:20  words := load("en.json")
//	Written to standard output at main.go:27, in main.main.
//	2. main.go:26: computes the text  text := fill(words["low"], count)

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// WriteBrief writes the report for a coding agent. Its size has a bound, whatever the text.
func (r *Report) WriteBrief(out *render.Text) {
	p := printer{Text: out, report: r, now: time.Now()}
	p.Printf("From the record of %s.\n", render.Escape(r.describeRun(p.now)))
	if !r.Found() {
		p.Printf("%s\n", r.describeMiss())
	}
	if Differs(r.WhereResult) {
		p.Printf("  %s\n", quoteBriefly(Nearest(r.WhereResult)))
	}
	const maxAnswers = 4
	for i, a := range r.shownAnswers(maxAnswers) {
		if i == 0 {
			p.writeBestBriefly(&a)
			continue
		}
		a.Uncertain, a.Near = false, a.Near && r.Found() // as in writeOthers
		p.Printf("%d. %s: %s%s\n", i+1, p.Line(a.File, a.Line), p.explain(&a), render.TrailingExpr(a.Excerpt))
	}
	if !r.Found() {
		p.writeGaps()
	}
}

func (p printer) writeBestBriefly(a *api.Answer) {
	place := *a
	if hasSurroundings(a) {
		place.Excerpt = ""
	}
	p.Printf("1. ")
	p.writeAnswer(&place)
	if hasSurroundings(a) {
		p.Surroundings(a.File, a.Line)
	}
	if warning := p.report.describeUnwritten(); warning != "" {
		p.Printf("%s\n", warning)
	}
	p.listPieces(a)
	p.writeHops(a)
	heading := "Stack"
	if test := render.TestName(a.Test, a.Package); test != "" {
		heading += " in " + test
	}
	p.listFrames(heading, a.Stack, a)
	p.writeOutput()
	// The stack of a translation or a variable may be that of the start-up, which does not say why the text was shown.
	if out := p.report.Output; out != nil && len(out.Stack) > 1 && !sharesCaller(a.Stack, out.Stack) {
		p.listFrames("Its callers", out.Stack[1:], a)
	}
}

// hasSurroundings reports whether the lines around an answer can be shown. Those of a data file cannot, since they may be secret.
func hasSurroundings(a *api.Answer) bool {
	if a.Edited || a.Kind == api.KindData || a.Kind != api.KindTemplate && filepath.Ext(a.File) != ".go" {
		return false
	}
	const maxLine = 300 // of a longer line, only the excerpt has the right part
	lines := source.ReadLines(a.File)
	return 0 < a.Line && a.Line <= len(lines) && len(lines[a.Line-1]) <= maxLine
}

// sharesCaller reports whether two stacks have a function in common that is neither in a library nor main.main.
func sharesCaller(stack, other []api.Frame) bool {
	return slices.ContainsFunc(stack, func(f api.Frame) bool {
		isShared := slices.ContainsFunc(other, func(g api.Frame) bool { return g.Function == f.Function })
		return isShared && f.Function != "main.main" && !source.IsLibrary(f.File)
	})
}

// listPieces writes each source of a text after its pieces, unless the answer is the only source.
func (p printer) listPieces(a *api.Answer) {
	sources, indexes := numberSources(a.Pieces)
	if len(sources) == 0 || len(sources) == 1 && sources[0].Place == a.Place {
		return
	}
	const maxSources, maxPieces = 8, 4
	p.Printf("Pieces:\n")
	listed := render.Listed(len(sources), maxSources)
	for n, s := range sources[:listed] {
		var texts []string
		for i, piece := range a.Pieces {
			if indexes[i] == n && len(texts) < maxPieces {
				texts = append(texts, render.Quote(strings.TrimSpace(piece.Text)))
			}
		}
		from := strings.TrimSpace(render.Escape(s.Service) + " " + p.describeSourceBriefly(a, s))
		p.Printf("  %s from %s\n", strings.Join(texts, " "), from)
	}
	if more := len(sources) - listed; more > 0 {
		p.Printf("  … and %d more\n", more)
	}
}

func (p printer) describeSourceBriefly(a *api.Answer, s pieceSource) string {
	switch {
	case s.File == "":
		return render.Escape(s.Source)
	case s.Source != "":
		return fmt.Sprintf("%s, at %s", render.Escape(s.Source), p.Line(s.File, s.Line))
	case s.File == a.File && s.Line == a.Line:
		return p.Line(s.File, s.Line)
	}
	return p.Line(s.File, s.Line) + render.TrailingExpr(s.Excerpt)
}

// listFrames writes the innermost frames of a stack that are not in libraries, each with its line unless that is the answer's.
func (p printer) listFrames(heading string, stack []api.Frame, a *api.Answer) {
	const maxFrames = 5
	var rows []string
	for _, frame := range stack {
		isAnswer := frame.File == a.File && frame.Line == a.Line
		if !isAnswer && source.IsLibrary(frame.File) {
			continue
		}
		text := render.Escape(render.ShortName(frame.Function)) + "  " + p.Line(frame.File, frame.Line)
		if !frame.Edited && !isAnswer && filepath.Ext(frame.File) == ".go" {
			text += render.LineOfCode(frame.File, frame.Line)
		}
		rows = append(rows, text)
	}
	if listed := render.Listed(len(rows), maxFrames); listed < len(rows) {
		rows = append(rows[:listed], fmt.Sprintf("… and %d more", len(rows)-listed))
	}
	if len(rows) > 0 {
		p.Printf("%s:\n  %s\n", heading, strings.Join(rows, "\n  "))
	}
}

// quoteBriefly is like [render.Quote], with room for a few lines.
func quoteBriefly(text string) string {
	const limit = 400
	if head := render.Clip(text, 0, limit); head != text {
		return strconv.Quote(head) + "…"
	}
	return strconv.Quote(text)
}
