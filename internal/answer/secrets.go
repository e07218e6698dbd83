package answer

import (
	"encoding/base64"
	"net/url"
	"strings"
	"unicode"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// A record holds the program's secrets, and an answer may be pasted into a bug report. So a result has little
// context (describe.go), and the values of environment variables and of headers are hidden in it, unless the
// user has pasted them. That holds for the values of each service that the text has led into.
// The paths of places, and lines of Go and of templates, are shown as they are.

// hiddenMark stands in the place of a secret.
const hiddenMark = "•••"

// minSecret is the length of the shortest value that is hidden. Hiding "1" or "on" would spoil every text.
const minSecret = 4

// listSecrets returns the folded values of the environment and of the headers, as they are and as URLs and base64 have them.
func (ix *index) listSecrets() (secrets []string) {
	seen := make(map[string]bool)
	add := func(value string) {
		p := passage{raw: value}
		p.fold()
		for _, t := range p.texts(shown.Terminal, shown.Markup) {
			if len(t.Folded) >= minSecret && !seen[t.Folded] {
				seen[t.Folded] = true
				secrets = append(secrets, t.Folded)
			}
		}
	}
	addEncodings := func(value string) {
		add(value)
		unescaped, _ := url.QueryUnescape(value) // it is empty if the value is not escaped in that way
		encoded := base64.RawStdEncoding.EncodeToString([]byte(value))
		for _, form := range []string{unescaped, url.QueryEscape(value), url.PathEscape(value), encoded} {
			if form != value {
				add(form)
			}
		}
	}
	for _, p := range ix.values {
		value := p.raw
		switch p.entries[0].Kind {
		case record.Environment:
		case record.ReceivedHeader, record.SentHeader:
			_, value, _ = strings.Cut(value, ": ")
		default:
			continue
		}
		addEncodings(value)
		// The program may show just the token of "Bearer TOKEN", one cookie, or the password in a URL.
		for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(" ,;=:@&?\"", r) }) {
			if len(part) >= 12 || len(part) >= 6 && strings.ContainsFunc(part, unicode.IsDigit) {
				addEncodings(part)
			}
		}
	}
	return secrets
}

// A maskedText is a folded text that is shown with a mark in the place of each secret.
type maskedText struct {
	*shown.Text
	hidden []bool // for each folded byte
	// literal says that the reader has seen the text's backslashes and entities as they are, although the view decodes them.
	literal bool
}

func (ix *index) mask(t *shown.Text) *maskedText {
	m := make([]bool, len(t.Folded))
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
	return &maskedText{Text: t, hidden: m}
}

// display is like [shown.Text.Display], with the marks.
func (m *maskedText) display(from, to int) string {
	var b strings.Builder
	for start := from; start < to; {
		end := start + 1
		for end < to && (m.hidden[end] == m.hidden[start] || !m.StartsCharacter(end)) {
			end++
		}
		if start > from {
			b.WriteString(m.separator(start))
		}
		switch {
		case m.hidden[start]:
			b.WriteString(hiddenMark)
		case m.literal:
			seen := shown.Fold(m.Raw[m.Offset(start):m.End(end)], shown.Terminal)
			b.WriteString(seen.Display(0, len(seen.Folded)))
		default:
			b.WriteString(m.Display(start, end))
		}
		start = end
	}
	return b.String()
}

// separator is like [shown.Text.Separator]. In a literal text, it also has the escapes that the view takes for a gap.
func (m *maskedText) separator(i int) string {
	if !m.literal || i == 0 || i == len(m.Folded) || m.End(i) >= m.Offset(i) {
		return m.Separator(i)
	}
	// The letters on both sides keep the white space at the ends.
	seen := shown.Fold("a"+m.Raw[m.End(i):m.Offset(i)]+"a", shown.Terminal)
	gap := seen.Display(0, len(seen.Folded))
	return gap[1 : len(gap)-1]
}

// masked returns the scene's text for showing. What the user has pasted is no secret to them.
func (s *scene) masked() *maskedText {
	if s.maskedText != nil {
		return s.maskedText
	}
	m := s.mask(s.text)
	for _, c := range s.allCrossings() {
		for i, hidden := range c.scene.mask(s.text).hidden {
			m.hidden[i] = m.hidden[i] || hidden
		}
	}
	m.literal = s.hit.text.View < s.text.View && s.text.View.Differs(s.text.Raw)
	if s.mayLackSecrets() {
		for _, w := range splitWords(s.text, s.from, s.to) {
			const maxNumber = 6 // a count or a part of a time
			isHarmless := w.letters == 0 && len(w.text) <= maxNumber && strings.ToUpper(w.text) == w.text
			for i := w.from; i < w.to; i++ {
				m.hidden[i] = m.hidden[i] || !isHarmless
			}
		}
	}
	if s.hit.edits == nil {
		clear(m.hidden[s.from:s.to])
	}
	for _, e := range s.hit.edits {
		if from, to := s.boundsOf(e); e.same {
			clear(m.hidden[from:to])
		}
	}
	s.maskedText = m
	return m
}

// mayLackSecrets reports whether a flood has overwritten the headers of the scene's moment. Any word of its text may
// then be a secret that is no longer known as one.
func (s *scene) mayLackSecrets() bool {
	const margin = 10_000 // entries; a request's headers are recorded some time before its texts are shown
	return s.moment != nil && s.ValuesSince > 0 && s.moment.Sequence < s.ValuesSince+margin
}

// boundsOf returns the bounds of an edit in the scene's text. A near hit has the same view as its scene.
func (s *scene) boundsOf(e edit) (from, to int) {
	return min(e.from-s.hit.from+s.from, s.to), min(e.to-s.hit.from+s.from, s.to)
}
