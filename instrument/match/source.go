package match

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// The kinds of [Source].
const (
	TemplateSource = "template" // the match was made while this line of a template ran
	ReadSource     = "read"     // the text was read from this line of a file
)

// A Source is the line of a template or of a data file that is behind a [Match]. It is an alias of
// the same type as in package api, so that a Match can be converted to the Match of that package.
type Source = struct {
	Kind   string `json:"kind"`
	File   string `json:"file"` // a Go file, if the template is a literal
	Line   int    `json:"line"`
	Column int    `json:"column"` // in bytes, from 1

	// Excerpt is the line, or a part of it if it is long. Start and End are the bounds in it, in
	// bytes, of the text or of the template's action. They are equal if nothing can be marked.
	Excerpt string `json:"excerpt"`
	Start   int    `json:"start"`
	End     int    `json:"end"`

	// Depth is how many frames of the match's stack the template has called.
	// It is zero unless the match is in a function or a method that a template calls.
	Depth int `json:"depth,omitempty"`
}

// A SourceFinder finds the sources of the matches of one search. It names a line only if the file on
// the disk has there what the program has seen. It is not safe for concurrent use.
type SourceFinder struct {
	table *site.Table
	query *query.Compiled

	embedded func() []textFile // the files that the scope embeds
	lines    lineCounter
}

// A textFile is a file with its contents.
type textFile struct{ path, text string }

// NewSourceFinder returns a SourceFinder for the matches of a query in a program.
func NewSourceFinder(table *site.Table, q *query.Compiled) *SourceFinder {
	f := &SourceFinder{table: table, query: q}
	f.embedded = sync.OnceValue(func() (files []textFile) {
		var disk source.Reader
		for _, path := range f.embeddedPaths() {
			if text := cmp.Or(table.AbsentText(path), disk.Read(path)); text != "" {
				files = append(files, textFile{path, text})
			}
		}
		return files
	})
	return f
}

// embeddedPaths returns the paths of the files that the scope embeds, each once.
func (f *SourceFinder) embeddedPaths() (paths []string) {
	for _, p := range f.table.Packages() {
		for _, file := range p.Embedded {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Find returns the source of the match m that [New] has made of a hit, or nil.
// The stack and frameIndex are as for New.
//
// One read or one node of a template can hold the text on several lines, and yet is one match.
// Find takes the first of those lines that is wanted, or else the first. If wanted is nil, it wants all.
func (f *SourceFinder) Find(hit Hit, m *Match, stack []Frame, frameIndex int, wanted func(*Source) bool) (first *Source) {
	var sources iter.Seq[*Source]
	switch p := &hit.Provenance; p.Kind {
	case agent.FromTemplate:
		sources = f.inTemplate(p, m, templateDepth(stack, frameIndex))
	case agent.FromRead:
		sources = f.inRead(p, m)
	case agent.FromBinary:
		sources = f.inEmbeddedVariable(hit, m)
	default:
		return nil
	}
	for s := range sources {
		if wanted == nil || wanted(s) {
			return s
		}
		first = cmp.Or(first, s)
	}
	return first
}

// pathsOf returns the paths that a file of the program may have. A file of
// an embed.FS has only a name, which the folders of several packages may share.
func (f *SourceFinder) pathsOf(file agent.File) []string {
	switch {
	case strings.HasPrefix(file.Path, "/dev/std"), strings.HasPrefix(file.Path, "/dev/fd/"):
		return nil // such a path names another file in each process
	case filepath.IsAbs(file.Path):
		return []string{filepath.Clean(file.Path)}
	case file.Dir != "":
		return []string{filepath.Join(file.Dir, file.Path)}
	}
	var paths []string
	for _, p := range f.table.Packages() {
		// A name counts from the package's own folder, so a longer path that ends with it has another name.
		shortest := ""
		for _, embedded := range p.Embedded {
			if source.EmbeddedAs(embedded.Path, file.Path) && (shortest == "" || len(embedded.Path) < len(shortest)) {
				shortest = embedded.Path
			}
		}
		if shortest != "" {
			paths = append(paths, shortest)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// occurrences yields the bounds of each match in text, from an offset on.
func (f *SourceFinder) occurrences(text string, from int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from < len(text) {
			start, end, found := f.query.Locate(text[from:])
			if !found || !yield(from+start, from+end) {
				return
			}
			from += max(end, start+1)
		}
	}
}

// skipSpace returns the offset of the first byte of text[start:end] that is
// no white space, so that a text which starts with a line end belongs to the next line.
func skipSpace(text string, start, end int) int {
	if rest := strings.TrimLeft(text[start:end], " \t\r\n"); rest != "" {
		return end - len(rest)
	}
	return start
}

// setExcerpt sets the excerpt of s to the line of text in which text[start:end] starts, with that part marked.
func setExcerpt(s *Source, text string, start, end int) {
	lineStart, lineEnd := source.LineAround(text, start)
	end = runeStart(text, min(end, lineEnd, start+2*margin))
	end = max(start, end)
	before := text[min(runeStart(text, max(lineStart, start-margin)), start):start]
	after := text[end:max(end, runeStart(text, min(lineEnd, end+margin)))]

	// JSON would replace invalid bytes, and so move the mark.
	valid := func(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }
	s.Excerpt = valid(strings.TrimPrefix(before, source.ByteOrderMark))
	s.Start = len(s.Excerpt)
	s.Excerpt += valid(text[start:end])
	s.End = len(s.Excerpt)
	s.Excerpt += valid(after)
}

// sourceAt returns the source for file.text[start:end].
func (file textFile) sourceAt(kind string, start, end int) *Source {
	start = skipSpace(file.text, start, end)
	lineStart, _ := source.LineAround(file.text, start)
	s := &Source{
		Kind:   kind,
		File:   file.path,
		Line:   1 + strings.Count(file.text[:start], "\n"),
		Column: 1 + len(strings.TrimPrefix(file.text[lineStart:start], source.ByteOrderMark)),
	}
	setExcerpt(s, file.text, start, end)
	return s
}
