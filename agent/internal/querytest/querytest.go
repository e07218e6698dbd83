// Package querytest has what the random tests of the agent's packages share. It draws random queries
// and texts that are likely to match them, and runs a test with fixed seeds (check.go).
package querytest

import (
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/query"
)

// letters is the alphabet of queries and texts. It is small, so that matches are frequent. It has the runes that
// are hard to get right: some with three cases, some whose cases differ in length, and a combining mark.
var letters = []string{
	"a", "b", "A", "k", "K", "\u212a", "s", "ſ", "é", "É", "σ", "ς", "Σ", "世", "😀", "\u0301", "\uFFFD",
	"1", "_", " ", "-", ".", "\n", "\x00",
}

// invalidUTF8 has stray bytes, and encodings that are cut short, too long, or of no valid rune.
var invalidUTF8 = []string{"\xff", "\xc3", "\xa9", "\xe4\xb8", "\xed\xa0\x80", "\xc0\x80", "\xf4\x90\x80\x80"}

// atoms are the smallest patterns, besides literals.
var atoms = []string{
	".", `\w`, `\W`, `\d`, `\s`, `\pL`, `\p{Greek}`, "[a-k]", "[^a]", "[é-世]",
	"^", "$", "(?m:^)", "(?m:$)", `\b`, `\B`, "(?s:.)", "(?i:k)", "(?-i:a)", "", `[^\x00-\x{10FFFF}]`,
}

// forms are the ways to make a pattern of the smaller patterns X and Y. A form that is listed twice is more likely.
var forms = []string{
	"X", "XY", "XY", "X|Y", "(X)Y", "(?:X)*", "(?:X)+Y", "(?:X)?Y", "(?:X){2,3}", "(?:X)*?Y", "X.{0,70}Y",
}

// words returns a generator of strings that have between minLen and maxLen elements of an alphabet.
func words(alphabet []string, minLen, maxLen int) *rapid.Generator[string] {
	elements := rapid.SliceOfN(rapid.SampledFrom(alphabet), minLen, maxLen)
	return rapid.Map(elements, func(s []string) string { return strings.Join(s, "") })
}

// pattern draws a regular expression whose forms are nested to the given depth.
func pattern(t *rapid.T, depth int) string {
	if depth == 0 {
		literals := rapid.Map(words(letters, 1, 2), regexp.QuoteMeta)
		return rapid.OneOf(rapid.SampledFrom(atoms), literals).Draw(t, "atom")
	}
	form := rapid.SampledFrom(forms).Draw(t, "form")
	x := pattern(t, depth-1)
	y := pattern(t, depth-1)
	return strings.NewReplacer("X", x, "Y", y).Replace(form)
}

// Query draws a valid query of any kind.
func Query(t *rapid.T) query.Query {
	if rapid.Bool().Draw(t, "as shown") {
		return ShownQuery(t)
	}
	return BytesQuery(t)
}

// BytesQuery draws a valid query for bytes, with any combination of IgnoreCase, WholeWord and Regexp.
func BytesQuery(t *rapid.T) query.Query {
	q := query.Query{
		IgnoreCase: rapid.Bool().Draw(t, "ignore case"),
		WholeWord:  rapid.Bool().Draw(t, "whole word"),
		Regexp:     rapid.Bool().Draw(t, "regexp"),
	}
	if q.Regexp {
		depth := rapid.IntRange(0, 3).Draw(t, "depth")
		q.Text = "(?:" + pattern(t, depth) + ")" // the group keeps the text from being empty
	} else {
		q.Text = words(letters, 1, 3).Draw(t, "text")
	}
	return q
}

// Text draws a short text that has a fair chance of matching q. It need not be valid UTF-8.
func Text(t *rapid.T, q query.Query) string {
	if q.AsShown {
		return shownText(t, q.Text)
	}
	alphabet := slices.Concat(letters, invalidUTF8, []string{q.Text, strings.ToUpper(q.Text)})
	return words(alphabet, 0, 8).Draw(t, "value")
}

// Filler draws a short string to repeat in order to make a text long. Some fillers
// are rarely part of a match, and others are in the alphabet of the queries.
func Filler(t *rapid.T) string {
	return rapid.SampledFrom([]string{"~", "~\n", "a", "é", "世 "}).Draw(t, "filler")
}

// OffsetNear draws an offset in a text of some length, within a few bytes of one of the given offsets.
func OffsetNear(t *rapid.T, offsets []int, length int) int {
	offset := rapid.SampledFrom(offsets).Draw(t, "offset")
	shift := rapid.IntRange(-12, 12).Draw(t, "shift")
	return min(length, max(0, offset+shift))
}

// TB has the methods of [testing.T] and [rapid.T] that a helper needs in order to fail a test.
type TB interface {
	Helper()
	Fatal(args ...any)
}

// Compile compiles a query to the form that the agent holds, or fails the test.
func Compile(t TB, q query.Query) *matcher.CompiledQuery {
	t.Helper()
	c, err := query.Compile(q)
	if err != nil {
		t.Fatal(err)
	}
	return &matcher.CompiledQuery{Matcher: *c.Matcher(), Reach: uint64(c.Reach()), Shortcuts: *c.Shortcuts()}
}
