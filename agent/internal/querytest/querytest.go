// Package querytest draws random queries, and texts that are likely to match them.
package querytest

import (
	"regexp"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/query"
)

// The alphabet is small, so that matches are frequent, and awkward: runes that
// fold three ways or to another length, marks, and pieces of broken UTF-8.
var (
	letters = []string{"a", "b", "A", "k", "K", "\u212a", "s", "ſ", "é", "É", "σ", "ς", "Σ", "世", "😀", "\u0301", "\uFFFD", "1", "_", " ", "-", ".", "\n", "\x00"}
	broken  = []string{"\xff", "\xc3", "\xa9", "\xe4\xb8", "\xed\xa0\x80", "\xc0\x80", "\xf4\x90\x80\x80"}
	atoms   = []string{".", `\w`, `\W`, `\d`, `\s`, `\pL`, `\p{Greek}`, "[a-k]", "[^a]", "[é-世]", "^", "$", "(?m:^)", "(?m:$)", `\b`, `\B`, "(?s:.)", "(?i:k)", "(?-i:a)", "", `[^\x00-\x{10FFFF}]`}
)

func words(alphabet []string, least, most int) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(alphabet), least, most), func(s []string) string { return strings.Join(s, "") })
}

func pattern(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.OneOf(rapid.SampledFrom(atoms), rapid.Map(words(letters, 1, 2), regexp.QuoteMeta)).Draw(t, "atom")
	}
	form := rapid.SampledFrom([]string{"X", "XY", "XY", "X|Y", "(X)Y", "(?:X)*", "(?:X)+Y", "(?:X)?Y", "(?:X){2,3}", "(?:X)*?Y", "X.{0,70}Y"}).Draw(t, "form")
	return strings.NewReplacer("X", pattern(t, depth-1), "Y", pattern(t, depth-1)).Replace(form)
}

// Query draws a query.
func Query(t *rapid.T) query.Query {
	q := query.Query{IgnoreCase: rapid.Bool().Draw(t, "i"), WholeWord: rapid.Bool().Draw(t, "w"), Regexp: rapid.Bool().Draw(t, "E")}
	if q.Text = words(letters, 1, 3).Draw(t, "text"); q.Regexp {
		q.Text = "(?:" + pattern(t, rapid.IntRange(0, 3).Draw(t, "depth")) + ")"
	}
	return q
}

// Text draws a short text for a query.
func Text(t *rapid.T, q query.Query) string {
	return words(slices.Concat(letters, broken, []string{q.Text, strings.ToUpper(q.Text)}), 0, 8).Draw(t, "value")
}

// Compile compiles a query to the form that the agent holds, or fails the test.
func Compile(t interface{ Fatal(...any) }, q query.Query) *matcher.CompiledQuery {
	c, err := query.Compile(q)
	if err != nil {
		t.Fatal(err)
	}
	return &matcher.CompiledQuery{Matcher: *c.Matcher(), Reach: uint64(c.Reach()), Shortcuts: *c.Shortcuts()}
}
