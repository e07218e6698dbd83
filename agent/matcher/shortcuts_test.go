package matcher_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent/internal/querytest"
	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/query"
)

// A search is a query with the number that keeps its cached results apart from those of other queries.
type search struct {
	*matcher.CompiledQuery
	number uint64
}

var searches uint64

func newSearch(t *rapid.T, q query.Query) search {
	searches++
	return search{querytest.Compile(t, q), searches}
}

// find returns where a match in the concatenation of parts ends, or less than zero, as a probe finds that.
func (s search) find(from matcher.Source, parts ...string) int {
	v := matcher.Join(parts)
	return s.FindInValue(&v, from, 0, s.number, s.number)
}

// rejects reports whether any of a probe's quick tests rules a text out.
func (s search) rejects(text string) bool {
	c := &s.Shortcuts
	return c.Prefilter.QuicklyRejects(text) || c.Prefilter.Find(text) < 0 || c.LacksRare(text)
}

func prefiltersLoseNoMatch(t *rapid.T) {
	q := querytest.Query(t)
	type cut struct {
		held, piece string
		exact       int
	}
	cuts, exact := make([]cut, 40), q
	exact.NoShortcuts = true
	full := newSearch(t, exact)
	for i := range cuts {
		s := querytest.Text(t, q)
		at := rapid.IntRange(0, len(s)).Draw(t, "cut")
		cuts[i] = cut{s[:at], s[at:] + ".", full.FindCompleted(s[:at], s[at:]+".")}
		if at < len(s) && rapid.Bool().Draw(t, "short") {
			cuts[i] = cut{s[:at], s[at : at+1], full.FindCompleted(s[:at], s[at:at+1])}
		}
	}
	c := newSearch(t, q)
	for _, cut := range cuts {
		s := cut.held + cut.piece
		want := c.Matcher.Find(s)
		if whole, parts := c.find(matcher.FreshCopy, s), c.find(matcher.FreshCopy, cut.held, cut.piece); max(whole, -1) != want || max(parts, -1) != want {
			t.Fatalf("%+v in %+v: the match ends at %d, or in parts at %d; want %d", q, cut, whole, parts, want)
		}
		if want >= 0 && c.rejects(s) {
			t.Fatalf("%+v: %q is passed over", q, s)
		}
		if got := c.FindCompleted(cut.held, cut.piece); got != cut.exact || got >= 0 && len(cut.piece) == 1 && !c.Shortcuts.MayEndWith(cut.piece[0]) {
			t.Fatalf("%+v in %+v: the piece completes a match at %d", q, cut, got)
		}
	}
}

func TestPrefiltersLoseNoMatch(t *testing.T) {
	for range 10 {
		rapid.Check(t, prefiltersLoseNoMatch)
	}
}

func FuzzPrefiltersLoseNoMatch(f *testing.F) { f.Fuzz(rapid.MakeFuzz(prefiltersLoseNoMatch)) }

// memosAgreeWithScans moves a window over a text whose matches lie near the window's ends.
func memosAgreeWithScans(t *rapid.T) {
	q := querytest.Query(t)
	c := newSearch(t, q)
	filler := rapid.SampledFrom([]string{"~", "~\n", "a", "é", "世 "}).Draw(t, "filler")
	var text strings.Builder
	var marks []int
	for range 6 {
		text.WriteString(strings.Repeat(filler, rapid.SampledFrom([]int{0, 5, 300, 1100}).Draw(t, "gap")/len(filler)))
		marks = append(marks, text.Len())
		text.WriteString(querytest.Text(t, q))
	}
	whole := text.String() + strings.Repeat("~", matcher.LongText)
	point := func() int {
		return min(len(whole), max(0, rapid.SampledFrom(append(marks, 0, len(whole))).Draw(t, "mark")+rapid.IntRange(-2, 12).Draw(t, "offset")))
	}
	from, to := 0, len(whole)
	for range 60 {
		if rapid.Bool().Draw(t, "start") {
			from = point()
		} else {
			to = point()
		}
		if s := whole[min(from, to):to]; len(s) >= matcher.LongText {
			if got, want := c.find(matcher.ExistingString, s), c.Matcher.Find(s); got >= 0 != (want >= 0) || got > len(s) {
				t.Fatalf("%+v in [%d:%d]: a match ends at %d, want %d", q, from, to, got, want)
			}
		}
	}
}

func TestMemosAgreeWithScans(t *testing.T) {
	for range 5 {
		rapid.Check(t, memosAgreeWithScans)
	}
}

func FuzzMemosAgreeWithScans(f *testing.F) { f.Fuzz(rapid.MakeFuzz(memosAgreeWithScans)) }
