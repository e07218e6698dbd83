package query_test

import (
	"regexp"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent/internal/querytest"
	"github.com/rtsearch/rtsearch/agent/query"
)

func compile(t querytest.TB, q query.Query) *query.Compiled {
	t.Helper()
	c, err := query.Compile(q)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// referenceMatcher returns a function that reports whether a text matches q, using only the standard library.
func referenceMatcher(q query.Query) func(string) bool {
	if !q.Regexp && !q.IgnoreCase && !q.WholeWord {
		return func(s string) bool { return strings.Contains(s, q.Text) }
	}
	pattern := q.Text
	if !q.Regexp {
		pattern = regexp.QuoteMeta(pattern)
	}
	if q.IgnoreCase {
		pattern = "(?i:" + pattern + ")"
	}
	if q.WholeWord {
		pattern = `(?:^|[^\pL\pM\pN_])(?:` + pattern + `)(?:$|[^\pL\pM\pN_])`
	}
	return regexp.MustCompile(pattern).MatchString
}

// agreesWithRegexp checks that a random query matches the same texts as it does with
// package regexp, and that the matcher's result does not depend on how a text is cut into parts.
func agreesWithRegexp(t *rapid.T) {
	q := querytest.BytesQuery(t)
	c := compile(t, q)
	matches := referenceMatcher(q)
	for range 40 {
		s := querytest.Text(t, q)
		want := matches(s)
		if got := c.Match(s); got != want {
			t.Fatalf("%+v on %q: Match says %t, want %t", q, s, got, want)
		}
		if _, _, got := c.Locate(s); got != want {
			t.Fatalf("%+v on %q: Locate says %t, want %t", q, s, got, want)
		}
		i := rapid.IntRange(0, len(s)).Draw(t, "first cut")
		j := rapid.IntRange(i, len(s)).Draw(t, "second cut")
		endInWhole := c.Matcher().Find(s)
		endInParts := c.Matcher().Find(s[:i], s[i:j], s[j:])
		if endInWhole != endInParts {
			t.Fatalf("%+v on %q: the match ends at %d, but at %d when the text is cut at %d and %d",
				q, s, endInWhole, endInParts, i, j)
		}
	}
}

func TestAgreesWithRegexp(t *testing.T) { querytest.Check(t, 20, agreesWithRegexp) }

func FuzzAgreesWithRegexp(f *testing.F) { f.Fuzz(rapid.MakeFuzz(agreesWithRegexp)) }

func TestLocateFindsTheLeftmostMatch(t *testing.T) {
	longest := strings.Repeat("k", query.MaxText)
	longestMatch := strings.Repeat("K", query.MaxText)
	for _, test := range []struct {
		query      query.Query
		text, want string
	}{
		{query.Query{Text: "a.c"}, "abc a.c", "a.c"},
		{query.Query{Text: "\xff\x00"}, "a\xff\x00b", "\xff\x00"},
		{query.Query{Text: "größe", IgnoreCase: true}, "die GRÖßE", "GRÖßE"},
		{query.Query{Text: "cat", WholeWord: true, IgnoreCase: true}, "écat cats (Cat)", "Cat"},
		{query.Query{Text: "-v", WholeWord: true}, "x-v -v", "-v"},
		{query.Query{Text: `(\d+) items`, Regexp: true}, "cart: 125 items", "125 items"},
		{query.Query{Text: `a\Q.*`, Regexp: true}, "ab a.*", "a.*"},
		{query.Query{Text: longest, IgnoreCase: true}, longestMatch, longestMatch},
	} {
		c := compile(t, test.query)
		if !c.Match(test.text) {
			t.Errorf("%+v does not match %q", test.query, test.text)
		}
		start, end, _ := c.Locate(test.text)
		if got := test.text[start:end]; got != test.want {
			t.Errorf("%+v in %q: located %q, want %q", test.query, test.text, got, test.want)
		}
	}
}

func TestBadQueriesAreRefusedWithAReason(t *testing.T) {
	for want, q := range map[string]query.Query{
		"is empty":               {},
		"both a file and a line": {Text: "a", File: "main.go"},
		"the limit is 4096":      {Text: strings.Repeat("x", query.MaxText+1)},
		"not valid UTF-8":        {Text: "\xff", IgnoreCase: true},
		"missing closing )":      {Text: "a(b", Regexp: true},
		"it is too large":        {Text: strings.Repeat("[ab]{1000}", 9), Regexp: true},
		"invalid repeat count":   {Text: "a{5000}", Regexp: true},
	} {
		if _, err := query.Compile(q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestMatcherDoesNotAllocateAndIsSafeForConcurrentUse(t *testing.T) {
	text := strings.Repeat("an order of apples, ", 50) + "order 42"
	head, rest := text[:100], text[100:]
	for _, q := range []query.Query{
		{Text: "order 42"},
		{Text: "ORDER 42", IgnoreCase: true, WholeWord: true},
		{Text: "Order\n42", IgnoreCase: true, WholeWord: true, AsShown: true},
		{Text: `order.{0,40}\d+$`, Regexp: true},
	} {
		m := compile(t, q).Matcher()
		find := func() {
			if m.Find(head, rest) < 0 {
				t.Errorf("%+v does not match the whole text", q)
			}
			if m.Find(head) >= 0 {
				t.Errorf("%+v matches the head of the text", q)
			}
		}
		if n := testing.AllocsPerRun(10, find); n != 0 {
			t.Errorf("%+v: %v allocations", q, n)
		}
		var group sync.WaitGroup
		for range 64 {
			group.Go(find)
		}
		group.Wait()
	}
}
