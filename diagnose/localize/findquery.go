package localize

// This file chooses the query with which "rtsearch find" tells one external call from others on the same line.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/query"
)

// These bound the length in bytes of a literal query. A shorter literal could match
// by chance, and a longer literal would make the command hard to read.
const (
	minLiteralLength = 12
	maxLiteralLength = 100
)

// distinguishingQuery returns a query that matches the text of an external call, and none of the other texts.
// The slice fixed has the parts of the text that are the same in every run, so the query relies on those as far as
// it can. The query is printable, and on one line. If no such query exists, the result may match other texts too.
func distinguishingQuery(text string, fixed, others []string) query.Query {
	literals := literalCandidates(fixed)
	for _, literal := range literals {
		isWholeText := len(fixed) == 1 && literal == fixed[0]
		matchesOther := func(other string) bool { return strings.Contains(other, literal) }
		if (len(literal) >= minLiteralLength || isWholeText) && !slices.ContainsFunc(others, matchesOther) {
			return query.Query{Text: literal}
		}
	}
	for _, pattern := range patternCandidates(text, fixed) {
		q, err := query.Compile(query.Query{Text: "(?s)^" + pattern + "$", Regexp: true})
		if err == nil && q.Match(text) && !slices.ContainsFunc(others, q.Match) {
			return q.Query
		}
	}
	// The text is too long for a regular expression.
	if len(literals) == 0 {
		return query.Query{}
	}
	return query.Query{Text: literals[0]}
}

// literalCandidates returns the printable runs of the fixed parts, cut to [maxLiteralLength].
// The longer come first, but all that have at least half of that length keep their order in the text.
func literalCandidates(fixed []string) (literals []string) {
	isUnprintable := func(r rune) bool { return !strconv.IsPrint(r) || r == utf8.RuneError }
	for _, part := range fixed {
		for line := range strings.FieldsFuncSeq(part, isUnprintable) {
			literals = append(literals, overlappingPieces(strings.TrimSpace(line))...)
		}
	}
	usefulLength := func(literal string) int { return min(len(literal), maxLiteralLength/2) }
	slices.SortStableFunc(literals, func(a, b string) int { return cmp.Compare(usefulLength(b), usefulLength(a)) })
	return literals
}

// overlappingPieces cuts a line into pieces of at most [maxLiteralLength], each of which
// overlaps the next by about half.
func overlappingPieces(line string) (pieces []string) {
	for len(line) > maxLiteralLength {
		pieces = append(pieces, line[:cutPoint(line, maxLiteralLength)])
		line = strings.TrimSpace(line[cutPoint(line, maxLiteralLength/2):])
	}
	return append(pieces, line)
}

// cutPoint returns an offset up to limit at which to cut a longer line: at a space if one
// is near, or else at a rune.
func cutPoint(line string, limit int) int {
	if space := strings.LastIndexByte(line[:limit], ' '); space > limit/2 {
		return space
	}
	for !utf8.RuneStart(line[limit]) {
		limit--
	}
	return limit
}

// patternCandidates returns regular expressions for a text with the given fixed parts. Between those parts,
// the first expression allows anything, the second allows one value, and the last allows only what the text has.
func patternCandidates(text string, fixed []string) []string {
	const oneValue = `(?:[^\s'/]|'[^']*')*`
	var quoted []string
	for _, part := range fixed {
		quoted = append(quoted, quotePrintably(part))
	}
	return []string{strings.Join(quoted, ".*"), strings.Join(quoted, oneValue), quotePrintably(text)}
}

// quotePrintably is like [regexp.QuoteMeta], and also writes escapes for the characters that are not printable.
func quotePrintably(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		switch {
		case r == utf8.RuneError: // a pattern cannot name a byte that is not valid UTF-8
			pattern.WriteByte('.')
		case strconv.IsPrint(r):
			pattern.WriteString(regexp.QuoteMeta(string(r)))
		case r < utf8.RuneSelf && unicode.IsSpace(r): // such as \n or \t
			pattern.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		default:
			fmt.Fprintf(&pattern, `\x{%x}`, r)
		}
	}
	return pattern.String()
}
