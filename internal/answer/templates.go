package answer

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	sourcetext "github.com/rtsearch/rtsearch/internal/source"
)

// templateClaims returns the claims of the nodes that have written the target, if the hit is in a template's output.
func (s *scene) templateClaims() (claims []*claim) {
	stream := s.hit.passage
	if !stream.isStream() || !isTemplateOutput(s.moment) {
		return nil
	}
	start, end := s.hit.rawBounds()
	for i := stream.entryAt(start); i <= stream.entryAt(end-1); i++ {
		e := stream.entries[i]
		position := func(offset int) int { return s.text.Position(min(max(offset-s.rawStart, 0), len(s.text.Raw))) }
		from, to := position(stream.offsets[i]), position(stream.offsets[i]+len(e.Text))
		c := &claim{overlap: overlap{from: from, to: to, passage: stream, text: s.text, at: from}, entry: e, strength: math.MaxFloat32}
		if e.Kind == record.TemplateAction {
			// An action only prints a value. It comes after the values with the same text, one of which has made it.
			c.role, c.order = holderRole, order{tier: wholeTier, length: to - from, detail: 2 * len(holderKinds)}
		}
		claims = append(claims, c)
	}
	return claims
}

// A template is the source of some template output.
type template struct {
	source string
	parse  *entry // nil if the record lacks the source
	// At most one of these is set: the file or the constant that holds the source, from an offset on.
	// Neither is if the template is a dependency's, or if the program has put it together.
	file     *passage
	constant *constant
	offset   int
}

// A templateKey names a template's source.
type templateKey struct {
	process uint32
	hash    uint64
}

// templateOf returns the template that has made an entry.
func (ix *index) templateOf(output *entry) *template {
	key := templateKey{output.Process, output.ID}
	t := ix.templates[key]
	if t == nil {
		t = new(template)
		t.source, t.parse = ix.templateSource(output)
		if t.source != "" {
			ix.findPlace(t)
		}
		ix.templates[key] = t
	}
	return t
}

// hasPlace reports whether the template's lines are lines of a file.
func (t *template) hasPlace() bool { return t.file != nil || t.constant != nil }

// templateSource returns the source of the template that has made an entry, with the entry that has parsed it.
func (ix *index) templateSource(output *entry) (source string, parse *entry) {
	var parts []string
	for _, e := range slices.Backward(before(ix.byKind[record.TemplateSource], output)) {
		if e.ID != output.ID || e.Process != output.Process {
			continue
		}
		parts = slices.Insert(parts, 0, e.Text)
		if e.Detail > 0 { // a long source has several entries
			continue
		}
		// A later parsing of the same source may have been cut short.
		if whole := strings.Join(parts, ""); len(whole) >= len(source) {
			source, parse = whole, e
		}
		parts = nil
	}
	return source, parse
}

// findPlace looks for the file or the constant that t's source fits best. A file wins a tie.
func (ix *index) findPlace(t *template) {
	for _, fit := range []sourcetext.Fit{sourcetext.FitsWhole, sourcetext.FitsCut, sourcetext.FitsByChance} {
		if !t.hasPlace() {
			t.findFile(ix.files, fit)
		}
		if !t.hasPlace() {
			t.findConstant(ix.constants, fit)
		}
	}
}

// findFile looks for the file that holds t's source with a fit.
func (t *template) findFile(files []*passage, want sourcetext.Fit) {
	bestScore := 0
	for _, p := range files {
		fit, at := sourcetext.FindTemplate(p.raw, t.source)
		if fit != want || p.file.isOutput || p.file.path == "" {
			continue
		}
		score := 1
		if p.file.read != nil {
			score++
		}
		if filepath.Base(p.file.path) == filepath.Base(t.parse.Name) {
			score += 2
		}
		if score > bestScore {
			t.file, t.offset, bestScore = p, at, score
		}
	}
}

// findConstant looks for the constant that holds t's source with a fit, and was evaluated last before the parsing.
func (t *template) findConstant(constants []*passage, want sourcetext.Fit) {
	var latest uint64
	for _, p := range constants {
		fit, at := sourcetext.FindTemplate(p.raw, t.source)
		if fit != want {
			continue
		}
		for _, c := range p.constants {
			e := latestBefore(c.evaluations, t.parse)
			switch {
			case e != nil && e.Sequence > latest:
				t.constant, t.offset, latest = c, at, e.Sequence
			case c.unobserved && t.constant == nil:
				t.constant, t.offset = c, at
			}
		}
	}
}

// actionSource returns the source of the action that has made an entry, without its delimiters.
func (ix *index) actionSource(action *entry) string {
	source := ix.templateOf(action).source
	text, _, _ := strings.Cut(source[min(action.Detail, uint64(len(source))):], "}}")
	return text
}

// placeInTemplate returns the line of a template that has written a byte of an entry's text. For
// an action, the offset does not matter. It reports false if the template has no place.
func (ix *index) placeInTemplate(output *entry, offset int) (place Place, ok bool) {
	t := ix.templateOf(output)
	if !t.hasPlace() || output.Detail >= uint64(len(t.source)) {
		return Place{}, false
	}
	at := int(output.Detail)
	if output.Kind == record.TemplateText {
		inNode, ok := sourcetext.TemplateOffset(t.source[at:], output.Text, offset)
		if !ok {
			inNode = offset
		}
		at = min(at+inNode, len(t.source)-1)
	}
	if t.constant != nil {
		return ix.placeOfConstant(t.constant, t.offset+at), true
	}
	place, ok = placeInFile(t.file, t.offset+at)
	start, end := sourcetext.LineAround(t.source, at)
	place.Excerpt = t.source[start:end]
	return place, ok
}

// weakenUnplacedTemplates treats the text of a template that has no place as the words of
// a library. If the program has put the template together, the sources of its parts then win.
func (s *scene) weakenUnplacedTemplates(claims []*claim) {
	for _, c := range claims {
		if c.entry != nil && c.entry.Kind == record.TemplateText && !s.templateOf(c.entry).hasPlace() {
			const maxLetters = 20 // it may be a whole page, which no part could outweigh
			letters := float64(min(s.text.Letters(c.from, c.to), maxLetters))
			c.strength = letters * letters * libraryTrust
		}
	}
}

// isTemplate reports whether a file was parsed as a template.
func (ix *index) isTemplate(file *passage) bool {
	return slices.ContainsFunc(ix.byKind[record.TemplateSource], func(e *entry) bool { return e.Text == file.raw })
}

// writeOfTemplate returns the first write that has the target of a scene in a template's output, or nil.
func (s *scene) writeOfTemplate() (first *entry) {
	start, end := s.hit.rawBounds()
	raw := s.hit.passage.raw[start:end]
	for _, p := range s.streams {
		next := len(before(p.entries, s.hit.entries()[0]))
		if p.entries[0].Kind != record.Written || next == len(p.entries) {
			continue
		}
		if i := strings.Index(p.raw[p.offsets[next]:], raw); i >= 0 {
			if e := p.entries[p.entryAt(p.offsets[next]+i)]; first == nil || e.Sequence < first.Sequence {
				first = e
			}
		}
	}
	return first
}
