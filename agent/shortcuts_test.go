package agent_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/internal/querytest"
	"github.com/rtsearch/rtsearch/agent/query"
)

func arm(t interface{ Fatal(...any) }, q query.Query) *query.Compiled {
	c, err := query.Compile(q)
	if err != nil {
		t.Fatal(err)
	}
	agent.Arm(c.Matcher(), c.Shortcuts(), c.Reach())
	return c
}

func sievesLoseNoMatch(t *rapid.T) {
	q := querytest.Query(t)
	type cut struct {
		held, piece string
		exact       int
	}
	cuts, exact := make([]cut, 40), q
	exact.NoShortcuts = true
	arm(t, exact)
	for i := range cuts {
		s := querytest.Text(t, q)
		at := rapid.IntRange(0, len(s)).Draw(t, "cut")
		cuts[i] = cut{s[:at], s[at:] + ".", agent.Completion(s[:at], s[at:]+".")}
		if at < len(s) && rapid.Bool().Draw(t, "short") {
			cuts[i] = cut{s[:at], s[at : at+1], agent.Completion(s[:at], s[at:at+1])}
		}
	}
	c := arm(t, q)
	for _, cut := range cuts {
		s := cut.held + cut.piece
		want := c.Matcher().Find(s)
		if whole, parts := agent.Judge(agent.Made, s), agent.Judge(agent.Made, cut.held, cut.piece); max(whole, -1) != want || max(parts, -1) != want {
			t.Fatalf("%+v in %+v: the match ends at %d, or in parts at %d; want %d", q, cut, whole, parts, want)
		}
		if want >= 0 && agent.Sifts(s) {
			t.Fatalf("%+v: %q is passed over", q, s)
		}
		if got := agent.Completion(cut.held, cut.piece); got != cut.exact || got >= 0 && len(cut.piece) == 1 && agent.SiftsByte(cut.piece[0]) {
			t.Fatalf("%+v in %+v: the piece completes a match at %d", q, cut, got)
		}
	}
}

func TestSievesLoseNoMatch(t *testing.T) {
	for range 10 {
		rapid.Check(t, sievesLoseNoMatch)
	}
}

func FuzzSievesLoseNoMatch(f *testing.F) { f.Fuzz(rapid.MakeFuzz(sievesLoseNoMatch)) }

// memosAgreeWithScans moves a window over a text whose matches lie near the window's ends.
func memosAgreeWithScans(t *rapid.T) {
	q := querytest.Query(t)
	c := arm(t, q)
	filler := rapid.SampledFrom([]string{"~", "~\n", "a", "é", "世 "}).Draw(t, "filler")
	var text strings.Builder
	var marks []int
	for range 6 {
		text.WriteString(strings.Repeat(filler, rapid.SampledFrom([]int{0, 5, 300, 1100}).Draw(t, "gap")/len(filler)))
		marks = append(marks, text.Len())
		text.WriteString(querytest.Text(t, q))
	}
	whole := text.String() + strings.Repeat("~", agent.LongText)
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
		if s := whole[min(from, to):to]; len(s) >= agent.LongText {
			if got, want := agent.Judge(agent.HeldString, s), c.Matcher().Find(s); got >= 0 != (want >= 0) || got > len(s) {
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
