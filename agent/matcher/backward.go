package matcher

// This file reads a text backwards, for a match as shown. A match can be long, so it takes time to try each offset at
// which it might start. Comparing backwards from where it would end spares nearly all of those tries.
// A token cannot always be recognised from its end, so in doubt these functions say that there may be a match.

// mayEndBetween reports whether a match may have its last byte at an offset of v from the offset from up to stop.
func (m *Matcher) mayEndBetween(v *Value, from, stop int) bool {
	s := &m.Shown
	for at := v.index(&s.Last, from, stop); at < stop; at = v.index(&s.Last, at+1, stop) {
		if m.mayEndAt(v, at+1, int(s.NumLetters)) {
			return true
		}
	}
	return false
}

// nextEnd returns the offset of the first byte of a text that may be the last of a match, or the text's length.
// The text continues the text before. This is the quick part of mayEndBetween.
func (s *Shown) nextEnd(before, text string) int {
	for at := 0; ; at++ {
		i := s.Last.Index(text[at:])
		if i < 0 {
			return len(text)
		}
		at += i
		if c := text[at]; c == ';' || !isPlain(c) || !s.differsBefore(before, text, at, int(s.NumLetters)-1) {
			return at
		}
	}
}

// differsBefore reports whether the byte before an offset of a text is enough to
// show that the letters before the index k do not end there. That is the usual case.
// The text continues the text before.
func (s *Shown) differsBefore(before, text string, end, k int) bool {
	if end == 0 || k == 0 {
		return false
	}
	c := text[end-1]
	if c == ' ' && s.letter(k).allows(Blank) || c != ' ' && (!isPlain(c) || c == ';' || c == '>' || s.fold(c) == s.letter(k-1).Byte) {
		return false
	}
	for i := end - 2; i >= max(0, end-maxLookBack); i-- {
		switch c := text[i]; {
		case c == '\\' && text[i+1] == 'u':
			// The escape matters if it ends at the offset, or if the byte there ends it and it may show the letter k.
			escapeEnd := i + len(`\u003c`)
			return escapeEnd != end && (escapeEnd != end+1 || isAlphanumeric(s.letter(k).Byte))
		case !mayBeInEscape(c):
			return c != escape && c != '\\'
		}
	}
	return end <= maxLookBack && !mayEndInEscape(before)
}

// mayEndInEscape reports whether a text may end within a backslash escape or a control sequence.
func mayEndInEscape(text string) bool {
	for i := len(text) - 1; i >= max(0, len(text)-maxLookBack); i-- {
		if c := text[i]; !mayBeInEscape(c) {
			return c == escape || c == '\\'
		}
	}
	return len(text) > maxLookBack
}

// mayEndAt reports whether the letters before the index k may be shown just before an offset of v.
func (m *Matcher) mayEndAt(v *Value, end, k int) bool {
	s := &m.Shown
	for limit := max(0, end-s.span()); k > 0; {
		// Compare bytes for as long as they are the same, although they may turn out to be the end of an escape.
		at := end - 1
		for ; at >= limit && isPlain(v.At(at)) && s.fold(v.At(at)) == s.letter(k-(end-at)).Byte; at-- {
			if end-at == k || v.At(at) == '>' {
				return true
			}
		}
		if at < limit {
			return false
		}
		if c := v.At(at); c == '>' || c == '\\' || c == bell || c == '&' && s.letter(k-(end-at)).Byte == c {
			return true
		}
		t, start, sure := m.tokenAround(v, at, end)
		// A "<" or a space in a control sequence stands for itself in a match that starts within that sequence.
		if !sure || start < at && (v.At(at) == '<' || v.At(at) == ' ') {
			return true
		}
		k -= end - (start + t.size)
		end = start

		switch n := s.lengthOf(t); {
		case n == 0 && k < int(s.NumLetters) && (s.widthOf(t) != Blank || s.letter(k).allows(Blank)):
		case n > 0 && n <= k && s.shownLetters(t, k-n) == n:
			k -= n
		default:
			return false
		}
	}
	return true
}

// maxLookBack is the length of the longest escape that is recognised from its end.
const maxLookBack = 64

// tokenAround returns the token of v that has the byte at the offset at, and that ends at the offset end or earlier.
// It also returns where that token starts. It knows nothing of tags.
func (m *Matcher) tokenAround(v *Value, at, end int) (t token, start int, sure bool) {
	a := attempt{Matcher: m, v: v, limit: end}
	c := v.At(at)
	if c >= 0x80 {
		r := v.runeBefore(at + 1)
		for start = at; r != badRune && v.At(start)>>6 == 0b10; {
			start--
		}
		return runeToken(r, at+1-start), start, r != badRune || at+1 == end && v.At(end)>>6 == 0b10
	}
	// An entity is rarely worth looking for, since it can have any letters.
	mayBeEntity := false
	for i := at; i < min(end, at+maxEntity); i++ {
		mayBeEntity = mayBeEntity || v.At(i) == ';'
	}
	for start = at; start >= 0; start-- {
		switch b := v.At(start); {
		case at-start > maxLookBack:
			return t, 0, false
		case b == escape || b == '\\' || b == '&':
			if t = a.tokenAt(start); start+t.size > at {
				// A backslash may be the last of several, or the second half of a pair of surrogates.
				return t, start, b != '\\' || start == 0 || v.At(start-1) != '\\' && (t.r < 0xd800 || t.r > 0xdfff)
			}
			if b != '&' {
				return runeToken(rune(c), 1), at, true
			}
		case start < at && !mayBeInEscape(b) && (!mayBeEntity || !isLetter(b)):
			return runeToken(rune(c), 1), at, true
		}
	}
	return runeToken(rune(c), 1), at, true
}

// mayBeInEscape reports whether c can stand between the first and the last byte of a backslash escape or a control sequence.
func mayBeInEscape(c byte) bool {
	return ' ' <= c && c <= '?' || digit(c) < 16 || c == '[' || c|0x20 == 'u' || c == 'x'
}

// lengthOf returns how many letters a token shows, or -1 if it shows what the pattern does not have.
func (s *Shown) lengthOf(t token) int {
	switch {
	case t.kind == gap:
		return 0
	case t.kind == character && t.r < 0x80:
		return 1
	}
	if spelling := s.spelling(t.key()); spelling != nil {
		return int(spelling.Len)
	}
	return -1
}

// followsWord reports whether a rune of a word ends at an offset of v, as opposed to the last letter of an escape.
func (m *Matcher) followsWord(v *Value, end int) bool {
	if !m.continuesWord(v.runeBefore(end)) {
		return false
	}
	for i := end - 1; i >= max(0, end-maxLookBack); i-- {
		if c := v.At(i); c == escape || c == '\\' {
			a := attempt{Matcher: m, v: v, limit: end}
			t := a.tokenAt(i)
			return i+t.size != end || t.kind == character && m.continuesWord(t.r)
		}
	}
	return true
}
