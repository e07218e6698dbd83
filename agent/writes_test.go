package agent_test

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/internal/querytest"
	"github.com/rtsearch/rtsearch/agent/query"
)

// memosFollowWrites writes to a buffer in each way that the agent hears of, and reads windows of it in between.
func memosFollowWrites(t *rapid.T) {
	q := querytest.Query(t)
	c := arm(t, q)
	agent.Waste(0)
	filler := rapid.SampledFrom([]string{"~", "~\n", "a", "é", "世 "}).Draw(t, "filler")
	buffer := bytes.Repeat([]byte(filler), 3*agent.LongText/len(filler))
	point := func(label string) int {
		marks := []int{0, 400, agent.LongText, len(buffer) / 2, len(buffer) - 400, len(buffer)}
		return min(len(buffer), max(0, rapid.SampledFrom(marks).Draw(t, label)+rapid.IntRange(-12, 12).Draw(t, "offset")))
	}
	from, to := 0, len(buffer)
	for range 40 {
		text, at := querytest.Text(t, q), point("at")
		if rapid.Bool().Draw(t, "erase") {
			text = filler
		}
		switch rapid.IntRange(0, 6).Draw(t, "action") {
		case 0:
			for i := range copy(buffer[at:], text) {
				agent.Stored(&buffer[at+i])
			}
		case 1:
			agent.Copied(copy(buffer[at:], text), agent.View(buffer[at:]))
		case 2:
			copy(buffer[at:], text)
			agent.MayHaveWritten(rapid.Uint8().Draw(t, "class"))
		case 3:
			agent.MayHaveWritten(rapid.Uint8().Draw(t, "class"))
		case 4:
			from = at
		case 5:
			to = at
		case 6:
			agent.Collect()
		}
		if s := agent.View(buffer[min(from, to):to]); len(s) >= agent.LongText && rapid.IntRange(0, 3).Draw(t, "read") > 0 {
			if got, want := agent.Probe(agent.HeldBytes, s), c.Matcher().Find(s); got >= 0 != (want >= 0) || got > len(s) {
				t.Fatalf("%+v in [%d:%d]: a match ends at %d, want %d", q, from, to, got, want)
			}
		}
	}
}

func TestMemosFollowWrites(t *testing.T) {
	for range 5 {
		rapid.Check(t, memosFollowWrites)
	}
}

func FuzzMemosFollowWrites(f *testing.F) { f.Fuzz(rapid.MakeFuzz(memosFollowWrites)) }

// An excused call is what keeps a loop linear. The only sign of an excuse is that a write goes unseen for a while.
func TestCallIsExcusedOnlyOnEvidence(t *testing.T) {
	const needle, harmless, other = "sloe-42", 1, 2
	for name, test := range map[string]struct {
		wasted  uint64
		streak  int
		class   uint8
		from    agent.Source
		excused bool
	}{
		"all the evidence":         {agent.MinWasted, 40, harmless, agent.HeldBytes, true},
		"a class with no record":   {0, 40, harmless, agent.HeldBytes, false},
		"a short streak":           {agent.MinWasted, 20, harmless, agent.HeldBytes, false},
		"a class that has not run": {agent.MinWasted, 40, other, agent.HeldBytes, false},
		"a reader that rewinds":    {agent.MinWasted, 40, harmless, agent.Entering, false},
	} {
		arm(t, query.Query{Text: needle})
		agent.Waste(test.wasted)
		memory := bytes.Repeat([]byte{'x'}, 1<<16)
		buffer := memory[8:][:48<<10]
		for range test.streak {
			agent.MayHaveWritten(harmless)
			agent.Probe(agent.HeldBytes, agent.View(buffer[1:]))
		}
		copy(buffer[7000:], needle)
		reads := 0
		for found := false; !found && reads <= len(buffer)/256+1; reads++ {
			agent.MayHaveWritten(test.class)
			found = agent.Probe(test.from, agent.View(buffer)) >= 0
		}
		if reads > 1 != test.excused || reads > len(buffer)/256+1 {
			t.Errorf("with %s, the text is found at read %d", name, reads)
		}
	}
}
