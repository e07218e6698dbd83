package query_test

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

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
	q := query.Query{IgnoreCase: rapid.Bool().Draw(t, "i"), WholeWord: rapid.Bool().Draw(t, "w"), Regexp: rapid.Bool().Draw(t, "E")}
	if q.Text = words(letters, 1, 3).Draw(t, "text"); q.Regexp {
		q.Text = "(?:" + pattern(t, rapid.IntRange(0, 3).Draw(t, "depth")) + ")"
	}
	c, err := query.Compile(q)
	if err != nil {
		t.Fatal(err)
	}
	want := oracle(q)
	for range 40 {
		s := words(slices.Concat(letters, broken, []string{q.Text, strings.ToUpper(q.Text)}), 0, 8).Draw(t, "value")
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
