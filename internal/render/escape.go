package render

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Escape replaces whatever is not printable with Go's escape for it.
func Escape(s string) string { return escapeExcept(s, "") }

// EscapeLines is like [Escape], but keeps line breaks and tabs.
func EscapeLines(s string) string { return escapeExcept(s, "\n\t") }

// escapeExcept is like [Escape], but leaves the characters in kept as they are.
func escapeExcept(s, kept string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		valid := r != utf8.RuneError || size > 1
		if valid && (strconv.IsGraphic(r) || strings.ContainsRune(kept, r)) {
			b.WriteRune(r)
		} else {
			b.WriteString(QuoteInner(s[:size]))
		}
		s = s[size:]
	}
	return b.String()
}

// Quote returns a Go literal for s, cut short if it is long.
func Quote(s string) string {
	const limit = 80
	if head := Clip(s, 0, limit); head != s {
		return strconv.Quote(head) + "…"
	}
	return strconv.Quote(s)
}

// QuoteInner returns a Go literal for s, without the quotes.
func QuoteInner(s string) string {
	quoted := strconv.Quote(s)
	return quoted[1 : len(quoted)-1]
}

// Clip returns s[from:to], widened to whole runes. Bounds outside s are moved to its ends.
func Clip(s string, from, to int) string {
	from, to = min(max(from, 0), len(s)), min(max(to, 0), len(s))
	for 0 < from && from < len(s) && !utf8.RuneStart(s[from]) {
		from--
	}
	for to < len(s) && !utf8.RuneStart(s[to]) {
		to++
	}
	return s[from:to]
}
