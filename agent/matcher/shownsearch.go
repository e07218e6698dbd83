package matcher

// This file chooses the offsets at which to attempt a match as shown. A [Prefilter] cannot do that, because it
// skips bytes, and any byte may lie in a tag between two letters. So each byte is read, but eight at a time.

// A shownSearch says which matches are wanted.
type shownSearch struct {
	first, last int  // the match starts between these offsets, inclusive
	seam        int  // the match ends past this offset
	ignoreWords bool // the match may be within a word
}

// fewStarts is the number of offsets up to which it is quicker to try each than to look for the anchor.
const fewStarts = 64

// findShown returns the offset at which the wanted match in v ends that ends earliest, or -1.
// It looks for the anchor first only if shortcuts are allowed.
func (m *Matcher) findShown(v *Value, want shownSearch, shortcuts bool) int {
	s := &m.Shown
	if !shortcuts || want.last < v.Len && want.last-want.first < fewStarts {
		return m.attemptEach(v, want)
	}
	anchor, span := int(s.Anchor), s.span()
	stop := min(v.Len, want.last+span)
	for at := s.nextAnchorIn(v, want.first, stop); at < stop; at = s.nextAnchorIn(v, at+1, stop) {
		if !m.mayStartAt(v, at, anchor) || !m.mayEndAt(v, at, anchor) {
			continue
		}
		// The text around the anchor fits, so try the starts before it that have not been tried.
		nearby := want
		nearby.first, nearby.last = max(want.first, at-span), min(want.last, at)
		if end := m.attemptEach(v, nearby); end >= 0 {
			// Another match may lie within one of this match's tags, and so end earlier.
			want.first, want.last = at+1, min(want.last, end-1)
			return earlier(end, m.attemptEach(v, want))
		}
		want.first = at + 1
	}
	return -1
}

// nextAnchorIn is like [Value.index] for the offsets at which the anchor's token may start.
func (s *Shown) nextAnchorIn(v *Value, from, stop int) int {
	if text := v.First[:min(stop, len(v.First))]; from < len(text) {
		from = s.nextAnchor(text, from)
		if from < len(text) {
			return from
		}
	}
	return v.index(&s.AtAnchor, from, stop)
}

// nextAnchor returns the first offset from the offset at on at which the anchor's token may start, or the
// length of the text. It passes over the places that the two neighbouring bytes rule out, which are most.
func (s *Shown) nextAnchor(text string, at int) int {
	for k := int(s.Anchor); ; at++ {
		i := s.AtAnchor.Index(text[at:])
		if i < 0 {
			return len(text)
		}
		at += i
		if (at+1 == len(text) || !s.differsAfter(text[at], text[at+1], k)) && !s.differsBefore("", text, at, k) {
			return at
		}
	}
}

// earlier returns the lesser of two ends of matches, of which the second may be -1 for no match.
func earlier(end, other int) int {
	if other < 0 {
		return end
	}
	return min(end, other)
}

// attemptEach is like findShown, but does not look for the anchor.
func (m *Matcher) attemptEach(v *Value, want shownSearch) int {
	best := -1
	for start, stop := want.first, min(want.last+1, v.Len); ; start++ {
		start = v.index(&m.Shown.First, start, stop)
		if start >= stop {
			return best
		}
		if m.Shown.differsAfter(v.At(start), v.At(start+1), 0) {
			continue
		}
		if end := m.matchAt(v, start, want.ignoreWords); end > want.seam {
			best = earlier(end, best)
			stop = min(stop, best)
		}
	}
}

// matchAt returns the end of the match that starts at an offset of v, or -1.
func (m *Matcher) matchAt(v *Value, start int, ignoreWords bool) int {
	a := m.attemptAt(v, start, ignoreWords)
	end := a.match(start, 0, 0)
	if end < 0 || m.Shown.StartsWord && !ignoreWords && m.followsWord(v, start) {
		return -1
	}
	return end
}

// mayStartAt reports whether the letters from the index k on are shown from an offset of v on.
func (m *Matcher) mayStartAt(v *Value, i, k int) bool {
	a := m.attemptAt(v, i, true)
	a.first = k
	return a.match(i, k, 0) >= 0
}

// differsAfter reports whether two bytes in a row are enough to show that the letters from
// the index k on do not start with the first. That is the usual end of an attempt, and quicker than making one.
func (s *Shown) differsAfter(c, next byte, k int) bool {
	if k+1 >= int(s.NumLetters) || !isPlain(c) {
		return false
	}
	want := s.letter(k + 1)
	return isPlain(next) && s.fold(next) != want.Byte || next == ' ' && !want.allows(Blank)
}
