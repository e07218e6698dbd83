package answer

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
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
		c := &claim{overlap: overlap{from: from, to: to, passage: stream, text: s.text, at: from}, entry: e, strength: certainTrust}
		if e.Kind == record.TemplateAction {
			// An action only prints a value. It comes after the values with the same text, one of which has made it.
			c.role, c.strength = holderRole, -float64(to-from)
		}
		claims = append(claims, c)
	}
	return claims
}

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

// actionSource returns the source of the action that has made an entry, without its delimiters.
func (ix *index) actionSource(action *entry) string {
	source, _ := ix.templateSource(action)
	text, _, _ := strings.Cut(source[min(action.Detail, uint64(len(source))):], "}}")
	return text
}

// placeInTemplate returns the line of a template that has written a byte of an entry's text. For
// an action, the offset does not matter. It reports false if the template's source is not known.
func (ix *index) placeInTemplate(output *entry, offset int) (_ Place, ok bool) {
	source, parse := ix.templateSource(output)
	if output.Detail >= uint64(len(source)) {
		return Place{}, false
	}
	at := int(output.Detail)
	if output.Kind == record.TemplateText {
		// Package html/template takes the comments out of a node, so a byte may lie further on in the source.
		const sampleLen = 8
		sample := output.Text[offset:min(len(output.Text), offset+sampleLen)]
		at = min(at+offset, len(source)-1)
		at += max(0, strings.Index(source[at:], sample))
	}
	start, end := lineAround(source, at)
	place, ok := ix.findSource(source, at, parse)
	if !ok && len(strings.TrimSpace(source[start:end])) >= 8 {
		// The program has put the source together from several files or constants, or has changed it.
		place, ok = ix.findSource(source[start:end], at-start, parse)
	}
	if ok && place.Excerpt == "" {
		place.Excerpt = source[start:end]
	}
	return place, ok
}

// findSource returns the place of a byte of a template's source, if a file or a constant holds that source.
func (ix *index) findSource(source string, offset int, parse *entry) (best Place, ok bool) {
	bestScore := 0
	for _, p := range ix.files {
		at := strings.Index(p.raw, source)
		if at < 0 || p.file.isOutput {
			continue
		}
		score := 1
		if p.file.read != nil {
			score++
		}
		if filepath.Base(p.file.path) == filepath.Base(parse.Name) {
			score += 2
		}
		if place, found := placeInFile(p, at+offset); found && score > bestScore {
			best, bestScore = place, score
		}
	}
	if bestScore > 0 {
		return best, true
	}
	var latest uint64
	for _, p := range ix.constants {
		at := strings.Index(p.raw, source)
		if at < 0 {
			continue
		}
		for _, c := range p.constants {
			var sequence uint64
			if e := latestBefore(c.evaluations, parse); e != nil {
				sequence = e.Sequence
			}
			if !ok || sequence > latest {
				best, ok, latest = ix.placeOfConstant(c, at+offset), true, sequence
			}
		}
	}
	return best, ok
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
