package answer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// A record holds the program's secrets, and an answer may be pasted into a bug report. So each text
// of the program reaches a result through this file. It shows little context, and hides
// the values of environment variables and of headers, unless the user has asked for them.

// hiddenMark stands in the place of a secret.
const hiddenMark = "•••"

// minSecret is the length of the shortest value that is hidden. Hiding "1" or "on" would spoil every text.
const minSecret = 4

// listSecrets returns the folded values of the environment and of the headers.
func (ix *index) listSecrets() (secrets []string) {
	seen := make(map[string]bool)
	add := func(value string) {
		if folded := shown.Fold(value, shown.Escaped).Folded; len(folded) >= minSecret && !seen[folded] {
			seen[folded] = true
			secrets = append(secrets, folded)
		}
	}
	for _, p := range ix.values {
		value := p.raw
		switch p.entries[0].Kind {
		case record.Environment:
		case record.RequestHeader, record.SentHeader:
			_, value, _ = strings.Cut(value, ": ")
		default:
			continue
		}
		add(value)
		// The program may show just the token of "Bearer TOKEN", one cookie, or the password in a URL.
		for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(" ,;=:@&?\"", r) }) {
			if len(part) >= 12 || len(part) >= 6 && strings.ContainsFunc(part, unicode.IsDigit) {
				add(part)
			}
		}
	}
	return secrets
}

// A mask says, for each folded byte of a text, whether it belongs to a secret.
type mask []bool

func (ix *index) maskOf(t *shown.Text) mask {
	m := make(mask, len(t.Folded))
	for _, secret := range ix.secrets() {
		// The text may have been cut in the middle of a long secret, so the start and the end of that count too.
		const longEnough = 24
		for from := 0; ; {
			i := strings.Index(t.Folded[from:], secret[:min(len(secret), longEnough)])
			if i < 0 {
				break
			}
			from += i
			for k := 0; k < len(secret) && from < len(m) && t.Folded[from] == secret[k]; k++ {
				m[from] = true
				from++
			}
		}
		if len(secret) > longEnough && len(m) > longEnough {
			if at := strings.Index(secret, t.Folded[:longEnough]); at >= 0 {
				for k := range min(len(secret)-at, len(m)) {
					m[k] = true
				}
			}
		}
	}
	return m
}

// display is like [shown.Text.Display], with a mark in the place of each secret.
func (m mask) display(t *shown.Text, from, to int) string {
	var b strings.Builder
	for start := from; start < to; {
		end := start + 1
		for end < to && (m[end] == m[start] || !t.StartsCharacter(end)) {
			end++
		}
		if start > from {
			b.WriteString(t.Separator(start))
		}
		if m[start] {
			b.WriteString(hiddenMark)
		} else {
			b.WriteString(t.Display(start, end))
		}
		start = end
	}
	return b.String()
}

// secretMask returns the mask of the scene's text. What the user has pasted is no secret to them.
func (s *scene) secretMask() mask {
	if s.mask != nil {
		return s.mask
	}
	s.mask = s.maskOf(s.text)
	if !s.hit.near {
		clear(s.mask[s.from:s.to])
	}
	for _, e := range s.hit.edits {
		if from, to := s.boundsOf(e); e.same {
			clear(s.mask[from:to])
		}
	}
	return s.mask
}

// boundsOf returns the bounds of an edit in the scene's text. A near hit has the same view as its scene.
func (s *scene) boundsOf(e edit) (from, to int) {
	return min(e.from-s.hit.from+s.from, s.to), min(e.to-s.hit.from+s.from, s.to)
}

func (s *scene) display(from, to int) string { return s.secretMask().display(s.text, from, to) }

// closeContext is how many folded bytes are shown on each side of a text, at most.
const closeContext = 24

// widen returns the bounds of some folded bytes together with the whole words near them on the same line.
func widen(t *shown.Text, from, to int) (start, end int) {
	start, end = from, to
	for i := from; t.Gap(i) != shown.Break && from-i < closeContext; {
		if i--; t.IsBoundary(i) {
			start = i
		}
	}
	for i := to; t.Gap(i) != shown.Break && i-to < closeContext; {
		if i++; t.IsBoundary(i) {
			end = i
		}
	}
	return start, end
}

// value returns the values of [Answer.Value], [Answer.Start] and [Answer.End].
func (s *scene) value() (value string, start, end int) {
	from, to := widen(s.text, s.from, s.to)
	// The rest of a header or of a variable is its value, and so is hidden. Binary data is of no use to a reader.
	if from < s.from {
		value = s.display(from, s.from) + s.text.Separator(s.from)
	}
	start = len(value)
	value += s.display(s.from, s.to)
	end = len(value)
	if to > s.to {
		value += s.text.Separator(s.to) + s.display(s.to, to)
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
			edit.Shown = s.display(from, to)
			if from > s.from && from < to {
				edit.Shown = s.text.Separator(from) + edit.Shown
			}
		}
		edits = append(edits, edit)
	}
	return edits
}

// excerptOfData returns the part of a data file's line around some bytes of the scene's text.
func (s *scene) excerptOfData(file string, start, end int) string {
	lineStart, lineEnd := lineAround(file, start)
	lineStart, lineEnd = max(lineStart, start-contextLen), min(lineEnd, end+contextLen)
	line := shown.Fold(file[lineStart:lineEnd], shown.Terminal)
	from, to := line.Position(start-lineStart), line.Position(min(end, lineEnd)-lineStart)
	m := s.maskOf(line)
	if !s.hit.near {
		clear(m[from:to])
	}
	// A key may be further from its value than other context is.
	for range 2 {
		from, _ = widen(line, from, to)
	}
	_, to = widen(line, from, to)
	excerpt := m.display(line, from, to)
	if from > 0 {
		excerpt = "…" + excerpt
	}
	if to < len(line.Folded) {
		excerpt += "…"
	}
	return excerpt
}
