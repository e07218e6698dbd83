package match

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// templateDepth returns how many frames of a stack, from the given one outwards, the innermost template has called.
func templateDepth(stack []Frame, frameIndex int) int {
	template := slices.IndexFunc(stack, func(f Frame) bool { return strings.HasPrefix(f.Function, "text/template.") })
	// A template calls a function through package reflect.
	isReflection := func(f Frame) bool {
		return strings.HasPrefix(f.Function, "reflect.") || strings.HasPrefix(f.Function, "runtime.call")
	}
	for template > 0 && isReflection(stack[template-1]) {
		template--
	}
	return max(template-frameIndex, 0)
}

// inTemplate yields the line of the action that is running, or the lines of the running text node that hold the text.
func (f *SourceFinder) inTemplate(p *agent.Provenance, m *Match, depth int) iter.Seq[*Source] {
	return func(yield func(*Source) bool) {
		if p.Offset >= uint64(len(p.Template)) {
			return
		}
		place := f.placeTemplate(p)
		if place == nil {
			return
		}
		for start, end := range f.marksInTemplate(p, m) {
			s := place(start, end)
			if s == nil {
				continue
			}
			s.Depth = depth
			if !yield(s) {
				return
			}
		}
	}
}

// marksInTemplate yields the bounds of what to mark in the source of a template.
func (f *SourceFinder) marksInTemplate(p *agent.Provenance, m *Match) iter.Seq2[int, int] {
	node := int(p.Offset)
	return func(yield func(start, end int) bool) {
		if p.Output == "" {
			yield(actionAround(p.Template, node))
			return
		}
		yieldOutput := func(start, end int) bool {
			first, ok1 := source.TemplateOffset(p.Template[node:], p.Output, skipSpace(p.Output, start, end))
			last, ok2 := source.TemplateOffset(p.Template[node:], p.Output, max(start, end-1))
			return !ok1 || !ok2 || yield(node+first, min(max(node+first, node+last+1), len(p.Template)))
		}
		// The text may have begun in earlier nodes.
		text := m.Exact()[m.Start:m.End]
		if !strings.Contains(p.Output, text) {
			if n := overlap(text, p.Output); n > 0 && !yieldOutput(0, n) {
				return
			}
		}
		for start, end := range f.occurrences(p.Output, 0) {
			if !yieldOutput(start, end) {
				return
			}
		}
	}
}

// overlap returns the length of the longest end of a that b starts with.
func overlap(a, b string) int {
	n := min(len(a), len(b))
	for n > 0 && !strings.HasSuffix(a, b[:n]) {
		n--
	}
	return n
}

// actionAround returns the bounds of the action that has the byte at an offset of a template,
// as far as the action is on that byte's line. With other delimiters than the usual ones, it marks nothing.
func actionAround(template string, offset int) (start, end int) {
	lineStart, lineEnd := source.LineAround(template, offset)
	start, end = offset, offset
	before := template[lineStart:offset]
	if i := strings.LastIndex(before, "{{"); i >= 0 && !strings.Contains(before[i:], "}}") {
		start, end = lineStart+i, lineEnd
	}
	if i := strings.Index(template[offset:lineEnd], "}}"); i >= 0 {
		end = offset + i + len("}}")
	}
	return start, end
}

// A placer returns the source for a part of a template, or nil.
type placer func(start, end int) *Source

// fitTemplate compares the source of a template with a text. A byte at an offset of the source is shift bytes further on in the text.
func fitTemplate(p *agent.Provenance, text string) (_ source.Fit, shift int) {
	if fit, offset := source.FindTemplate(text, p.Template); fit > source.FitsByChance {
		return fit, offset
	}
	// A text with no action in it may be anywhere by chance.
	start := strings.Index(p.Template, text)
	if 0 <= start && start <= int(p.Offset) && int(p.Offset) < start+len(text) && strings.Contains(text, "{{") {
		return source.FitsPart, -start
	}
	return source.NoFit, 0
}

// A templateHome is a file or a constant that a template may have come from.
type templateHome struct {
	fit     source.Fit
	isNamed bool // the program has read this file lately, or has given the template its name
	place   placer
}

func (h templateHome) compare(other templateHome) int {
	rank := func(h templateHome) int {
		if h.isNamed {
			return 2*int(h.fit) + 1
		}
		return 2 * int(h.fit)
	}
	return cmp.Compare(rank(h), rank(other))
}

// placeTemplate returns the placer of the file or the constant that a template has come from.
// It returns nil if there is none. If several fit equally well, they must agree on a line.
func (f *SourceFinder) placeTemplate(p *agent.Provenance) placer {
	var disk source.Reader
	var homes []templateHome
	addFile := func(path string, isNamed bool) {
		file := textFile{path, cmp.Or(f.table.AbsentText(path), disk.Read(path))}
		if fit, shift := fitTemplate(p, file.text); fit != source.NoFit {
			homes = append(homes, templateHome{fit, isNamed, file.placer(shift)})
		}
	}
	for _, path := range f.pathsOf(p.File) {
		addFile(path, true)
	}
	if len(homes) == 0 || homes[0].fit != source.FitsWhole {
		for _, file := range f.embedded() {
			if fit, _ := fitTemplate(p, file.text); fit != source.NoFit {
				addFile(file.path, filepath.Base(file.path) == p.Name) // read it again, since it may have been edited
			}
		}
		homes = append(homes, f.constantHomes(p)...)
	}
	if len(homes) == 0 {
		return nil
	}
	best := slices.MaxFunc(homes, templateHome.compare)
	homes = slices.DeleteFunc(homes, func(h templateHome) bool { return h.compare(best) < 0 })
	return func(start, end int) (agreed *Source) {
		for _, home := range homes {
			s := home.place(start, end)
			if s != nil && agreed != nil && (s.File != agreed.File || s.Line != agreed.Line) {
				return nil
			}
			agreed = cmp.Or(agreed, s)
		}
		return agreed
	}
}

// placer returns the placer of a template whose bytes are shift bytes further on in the file.
func (file textFile) placer(shift int) placer {
	return func(start, end int) *Source {
		start, end = max(start+shift, 0), min(end+shift, len(file.text))
		if start > end {
			return nil
		}
		return file.sourceAt(TemplateSource, start, end)
	}
}

// constantHomes returns the constants in scope that a template may have come from.
func (f *SourceFinder) constantHomes(p *agent.Provenance) (homes []templateHome) {
	for _, s := range f.table.All() {
		if fit, shift := fitTemplate(p, s.Value); fit != source.NoFit {
			homes = append(homes, templateHome{fit: fit, place: func(start, end int) *Source {
				return f.inConstant(s, max(start+shift, 0), min(end+shift, len(s.Value)))
			}})
		}
	}
	return homes
}

// inConstant returns the line of Go on which a part of a constant's value is written, or nil.
func (f *SourceFinder) inConstant(s *site.Site, start, end int) *Source {
	if start > end {
		return nil
	}
	inLiterals := func(path string, first, last int) *Source {
		number, ok := f.table.Literals(path).Line(first, last, s.Value, start)
		if !ok {
			return nil
		}
		lineStart, lineEnd := source.LineAround(s.Value, start)
		line := s.Value[lineStart:lineEnd] // If the file is absent, the constant's own line takes the place of the file's.
		if lines := source.ReadLines(path); number <= len(lines) {
			line = lines[number-1]
		}
		// The part is not marked if the literal spells it with escapes, or if the line has it twice.
		part, _, _ := strings.Cut(s.Value[start:end], "\n")
		if strings.Count(line, part) != 1 {
			part = ""
		}
		at := strings.Index(line, part)
		found := &Source{Kind: TemplateSource, File: path, Line: number, Column: 1 + at}
		setExcerpt(found, line, at, at+len(part))
		return found
	}
	if found := inLiterals(s.File, s.Line, s.EndLine); found != nil {
		return found
	}
	return inLiterals(s.Declared.File, s.Declared.Line, s.Declared.Line+source.MaxDeclaration)
}
