package render

// This file writes the parts of a match, which find and trace show in the same way:
//
//	main.go:12:8: match in main.greet (origin)      MatchHeading
//	     12 | return "hello " + name                MatchSource
//	        |        ^^^^^^^^^^^^^^^
//	  read from names.txt:3:1                       SourceLine
//	      3 | world
//	  value = "hello world"                         MatchValue
//	                 ^^^^^
//	  >  0  main.greet  main.go:12                  StackFrame

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/source"
)

// maxValueWidth is the width at which a value is broken into lines, if an underline has to line up with it.
const maxValueWidth = 68

// MatchHeading writes the position of a match, and the function that holds it, if function is not empty.
func (t *Text) MatchHeading(m *match.Match, function string) {
	heading := "match"
	if function != "" {
		heading += " in " + Escape(function)
	}
	heading += Via(m)
	if m.Origin {
		heading += " " + t.Paint(Green, "(origin)")
	}
	t.Printf("%s %s\n", t.Paint(Bold, t.Position(m.File, m.Line, m.Column)+":"), heading)
	if test := TestName(m.Test, m.Package); test != "" {
		t.Printf("  in %s\n", test)
	}
	if m.ReadEarlier {
		t.Printf("  %s\n", t.Paint(Yellow, "the text was read from this connection earlier, and no code in scope has had it since"))
	} else if m.Outside {
		t.Printf("  %s\n", t.Paint(Yellow, "no code in scope is on this stack; a shorter piece of the text may lead to some"))
	}
}

// Via returns " via FUNCTION" for a match that a hook saw in a library function, and "" for any other match.
func Via(m *match.Match) string {
	if m.Via == "" {
		return ""
	}
	return " via " + Escape(ShortName(m.Via))
}

// MatchSource writes the line of a match, with the expression underlined. If the file
// does not fit the match, it writes the expression as it was recorded at the build.
func (t *Text) MatchSource(m *match.Match) {
	lines := source.ReadLines(m.File)
	start, end := m.Column-1, m.EndColumn-1
	if m.EndLine > m.Line && m.Line <= len(lines) {
		end = len(lines[m.Line-1])
	}
	if m.Edited || m.Line > len(lines) || end > len(lines[m.Line-1]) || start > end {
		if m.Edited || lines == nil {
			t.flagEditedFile(m.File)
		}
		t.Printf("  %5d | %s\n", m.Line, Code(m.Expr))
		return
	}
	line := lines[m.Line-1]
	before := Code(ShortenStart(strings.TrimLeft(line[:start], " \t")))
	expr := Code(Shorten(line[start:end]))
	after := Code(Shorten(line[end:]))
	t.Printf("  %5d | %s%s%s\n", m.Line, before, t.Paint(Bold, expr), after)
	t.Printf("        | %s\n", t.underline(before, expr))
}

// MatchValue writes the value of a match, below the path of its field if it has one.
// The matched text is highlighted, or underlined if there are no styles.
func (t *Text) MatchValue(m *match.Match) {
	value := m.Exact()
	before := `"` + QuoteInner(value[:m.Start])
	text := QuoteInner(value[m.Start:m.End])
	after := QuoteInner(value[m.End:]) + `"`

	// A match may hold only a window of a long value.
	skipped := m.Offset - m.Start
	if skipped > 0 {
		before = "…" + before
	}
	if skipped+len(value) < m.Length {
		after += "…"
	}
	if len(value) < m.Length {
		after += fmt.Sprintf(" (at byte %d of %d)", m.Offset, m.Length)
	}
	if m.Field != "" {
		t.Printf("  field = %s\n", Code(m.Field))
	}
	if t.styled {
		t.Printf("  value = %s%s%s\n", before, t.Paint(Highlight, text), after)
		return
	}

	const indent = "          "
	t.Printf("  value = ")
	if runewidth.StringWidth(before+text) > maxValueWidth && m.Start > 0 {
		t.Printf("%s\" +\n%s", before, indent)
		before = `"`
	}
	if runewidth.StringWidth(before+text+after) > maxValueWidth && m.End < len(value) {
		t.Printf("%s%s\" +\n", before, text)
		t.Printf("%s%s\n", indent, t.underline(before, text))
		t.Printf("%s\"%s\n", indent, after)
		return
	}
	t.Printf("%s%s%s\n%s%s\n", before, text, after, indent, t.underline(before, text))
}

// underline returns a line of carets that lies under marked, on a line that starts with before.
func (t *Text) underline(before, marked string) string {
	carets := strings.Repeat("^", max(1, runewidth.StringWidth(marked)))
	return strings.Repeat(" ", runewidth.StringWidth(before)) + t.Paint(Green, carets)
}

// StackFrame writes one line of a stack. A marked frame gets an arrow.
func (t *Text) StackFrame(depth int, frame match.Frame, marked bool) {
	mark := " "
	if marked {
		mark = ">"
	}
	t.Printf("  %s %2d  %s  %s\n", mark, depth, Escape(ShortName(frame.Function)), t.Paint(Faint, t.Line(frame.File, frame.Line)))
}

// qualifiedName captures the name of a function from the last element of its import path on, with any major
// version.
var qualifiedName = lazy.Regexp(`^.*?([^/]+(/v\d+)?\.[^/]*)$`)

// ShortName drops the start of the import path from the name of a function, since the name of its file
// repeats that part.
func ShortName(function string) string { return qualifiedName().ReplaceAllString(function, "$1") }
