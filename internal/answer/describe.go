package answer

import (
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/shown"
	sourcetext "github.com/rtsearch/rtsearch/internal/source"
)

// This file fills in what a result says of the text itself.

// describe returns the fields that all answers of a scene share.
func (s *scene) describe(stretches []stretch) Answer {
	a := Answer{Near: s.hit.near, Time: s.time(), Hops: s.hops()}
	a.Value, a.Start, a.End = s.value()
	for _, st := range stretches {
		piece := Piece{Text: s.masked().display(st.from, st.to), Place: st.source.Place, Kind: st.source.kind, Source: st.source.name}
		// A sign of punctuation is in many values, so only a literal or a template is known to be its source.
		isSign := st.to-st.from <= 2 && s.text.ClassAt(s.firstWord(st.from, st.to)) == shown.Punctuation
		if st.source.isGuess || isSign && st.owner != nil && st.owner.role == holderRole {
			piece = Piece{Text: piece.Text}
		}
		piece.Service = s.serviceName(st.source.scene)
		last := len(a.Pieces) - 1
		switch separator := s.masked().separator(st.from); {
		case last < 0:
		case strings.HasSuffix(separator, `\`): // it escapes the next character
			piece.Text = separator + piece.Text
		default:
			a.Pieces[last].Text += separator
		}
		if last >= 0 && a.Pieces[last].hasSourceOf(piece) {
			a.Pieces[last].Text += piece.Text
		} else {
			a.Pieces = append(a.Pieces, piece)
		}
	}
	return a
}

// time returns the time of the scene's moment, or zero if it has none.
func (s *scene) time() time.Time {
	if s.moment == nil {
		return time.Time{}
	}
	return time.Unix(0, s.moment.Time)
}

func (p Piece) hasSourceOf(other Piece) bool {
	return p.File == other.File && p.Line == other.Line && p.Source == other.Source && p.Service == other.Service
}

// The values of [Output.To] for the entries that belong to no stream.
const (
	copyOutput   = "a connection or a file, as a copy of another file"
	headerOutput = "an HTTP header"
)

// output returns the write that has sent the scene's target out of the program, or nil.
func (s *scene) output() *Output {
	e := s.moment
	if e != nil && isTemplateOutput(e) {
		e = s.writeOfTemplate()
	}
	if e == nil || e.Kind != record.Written && e.Kind != record.Copied && e.Kind != record.SentHeader {
		return nil
	}
	out := &Output{To: describeStream(e.Name), Time: time.Unix(0, e.Time)}
	if out.To == e.Name { // it is a path, which may come from the environment
		path := s.mask(shown.Fold(e.Name, shown.Terminal))
		out.To = path.display(0, len(path.Folded))
	}
	out.Stack, _ = s.callerStack(e)
	switch e.Kind {
	case record.Copied:
		out.To = copyOutput
	case record.SentHeader:
		out.To = headerOutput
	}
	return out
}

// closeContext is how many folded bytes are shown on each side of a text, at most.
const closeContext = 24

// widen returns the bounds of some folded bytes together with the whole words near them on the same line.
func widen(t *shown.Text, from, to int) (start, end int) {
	start, end = from, to
	for i := from; t.Gap(i) < shown.Break && from-i < closeContext; {
		i--
		if t.IsBoundary(i) {
			start = i
		}
	}
	for i := to; t.Gap(i) < shown.Break && i-to < closeContext; {
		i++
		if t.IsBoundary(i) {
			end = i
		}
	}
	return start, end
}

// value returns the values of [Answer.Value], [Answer.Start] and [Answer.End].
func (s *scene) value() (value string, start, end int) {
	from, to := s.from, s.to
	if !s.mayLackSecrets() {
		from, to = widen(s.text, from, to)
	}
	if from < s.from {
		value = s.masked().display(from, s.from) + s.masked().separator(s.from)
	}
	start = len(value)
	value += s.masked().display(s.from, s.to)
	end = len(value)
	if to > s.to {
		value += s.masked().separator(s.to) + s.masked().display(s.to, to)
	}
	return value, start, end
}

// difference returns the value of [Result.Difference].
func (s *scene) difference() (edits []Edit) {
	if !slices.ContainsFunc(s.hit.edits, func(e edit) bool { return !e.same }) {
		return nil
	}
	for _, e := range s.hit.edits {
		edit := Edit{Asked: e.asked, Shown: e.asked}
		if from, to := s.boundsOf(e); !e.same {
			edit.Shown = s.masked().display(from, to)
			if from > s.from && from < to {
				edit.Shown = s.masked().separator(from) + edit.Shown
			}
		}
		edits = append(edits, edit)
	}
	return edits
}

// excerptOfData returns a part of the line at an offset of a data file: what lies around the
// bytes from start to end, which are in the scene's target.
func (s *scene) excerptOfData(file string, offset, start, end int) string {
	lineStart, lineEnd := sourcetext.LineAround(file, offset)
	start, end = max(start, lineStart), max(end, offset)
	lineStart, lineEnd = max(lineStart, start-contextLen), min(lineEnd, end+contextLen)
	line := shown.Fold(file[lineStart:lineEnd], shown.Terminal)
	from, to := line.Position(start-lineStart), line.Position(min(end, lineEnd)-lineStart)
	m := s.mask(line)
	if !s.hit.near {
		clear(m.hidden[from:to])
	}
	// A key may be further from its value than other context is.
	for range 2 {
		from, _ = widen(line, from, to)
	}
	_, to = widen(line, from, to)
	excerpt := m.display(from, to)
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if to < len(line.Folded) {
		excerpt += "…"
	}
	return excerpt
}
