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

// oracle answers q with the standard library alone.
func oracle(q query.Query) func(string) bool {
	if q == (query.Query{Text: q.Text}) {
		return func(s string) bool { return strings.Contains(s, q.Text) }
	}
	p := q.Text
	if !q.Regexp {
		p = regexp.QuoteMeta(p)
	}
	if q.IgnoreCase {
		p = "(?i:" + p + ")"
	}
	if q.WholeWord {
		p = `(?:^|[^\pL\pM\pN_])(?:` + p + `)(?:$|[^\pL\pM\pN_])`
	}
	return regexp.MustCompile(p).MatchString
}

func agreesWithRegexp(t *rapid.T) {
	q := querytest.Query(t)
	c, err := query.Compile(q)
	if err != nil {
		t.Fatal(err)
	}
	want := oracle(q)
	for range 40 {
		s := querytest.Text(t, q)
		if got := c.Match(s); got != want(s) {
			t.Fatalf("%+v on %q: got %v", q, s, got)
		}
		if _, _, got := c.Locate(s); got != want(s) {
			t.Fatalf("%+v on %q: Locate says %v", q, s, got)
		}
		i := rapid.IntRange(0, len(s)).Draw(t, "cut")
		j := rapid.IntRange(i, len(s)).Draw(t, "second cut")
		if whole, cut := c.Matcher().Find(s), c.Matcher().Find(s[:i], s[i:j], s[j:]); whole != cut {
			t.Fatalf("%+v on %q: the match ends at %d, but at %d when cut at %d and %d", q, s, whole, cut, i, j)
		}
	}
}

func TestAgreesWithRegexp(t *testing.T) {
	for range 20 {
		rapid.Check(t, agreesWithRegexp)
	}
}

func FuzzAgreesWithRegexp(f *testing.F) { f.Fuzz(rapid.MakeFuzz(agreesWithRegexp)) }

func compile(t *testing.T, q query.Query) *query.Compiled {
	t.Helper()
	c, err := query.Compile(q)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestLocate(t *testing.T) {
	for _, test := range []struct {
		query.Query
		value, want string
	}{
		{query.Query{Text: "a.c"}, "abc a.c", "a.c"},
		{query.Query{Text: "\xff\x00"}, "a\xff\x00b", "\xff\x00"},
		{query.Query{Text: "größe", IgnoreCase: true}, "die GRÖßE", "GRÖßE"},
		{query.Query{Text: "cat", WholeWord: true, IgnoreCase: true}, "écat cats (Cat)", "Cat"},
		{query.Query{Text: "-v", WholeWord: true}, "x-v -v", "-v"},
		{query.Query{Text: `(\d+) items`, Regexp: true}, "cart: 125 items", "125 items"},
		{query.Query{Text: `a\Q.*`, Regexp: true}, "ab a.*", "a.*"},
		{query.Query{Text: strings.Repeat("k", query.MaxText), IgnoreCase: true}, strings.Repeat("K", query.MaxText), strings.Repeat("K", query.MaxText)},
	} {
		c := compile(t, test.Query)
		start, end, _ := c.Locate(test.value)
		if got := test.value[start:end]; got != test.want || !c.Match(test.value) {
			t.Errorf("%+v in %q: located %q and matched %v, want %q", test.Query, test.value, got, c.Match(test.value), test.want)
		}
	}
}

func TestBadQueries(t *testing.T) {
	for want, q := range map[string]query.Query{
		"is empty":           {},
		"the limit is 4096":  {Text: strings.Repeat("x", query.MaxText+1)},
		"not valid UTF-8":    {Text: "\xff", IgnoreCase: true},
		"missing closing )":  {Text: "a(b", Regexp: true},
		"it is too large":    {Text: strings.Repeat("[ab]{1000}", 9), Regexp: true},
		"invalid repeat cou": {Text: "a{5000}", Regexp: true},
	} {
		if _, err := query.Compile(q); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestMatchingAllocatesNothingAndSharesNothing(t *testing.T) {
	value := strings.Repeat("an order of apples, ", 50) + "order 42"
	for _, q := range []query.Query{
		{Text: "order 42"},
		{Text: "ORDER 42", IgnoreCase: true, WholeWord: true},
		{Text: `order.{0,40}\d+$`, Regexp: true},
	} {
		m := compile(t, q).Matcher()
		find := func() {
			if m.Find(value[:100], value[100:]) < 0 || m.Find(value[:100]) >= 0 {
				t.Errorf("%+v: wrong verdict", q)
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
