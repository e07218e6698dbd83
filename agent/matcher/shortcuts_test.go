package matcher_test

// These tests check that the shortcuts and the caches change no result. The
// tests of package query check the matcher itself, against package regexp.

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent/internal/querytest"
	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/query"
)

// A search is a query with a number, which keeps its cached results apart from the results of other searches.
type search struct {
	*matcher.CompiledQuery
	number uint64
}

var lastSearchNumber uint64

func newSearch(t *rapid.T, q query.Query) search {
	lastSearchNumber++
	return search{querytest.Compile(t, q), lastSearchNumber}
}

// find searches the concatenation of parts as a probe does, with the
// shortcuts and the memos. It returns the offset at which a match ends, or -1.
func (s search) find(from matcher.Source, parts ...string) int {
	v := matcher.Join(parts)
	end := s.FindInValue(&v, from, 0, s.number, s.number)
	if end == matcher.NoWindow {
		return -1
	}
	return end
}

// rulesOut reports whether any of the quick tests that a probe makes first says that a text cannot match.
func (s search) rulesOut(text string) bool {
	c := &s.Shortcuts
	return c.Prefilter.QuicklyRejects(text) || s.Matcher.Shown.AtAnchor.QuicklyLacks(text) || s.RulesOut(text, s.number) || c.LacksRare(text)
}

// drawStream draws a text for q, and cuts it into the last piece of a stream and the text
// before that piece. The piece is never empty, and is often a single byte.
func drawStream(t *rapid.T, q query.Query) (before, piece string) {
	text := querytest.Text(t, q)
	cut := rapid.IntRange(0, len(text)).Draw(t, "cut")
	if cut < len(text) && rapid.Bool().Draw(t, "single byte") {
		return text[:cut], text[cut : cut+1]
	}
	return text[:cut], text[cut:] + "."
}

// prefiltersLoseNoMatch checks that a random query has the same results on short texts with and without shortcuts.
func prefiltersLoseNoMatch(t *rapid.T) {
	q := querytest.Query(t)
	quick := newSearch(t, q)
	exactQuery := q
	exactQuery.NoShortcuts = true
	exact := newSearch(t, exactQuery)
	for range 40 {
		before, piece := drawStream(t, q)
		text := before + piece

		want := exact.find(matcher.FreshCopy, text)
		if got := quick.find(matcher.FreshCopy, text); got != want {
			t.Fatalf("%+v in %q: the match ends at %d, want %d", q, text, got, want)
		}
		if got := quick.find(matcher.FreshCopy, before, piece); got != want {
			t.Fatalf("%+v in %q + %q: the match ends at %d, want %d", q, before, piece, got, want)
		}
		if want >= 0 && quick.rulesOut(text) {
			t.Fatalf("%+v matches %q, but a quick test rules that text out", q, text)
		}

		want = exact.FindCompleted(before, piece)
		if got := quick.FindCompleted(before, piece); got != want {
			t.Fatalf("%+v after %q: the piece %q completes a match at %d, want %d", q, before, piece, got, want)
		}
		if want >= 0 && len(piece) == 1 && !quick.Shortcuts.MayEndWith(piece[0]) {
			t.Fatalf("%+v after %q: the byte %q completes a match, but MayEndWith denies it", q, before, piece)
		}
	}
}

func TestPrefiltersLoseNoMatch(t *testing.T) { querytest.Check(t, 6, prefiltersLoseNoMatch) }

func FuzzPrefiltersLoseNoMatch(f *testing.F) { f.Fuzz(rapid.MakeFuzz(prefiltersLoseNoMatch)) }

// drawLongText draws a long text in which a few likely matches of q lie between runs of a filler.
// It also returns the offsets of those likely matches, and of the text's two ends.
func drawLongText(t *rapid.T, q query.Query) (text string, offsets []int) {
	filler := querytest.Filler(t)
	var b strings.Builder
	for range 6 {
		gap := rapid.SampledFrom([]int{0, 5, 300, 1100}).Draw(t, "gap")
		b.WriteString(strings.Repeat(filler, gap/len(filler)))
		offsets = append(offsets, b.Len())
		b.WriteString(querytest.Text(t, q))
	}
	b.WriteString(strings.Repeat("~", matcher.LongText))
	return b.String(), append(offsets, 0, b.Len())
}

// memosAgreeWithScans searches many substrings of one long text, and checks that the memos give the same answers
// as full scans. The substrings start and end near matches, which is where a memo is most likely to be wrong.
func memosAgreeWithScans(t *rapid.T) {
	q := querytest.Query(t)
	s := newSearch(t, q)
	text, offsets := drawLongText(t, q)
	from, to := 0, len(text)
	for range 60 {
		if rapid.Bool().Draw(t, "move the start") {
			from = querytest.OffsetNear(t, offsets, len(text))
		} else {
			to = querytest.OffsetNear(t, offsets, len(text))
		}
		substring := text[min(from, to):to]
		if len(substring) < matcher.LongText {
			continue
		}
		// A memo may know of another match than the first, so the two ends need not be equal.
		got := s.find(matcher.ExistingString, substring)
		want := s.Matcher.Find(substring)
		if (got >= 0) != (want >= 0) || got > len(substring) {
			t.Fatalf("%+v in [%d:%d]: a match ends at %d, want %d", q, from, to, got, want)
		}
	}
}

func TestMemosAgreeWithScans(t *testing.T) { querytest.Check(t, 5, memosAgreeWithScans) }

func FuzzMemosAgreeWithScans(f *testing.F) { f.Fuzz(rapid.MakeFuzz(memosAgreeWithScans)) }

// The words of a short text overlap, and no byte may fall between them.
func TestByteSetSeesEachOffsetOfEachLength(t *testing.T) {
	set := &querytest.Compile(t, query.Query{Text: "q", IgnoreCase: true, AsShown: true}).Matcher.Shown.AtAnchor
	for length := range 3 * matcher.VectorLen {
		filler := strings.Repeat("p\xf0", length)[:length]
		if set.Index(filler) >= 0 || length < matcher.VectorLen && !set.QuicklyLacks(filler) {
			t.Errorf("%q is taken to have a q", filler)
		}
		for at := range length {
			if text := filler[:at] + "qQ"[at%2:][:1] + filler[at+1:]; set.Index(text) != at || set.QuicklyLacks(text) {
				t.Errorf("the q in %q is missed", text)
			}
		}
	}
}
