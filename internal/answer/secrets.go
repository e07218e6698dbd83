package answer

import (
	"encoding/base64"
	"net/url"
	"strings"
	"unicode"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// A record holds the program's secrets, and an answer may be pasted into a bug report. So a result
// has little context (describe.go), and each text of the program in it passes a mask. That hides
// the values of environment variables and of headers, unless the user has asked for them.

// hiddenMark stands in the place of a secret.
const hiddenMark = "•••"

// minSecret is the length of the shortest value that is hidden. Hiding "1" or "on" would spoil every text.
const minSecret = 4

// listSecrets returns the folded values of the environment and of the headers, as they are and as URLs and base64 have them.
func (ix *index) listSecrets() (secrets []string) {
	seen := make(map[string]bool)
	add := func(value string) {
		if folded := shown.Fold(value, shown.Escaped).Folded; len(folded) >= minSecret && !seen[folded] {
			seen[folded] = true
			secrets = append(secrets, folded)
		}
	}
	addEncodings := func(value string) {
		add(value)
		add(url.QueryEscape(value))
		add(url.PathEscape(value))
		add(base64.RawStdEncoding.EncodeToString([]byte(value)))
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
	if s.hit.edits == nil {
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
