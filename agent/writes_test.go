package agent_test

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/internal/querytest"
	"github.com/rtsearch/rtsearch/agent/matcher"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// setWastedBytes makes the matcher believe that it has compared n bytes in vain after each class of calls.
func setWastedBytes(n uint64) {
	for class := range matcher.WastedBytes {
		matcher.WastedBytes[class] = n
	}
}

// memosFollowWrites writes to a buffer in each way that the agent hears of, and reads windows of it in between.
func memosFollowWrites(t *rapid.T) {
	q := querytest.Query(t)
	c := querytest.Compile(t, q)
	agent.Arm(c)
	setWastedBytes(0)
	filler := rapid.SampledFrom([]string{"~", "~\n", "a", "é", "世 "}).Draw(t, "filler")
	buffer := bytes.Repeat([]byte(filler), 3*matcher.LongText/len(filler))
	point := func(label string) int {
		marks := []int{0, 400, matcher.LongText, len(buffer) / 2, len(buffer) - 400, len(buffer)}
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
			*rt.GCCycle() += 2 // as the garbage collector does
		}
		if s := agent.View(buffer[min(from, to):to]); len(s) >= matcher.LongText && rapid.IntRange(0, 3).Draw(t, "read") > 0 {
			if got, want := agent.Probe(matcher.ExistingBytes, s), c.Matcher.Find(s); got >= 0 != (want >= 0) || got > len(s) {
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
		from    matcher.Source
		excused bool
	}{
		"all the evidence":         {matcher.MinWastedBytes, 40, harmless, matcher.ExistingBytes, true},
		"a class with no record":   {0, 40, harmless, matcher.ExistingBytes, false},
		"a short streak":           {matcher.MinWastedBytes, 20, harmless, matcher.ExistingBytes, false},
		"a class that has not run": {matcher.MinWastedBytes, 40, other, matcher.ExistingBytes, false},
		"a reader that rewinds":    {matcher.MinWastedBytes, 40, harmless, matcher.ExternalResult, false},
	} {
		agent.Arm(querytest.Compile(t, query.Query{Text: needle}))
		setWastedBytes(test.wasted)
		memory := bytes.Repeat([]byte{'x'}, 1<<16)
		buffer := memory[8:][:48<<10]
		for range test.streak {
			agent.MayHaveWritten(harmless)
			agent.Probe(matcher.ExistingBytes, agent.View(buffer[1:]))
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
