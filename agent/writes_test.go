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

// memosFollowWrites writes to a long buffer in each way that a probe reports. Between the
// writes, it searches parts of the buffer, and checks that the caches give the same answers as full scans.
func memosFollowWrites(t *rapid.T) {
	q := querytest.Query(t)
	compiled := querytest.Compile(t, q)
	agent.StartSearch(compiled)
	setWastedBytes(0) // so that the matcher skips no comparison
	filler := querytest.Filler(t)
	buffer := bytes.Repeat([]byte(filler), 3*matcher.LongText/len(filler))
	// The writes and the ends of the searched parts gather at a few offsets, so that they often meet.
	offsets := []int{0, 400, matcher.LongText, len(buffer) / 2, len(buffer) - 400, len(buffer)}
	actions := rapid.SampledFrom([]string{
		"store", "copy", "call that writes", "call that does not write", "move the start", "move the end", "collect",
	})
	from, to := 0, len(buffer)
	for range 40 {
		text := querytest.Text(t, q)
		if rapid.Bool().Draw(t, "erase") {
			text = filler
		}
		at := querytest.OffsetNear(t, offsets, len(buffer))
		switch actions.Draw(t, "action") {
		case "store":
			n := copy(buffer[at:], text)
			for i := range n {
				agent.Stored(&buffer[at+i])
			}
		case "copy":
			n := copy(buffer[at:], text)
			agent.Copied(n, agent.View(buffer[at:]))
		case "call that writes":
			copy(buffer[at:], text)
			agent.MayHaveWritten(rapid.Uint8().Draw(t, "class"))
		case "call that does not write":
			agent.MayHaveWritten(rapid.Uint8().Draw(t, "class"))
		case "move the start":
			from = at
		case "move the end":
			to = at
		case "collect":
			*rt.GCCycle() += 2 // as a cycle of the garbage collector does
		}

		// Some searches are left out, so that several writes can pile up.
		part := agent.View(buffer[min(from, to):to])
		if len(part) < matcher.LongText || rapid.IntRange(0, 3).Draw(t, "search") == 0 {
			continue
		}
		// A memo may know of another match than the first, so the two ends need not be equal.
		got := agent.FindWithCaches(matcher.ExistingBytes, part)
		want := compiled.Matcher.Find(part)
		if (got >= 0) != (want >= 0) || got > len(part) {
			t.Fatalf("%+v in [%d:%d]: a match ends at %d, want %d", q, from, to, got, want)
		}
	}
}

func TestMemosFollowWrites(t *testing.T) { querytest.Check(t, 5, memosFollowWrites) }

func FuzzMemosFollowWrites(f *testing.F) { f.Fuzz(rapid.MakeFuzz(memosFollowWrites)) }

// After a call out of scope, the matcher compares a long text with its checksums. It skips that comparison only if
// there is much evidence that the call leaves the text alone; see maywrite.go in package matcher. From outside, a
// skip shows only in that a write goes unseen for some reads. So this test writes a match, and counts the reads.
func TestComparisonIsSkippedOnlyOnEvidence(t *testing.T) {
	const (
		needle       = "sloe-42"
		usualClass   = 1 // the class of the calls before the write
		otherClass   = 2
		bytesPerSkip = 256 // as docs/long-values.md promises
	)
	for _, test := range []struct {
		name        string
		wastedBytes uint64
		streak      int            // how many reads before the write find the text unchanged
		class       uint8          // the class of the calls after the write
		from        matcher.Source // the source of the text after the write
		wantSkip    bool
	}{
		{"all the evidence", matcher.MinWastedBytes, 40, usualClass, matcher.ExistingBytes, true},
		{"no wasted comparisons", 0, 40, usualClass, matcher.ExistingBytes, false},
		{"a short streak", matcher.MinWastedBytes, 20, usualClass, matcher.ExistingBytes, false},
		{"a class that is new to the text", matcher.MinWastedBytes, 40, otherClass, matcher.ExistingBytes, false},
		{"a reader that rewinds", matcher.MinWastedBytes, 40, usualClass, matcher.ExternalResult, false},
	} {
		agent.StartSearch(querytest.Compile(t, query.Query{Text: needle}))
		setWastedBytes(test.wastedBytes)
		// The buffer starts at an address that lets buffer and buffer[1:] share a memo.
		memory := bytes.Repeat([]byte{'x'}, 1<<16)
		buffer := memory[8:][:48<<10]
		for range test.streak {
			agent.MayHaveWritten(usualClass)
			// The reads after the write start one byte earlier, as a reader's do when it has rewound.
			agent.FindWithCaches(matcher.ExistingBytes, agent.View(buffer[1:]))
		}

		copy(buffer[7000:], needle)
		maxReads := len(buffer)/bytesPerSkip + 1
		reads := 0
		for found := false; !found && reads <= maxReads; reads++ {
			agent.MayHaveWritten(test.class)
			found = agent.FindWithCaches(test.from, agent.View(buffer)) >= 0
		}
		if reads > maxReads {
			t.Errorf("with %s, the text is not found in %d reads", test.name, maxReads)
		}
		if skipped := reads > 1; skipped != test.wantSkip {
			t.Errorf("with %s, the text is found at read %d; want a skip: %t", test.name, reads, test.wantSkip)
		}
	}
}
