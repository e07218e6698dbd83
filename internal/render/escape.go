package render

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Escape replaces whatever is not printable with Go's escape for it.
func Escape(s string) string { return escapeExcept(s, "") }

// Lines is like [Escape], but keeps line breaks and tabs.
func Lines(s string) string { return escapeExcept(s, "\n\t") }

func escapeExcept(s, kept string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		if valid := r != utf8.RuneError || size > 1; valid && (strconv.IsGraphic(r) || strings.ContainsRune(kept, r)) {
			b.WriteRune(r)
		} else {
			b.WriteString(bare(s[:size]))
		}
		s = s[size:]
	}
	return b.String()
}

// Quote returns a Go literal for s, cut short if it is long.
func Quote(s string) string {
	const limit = 80
	if head := clip(s, 0, limit); head != s {
		return strconv.Quote(head) + "…"
	}
	return strconv.Quote(s)
}

// bare returns a Go literal for s, without the quotes.
func bare(s string) string {
	quoted := strconv.Quote(s)
	return quoted[1 : len(quoted)-1]
}

// clip returns what s has of s[from:to], widened to whole runes.
func clip(s string, from, to int) string {
	from, to = min(max(from, 0), len(s)), min(max(to, 0), len(s))
	for 0 < from && from < len(s) && !utf8.RuneStart(s[from]) {
		from--
	}
	for to < len(s) && !utf8.RuneStart(s[to]) {
		to++
	}
	return s[from:to]
}
