package answers

// This file writes a report for a person:
//
//	en.json:3: holds the words of the text                      writeAnswer
//	      3 | "low": "Only {n} left"
//
//	  Only 411 left                                             writePieces
//	  └1─┘ └2┘ └1─┘
//	  1  en.json:3
//	  2  main.go:25  count := strconv.Itoa(n)
//
//	  at 14:03:11.204, 2 minutes ago, on goroutine 1            writeMoment
//	    main.main  main.go:20
//
//	Written to standard output at main.go:27, in main.main.     writeOutput
//	Other candidates:                                           writeOthers
//	  main.go:26  computes the text
//	To pause there next time:                                   writeFindCommand
//	  rtsearch find --at main.go:26 'Only 411 left' .

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A printer writes one report as text.
type printer struct {
	*render.Text
	report *Report
	now    time.Time
}

func (p printer) write() {
	r := p.report
	if r.Chosen {
		p.noteRun()
	}
	if !r.Found() {
		p.writeMiss()
	}
	if shown := r.shownAnswers(defaultLimit); len(shown) > 0 {
		best := &shown[0]
		p.writeAnswer(best)
		if warning := r.describeUnwritten(); warning != "" {
			p.Printf("  %s\n", p.Paint(render.Yellow, warning))
		}
		p.writePieces(best)
		p.writeMoment(best)
		p.writeHops(best)
		p.writeRemarks(best, shown[1:])
	}
	if !r.Found() {
		p.writeGaps()
	}
}

// noteRun says whose record has answered, and which other records there are.
func (p printer) noteRun() {
	r := p.report
	note := "from the record of " + r.describeRun(p.now)
	const maxNames = 3
	if len(r.Lacking) > 0 { // the programs that the user may want to choose are named first
		note += "; there is no exact answer for " + listPrograms(r.Lacking, maxNames-len(r.Unasked))
	}
	if len(r.Unasked) > 0 {
		note += "; --name chooses another: " + listPrograms(r.Unasked, maxNames)
	}
	p.Notef("%s", render.Escape(note))
}

// listPrograms joins the first names, up to a limit, and counts the rest.
func listPrograms(names []string, limit int) string {
	switch {
	case limit <= 0:
		return render.Count(len(names), "other program")
	case len(names) > limit:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
	}
	return strings.Join(names, ", ")
}

// writeMiss says that the text was not shown, and how the nearest text differs from it.
func (p printer) writeMiss() {
	r := p.report
	p.Println(render.Yellow, r.describeMiss())
	if Differs(r.WhereResult) {
		var asked, shown []render.Span
		for _, edit := range r.Difference {
			if edit.Asked == edit.Shown {
				asked = append(asked, render.Span{Text: edit.Asked})
				shown = append(shown, render.Span{Text: edit.Shown})
			} else {
				asked = append(asked, render.Span{Text: edit.Asked, Style: render.Red, Mark: render.Carets})
				shown = append(shown, render.Span{Text: edit.Shown, Style: render.Green, Mark: render.Carets})
			}
		}
		p.Spans("  asked    ", asked)
		p.Spans("  nearest  ", shown)
	}
	if len(r.Answers) > 0 {
		p.Printf("\n")
	}
}

// writeAnswer writes the place of an answer, its reason and its line.
func (p printer) writeAnswer(a *api.Answer) {
	p.Printf("%s %s\n", p.Paint(render.Bold, p.Link(a.File, a.Line)+":"), p.explain(a))
	if a.Excerpt != "" {
		margin := fmt.Sprintf("  %5d | ", a.Line)
		p.Printf("%s%s\n", margin, p.excerpt(a, a.Place, p.Width-len(margin)))
	}
	if a.Edited {
		p.Printf("  %s\n", p.Paint(render.Yellow, p.Path(a.File)+" has changed since the run")+p.describeMove(a.Place))
	}
	if a.Outside {
		p.Printf("  %s\n", p.Paint(render.Yellow, "this line is in a dependency; no code in scope was on the stack"))
	}
	if by := a.StartedBy; by != nil {
		p.Printf("  started or registered at %s\n", p.describeFrame(*by))
	}
}

// describeMove returns the end of the sentence that says that the file of a place has changed.
func (p printer) describeMove(place api.Place) string {
	switch line, found := source.OnlyLineWith(source.ReadLines(place.File), place.Excerpt); {
	case !found:
		return p.Paint(render.Yellow, ", so the line may have moved")
	case line == place.Line:
		return p.Paint(render.Yellow, ", but still has those words on that line")
	default:
		return p.Paint(render.Yellow, ", and now has those words at ") + p.Link(place.File, line)
	}
}

// explain returns the reason for an answer, after any words that warn of it.
func (p printer) explain(a *api.Answer) string {
	text := render.Escape(reason(a))
	if words := qualifiers(a); len(words) > 0 {
		return p.Paint(render.Yellow.With(render.Bold), "("+strings.Join(words, ", ")+")") + " " + text
	}
	return text
}

// excerpt returns the line of a place in about so many columns. The pieces of an answer that
// the line holds are set in bold, and the first of them stays in sight however long the line is.
func (p printer) excerpt(a *api.Answer, place api.Place, columns int) string {
	const minColumns = 24
	columns = max(columns, minColumns)
	stretches := markPieces(a, place, strings.TrimSpace(place.Excerpt))
	head, rest := render.Code(stretches[0].Text), ""
	for _, s := range stretches[1:] {
		if s.Marked {
			rest += p.Paint(render.Bold, render.Code(s.Text))
		} else {
			rest += render.Code(s.Text)
		}
	}
	room := max(columns-ansi.StringWidth(rest), columns/2)
	if excess := ansi.StringWidth(head) - room; excess > 0 && rest != "" {
		head = ansi.TruncateLeft(head, excess+1, "…")
	}
	return ansi.Truncate(head+rest, columns, "…")
}

// sourceStyles are the colours that tell the sources of a text apart.
var sourceStyles = []render.Style{render.Green, render.Cyan, render.Magenta, render.Yellow, render.Blue}

func sourceStyle(index int) render.Style { return sourceStyles[index%len(sourceStyles)] }

// writePieces writes the text with the label of a source under each piece, and then the sources.
// A text that has only one source is shown in its context, if it has any.
func (p printer) writePieces(a *api.Answer) {
	sources, indexes := numberSources(a.Pieces)
	if len(sources) < 2 {
		p.writeContext(a)
		return
	}
	spans := make([]render.Span, len(a.Pieces))
	for i, piece := range a.Pieces {
		spans[i].Text = piece.Text
		if n := indexes[i]; n >= 0 {
			spans[i].Style = sourceStyle(n)
			spans[i].Mark = render.Bracket(sources[n].Label)
		}
	}
	p.Printf("\n")
	p.Spans("  ", spans)

	const maxSources = 12
	listed := sources[:min(len(sources), maxSources)]
	names := make([]string, len(listed))
	for i, s := range listed {
		names[i] = render.Escape(s.Source)
		if s.File != "" {
			names[i] = p.Link(s.File, s.Line)
		}
	}
	prefixServices(names, listed)
	for i, name := range padAll(names) {
		head := fmt.Sprintf("  %s  %s  ", p.Paint(sourceStyle(i), listed[i].Label), name)
		p.Printf("%s\n", strings.TrimRight(head+p.describeSource(a, listed[i], p.Width-ansi.StringWidth(head)), " "))
	}
	if more := len(sources) - len(listed); more > 0 {
		p.Println(render.Faint, fmt.Sprintf("  … and %d more; --html and --json have them all", more))
	}
}

// describeSource returns what follows the place of a source: the name of an input, or else the line.
func (p printer) describeSource(a *api.Answer, s pieceSource, columns int) string {
	switch {
	case s.File == "":
		return ""
	case s.Source != "":
		return render.Escape(s.Source)
	case s.Edited:
		const flag = "(changed since the run)"
		return p.Paint(render.Yellow, flag) + " " + p.excerpt(a, s.Place, columns-len(flag)-1)
	}
	return p.excerpt(a, s.Place, columns)
}

// writeContext writes the text among what was shown around it, unless that would only repeat the lines above.
func (p printer) writeContext(a *api.Answer) {
	before, text, after := a.Value[:a.Start], a.Value[a.Start:a.End], a.Value[a.End:]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ = strings.Cut(after, "\n")
	if a.Near || strings.TrimSpace(before+after) == "" || strings.Contains(a.Excerpt, strings.TrimSpace(before+text+after)) {
		return
	}
	p.Printf("\n")
	p.Spans("  ", []render.Span{{Text: before}, {Text: text, Style: render.Green, Mark: render.Carets}, {Text: after}})
}

// writeMoment writes when the text was made, and the stack of that moment.
func (p printer) writeMoment(a *api.Answer) {
	if a.Time.IsZero() {
		return
	}
	p.Printf("\n  at %s, %s", render.Clock(a.Time, p.now), render.Ago(a.Time, p.now))
	if a.Goroutine != 0 {
		p.Printf(", on goroutine %d", a.Goroutine)
	}
	if test := render.TestName(a.Test, a.Package); test != "" {
		p.Printf(", in %s", test)
	}
	p.Printf("\n")

	const maxRows = 6
	rows := foldStack(a.Stack)
	if len(rows) > maxRows {
		rows = append(rows[:maxRows-1], stackRow{Summary: "more; --html and --json have the whole stack"})
	}
	functions := make([]string, len(rows))
	for i, row := range rows {
		functions[i] = render.Escape(render.ShortName(row.Function))
	}
	for i, function := range padAll(functions) {
		if row := rows[i]; row.Summary != "" {
			p.Printf("    %s\n", p.Paint(render.Faint, "… "+render.Escape(row.Summary)))
		} else {
			p.Printf("    %s  %s\n", function, p.Paint(render.Faint, p.Link(row.File, row.Line)))
		}
	}
}

// writeRemarks writes what follows the best answer, after a blank line.
func (p printer) writeRemarks(best *api.Answer, others []api.Answer) {
	command := p.report.findCommand(best)
	if p.report.Output == nil && len(others) == 0 && command == "" && !p.report.NoPtrace {
		return
	}
	p.Printf("\n")
	p.writeOutput()
	p.writeOthers(others)
	switch {
	case p.report.AtPrompt && best.Pause != nil && best.Pause.Run == nil:
		p.Printf("'back' %s.\n", render.Escape(best.Pause.Plan))
	case command != "":
		p.Printf("%s:\n  %s\n", p.report.introduceCommand(best), strings.ReplaceAll(command, "\n", "\n  "))
	case p.report.NoPtrace:
		p.Println(render.Faint, "The program cannot be paused there, because ptrace is forbidden where it runs.")
	}
}

// writeOutput says where the text left the program, if that is known.
func (p printer) writeOutput() {
	switch out := p.report.Output; {
	case out == nil:
	case len(out.Stack) == 0:
		p.Printf("Written to %s.\n", p.Path(out.To))
	default:
		p.Printf("Written to %s at %s.\n", p.Path(out.To), p.describeFrame(out.Stack[0]))
	}
}

// writeOthers writes a line for each answer after the best. It leaves
// out the warnings that go without saying: each is uncertain, and is near if the best is.
func (p printer) writeOthers(others []api.Answer) {
	if len(others) == 0 {
		return
	}
	p.Printf("Other candidates:\n")
	places := make([]string, len(others))
	for i, a := range others {
		places[i] = p.Link(a.File, a.Line)
	}
	for i, place := range padAll(places) {
		other := others[i]
		if p.report.AtPrompt {
			command := fmt.Sprintf("back %d", i+2)
			if other.Pause != nil && other.Pause.Run != nil { // the prompt cannot pause another program
				command = strings.Repeat(" ", len(command))
			}
			place = command + "  " + place
		}
		other.Uncertain, other.Near = false, other.Near && p.report.Found()
		p.Printf("  %s  %s\n", place, p.explain(&other))
	}
	if more := len(p.report.Answers) - 1 - len(others); more > 0 {
		p.Println(render.Faint, fmt.Sprintf("  … and %d more; --max shows them", more))
	}
}

// writeGaps says why the record may lack the text.
func (p printer) writeGaps() {
	r := p.report
	if len(r.Gaps) == 0 {
		return
	}
	p.Printf("The record may be incomplete:\n")
	for _, gap := range r.Gaps {
		p.Printf("  - %s\n", render.Escape(gap))
	}
}

// describeFrame returns a text such as "main.go:27, in main.main".
func (p printer) describeFrame(frame api.Frame) string {
	if frame.Function == "" {
		return p.Link(frame.File, frame.Line)
	}
	return p.Link(frame.File, frame.Line) + ", in " + render.Escape(render.ShortName(frame.Function))
}

// padAll pads the cells of a column to one width, and returns them. They may hold escape sequences.
// A very wide cell, such as a path in the module cache, does not widen the others.
func padAll(cells []string) []string {
	const maxWidth = 40
	width := 0
	for _, cell := range cells {
		if w := ansi.StringWidth(cell); w <= maxWidth {
			width = max(width, w)
		}
	}
	for i, cell := range cells {
		cells[i] += strings.Repeat(" ", max(width-ansi.StringWidth(cell), 0))
	}
	return cells
}
