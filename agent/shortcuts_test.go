package agent_test

import (
	"bytes"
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

func TestMemoIsGivenUpAtAHintOfAWrite(t *testing.T) {
	const needle = "sloe-42"
	for name, test := range map[string]struct {
		hint  func(buffer []byte) []byte
		from  agent.Source
		found bool
	}{
		"none, which is the limit":  {hint: func(b []byte) []byte { return b }},
		"a new query":               {hint: func(b []byte) []byte { arm(t, query.Query{Text: needle}); return b }, found: true},
		"a collection":              {hint: func(b []byte) []byte { agent.Collect(); return b }, found: true},
		"a match elsewhere":         {hint: func(b []byte) []byte { agent.Sight(); return b }, found: true},
		"a read":                    {hint: agent.Filled, found: true},
		"another start":             {hint: func(b []byte) []byte { b[0]++; return b }, found: true},
		"an end just behind it":     {hint: func(b []byte) []byte { return b[:7100] }, found: true},
		"bytes that enter":          {hint: func(b []byte) []byte { return b }, from: agent.Entering, found: true},
		"a string made of them":     {hint: func(b []byte) []byte { return b }, from: agent.Made, found: true},
		"a string that shares them": {hint: func(b []byte) []byte { return b }, from: agent.Aliasing, found: true},
	} {
		arm(t, query.Query{Text: needle})
		buffer := bytes.Repeat([]byte{'x'}, 8000)
		for range 3 {
			agent.Judge(agent.HeldBytes, agent.View(buffer))
		}
		if !agent.Remembers(agent.View(buffer)) {
			t.Fatalf("%s: there is no memo to give up", name)
		}
		copy(buffer[7000:], needle)
		buffer = test.hint(buffer)
		for _, from := range []agent.Source{max(test.from, agent.HeldBytes), agent.HeldBytes} {
			if end := agent.Judge(from, agent.View(buffer)); end >= 0 != test.found {
				t.Errorf("%s: from source %d, a match ends at %d", name, from, end)
			}
		}
		if copy(buffer[7000:], "erased"); agent.Judge(agent.HeldBytes, agent.View(buffer)) >= 0 {
			t.Errorf("%s: the match outlasts its text", name)
		}
	}
}

func TestHintsInVainCostLinearTime(t *testing.T) {
	arm(t, query.Query{Text: "sloe-42"})
	text, scans := strings.Repeat("x", 1<<20), 0
	for range 10000 {
		if agent.Sight(); !agent.Remembers(text) {
			scans++
		}
		agent.Judge(agent.HeldBytes, text)
	}
	if scans < 100 || scans > 300 {
		t.Errorf("there were %d scans", scans)
	}
}
