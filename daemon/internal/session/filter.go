// This file decides which matches a search stops for. A match has a line of Go, and may also have a source,
// which is a line of a template or of a data file. A mute and a query's line apply to both.

package session

import (
	"path/filepath"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// LineOf returns the line that a user takes a match to be on. One call of Execute runs
// all the lines of its templates, so for what a template writes that is the template's line.
func LineOf(m *api.Match) api.Line {
	if s := m.Source; s != nil && s.Kind == api.TemplateSource && s.Depth == 0 {
		return sourceLine(s)
	}
	return goLine(m)
}

func goLine(m *api.Match) api.Line { return api.Line{File: m.File, Line: m.Line} }

// sourceLine returns the line of a source as [Session.SiteLine] spells it.
func sourceLine(s *api.Source) api.Line {
	if isGo(s.File) && s.Kind == api.ReadSource {
		return api.Line{} // A line of Go stands for its code, even if the program reads its own source.
	}
	if isGo(s.File) {
		return api.Line{File: s.File, Line: s.Line}
	}
	return api.Line{File: withoutLinks(s.File), Line: s.Line}
}

func isGo(path string) bool { return filepath.Ext(path) == ".go" }

// withoutLinks returns the path that a file has without symbolic links, or path itself if there is no such file.
func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// A Place is what the filter [api.New] reports only once. A line that reads is new again for each file, but not for each line of it.
type Place struct {
	line api.Line
	read string // the file that is read
}

func placeOf(m *api.Match) Place {
	p := Place{line: LineOf(m)}
	if m.Source != nil && m.Source.Kind == api.ReadSource {
		p.read = m.Source.File
	}
	return p
}

// wants reports whether the search should stop for a match, given whether the match is an origin.
func (s *Session) wants(m *api.Match, origin bool) bool {
	switch {
	case s.mutedLines[goLine(m)], m.Source != nil && s.mutedLines[sourceLine(m.Source)]:
		return false
	case s.search.onlyLine.Line != 0 && !isOnLine(m, s.search.onlyLine):
		return false
	case s.search.filter == api.New:
		return !s.search.reported[placeOf(m)]
	case s.search.filter == api.Origin:
		return origin
	}
	return true
}

// wantsSource returns a function that reports whether the search would stop for a match if it had some source.
func (s *Session) wantsSource(m api.Match) func(*api.Source) bool {
	return func(source *api.Source) bool {
		m.Source = source
		return s.wants(&m, m.Origin)
	}
}

// isOnLine reports whether a match is on the line that a query names.
func isOnLine(m *api.Match, line api.Line) bool {
	if goLine(m) == line || m.Source == nil {
		return goLine(m) == line
	}
	at := sourceLine(m.Source)
	if m.Source.Kind == api.ReadSource {
		// Whoever names the line of a template wants to see it run, and not to see it parsed.
		isParsed := strings.HasPrefix(m.Via, "text/template.") || strings.HasPrefix(m.Via, "html/template.")
		return at == line && !isParsed
	}
	// A text that several nodes write matches at the last of them, which may be on a later line.
	lineEnds := strings.Count(m.Exact()[m.Start:m.End], "\n")
	return at.File == line.File && at.Line-lineEnds <= line.Line && line.Line <= at.Line
}

// unwantedBreadth says which other matches of the same site are unwanted too, given an unwanted match and its provenance.
func (s *Session) unwantedBreadth(m *api.Match, p *agent.Provenance) agent.Breadth {
	only := s.search.onlyLine
	switch {
	case s.mutedLines[goLine(m)]:
		return agent.AnyOfKind
	case p.Kind == agent.FromTemplate:
		return agent.Exactly
	case m.Source != nil && (s.mutedLines[sourceLine(m.Source)] || only.Line != 0 && sourceLine(m.Source).File == only.File):
		return agent.Exactly
	case only.Line != 0 && !isGo(only.File) && m.Source == nil: // the file may be the one that the query names
		return agent.Exactly
	case only.Line != 0 && !isGo(only.File), s.search.filter == api.New:
		return agent.AnyInFile
	}
	return agent.AnyOfKind
}

// sourceFileLine is like [Session.SiteLine], for a line of a file that is not Go.
func sourceFileLine(line api.Line) (api.Line, error) {
	var disk source.Reader
	if text := disk.Read(line.File); text != "" && line.Line > len(source.Lines(text)) {
		return line, api.Errorf(api.CodeInvalidParams, "%s has no line %d", line.File, line.Line)
	}
	if _, err := filepath.EvalSymlinks(line.File); err != nil {
		return line, api.Errorf(api.CodeInvalidParams, "there is no file %s", line.File)
	}
	return api.Line{File: withoutLinks(line.File), Line: line.Line}, nil
}

// literalLine is like [siteLine], for a line of a Go literal that may be a template. It reports false for any other line.
func literalLine(table *site.Table, line api.Line) (api.Line, bool) {
	for _, at := range table.All() {
		first, last, file := at.Line, at.EndLine, at.File
		if at.Declared.File != "" {
			first, last, file = at.Declared.Line, at.Declared.Line+strings.Count(at.Value, "\n"), at.Declared.File
		}
		if first <= line.Line && line.Line <= last && strings.Contains(at.Value, "{{") && source.Same(file, line.File) {
			return api.Line{File: file, Line: line.Line}, true
		}
	}
	return line, false
}
