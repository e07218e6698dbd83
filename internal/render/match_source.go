package render

import (
	"strings"

	"github.com/rtsearch/rtsearch/instrument/match"
)

// SourceLine writes the line of a template or a data file that is behind a match, if there is one:
//
//	in the template page.html:2:7
//	      2 | <p><b>{{.Used}}</b> MB
//	        |       ^^^^^^^^^
func (t *Text) SourceLine(s *match.Source) {
	if s == nil {
		return
	}
	t.Printf("  %s %s\n", DescribeSource(s), t.Paint(Bold, t.Position(s.File, s.Line, s.Column)))
	before := Code(ShortenStart(strings.TrimLeft(s.Excerpt[:s.Start], " \t")))
	marked := Code(Shorten(s.Excerpt[s.Start:s.End]))
	t.Printf("  %5d | %s%s%s\n", s.Line, before, t.Paint(Bold, marked), Code(Shorten(s.Excerpt[s.End:])))
	if marked != "" {
		t.Printf("        | %s\n", t.underline(before, marked))
	}
}

// DescribeSource returns the words that come before the position of a match's source.
func DescribeSource(s *match.Source) string {
	if s.Kind == match.TemplateSource {
		return "in the template"
	}
	return "read from"
}
