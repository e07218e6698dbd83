package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// This file decides how much of a stream has to be kept for a match as shown.

// Unfinished returns how many bytes at the end of before+piece can be the start of a match as shown that a
// later piece completes. Those are all that need to be kept of a stream, besides a little context.
func (m *Matcher) Unfinished(before, piece string) int {
	s := &m.Shown
	if before == "" && s.First.QuicklyLacks(piece) {
		return 0
	}
	v := joinTwo(before, &piece)
	start := max(0, v.Len-s.span()+1)
	if !hasOpener(before) {
		start = max(start, v.Len-s.longestStart(piece, v.Len))
	}
	for ; ; start++ {
		start = v.index(&s.First, start, v.Len)
		if start >= v.Len {
			return 0
		}
		if s.differsAfter(v.At(start), v.At(start+1), 0) {
			continue
		}
		a := m.attemptAt(&v, start, true)
		if a.match(start, 0, 0) < 0 && a.reachedLimit {
			return v.Len - start
		}
	}
}

// longestStart returns how many bytes at the end of a piece can belong to one match, or else unknown.
// The text before the piece must have no opener. Where nothing is hidden in a token, each plain byte is a letter.
func (s *Shown) longestStart(piece string, unknown int) int {
	piece = piece[max(0, len(piece)-s.span()):]
	if len(piece) < 2*VectorLen || hasOpener(piece) {
		return unknown
	}
	letters := 0
	for i := len(piece) - 1; i >= 0; i-- {
		if isPlain(piece[i]) {
			letters++
		}
		if letters > int(s.NumLetters) {
			return len(piece) - i
		}
	}
	return unknown
}

// hasOpener reports whether a text has a byte that can start a token of several bytes, other than a rune.
func hasOpener(text string) bool {
	return text != "" && (rt.IndexByte(text, '<') >= 0 || rt.IndexByte(text, '\\') >= 0 ||
		rt.IndexByte(text, '&') >= 0 || rt.IndexByte(text, escape) >= 0)
}
