package agent_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/internal/querytest"
	"github.com/rtsearch/rtsearch/agent/query"
)

func TestMatchIsFoundAtThePieceThatCompletesIt(t *testing.T) {
	long := strings.Repeat("ab", 50)
	rapid.Check(t, func(t *rapid.T) {
		q := rapid.SampledFrom([]query.Query{
			{Text: "a"}, {Text: "aab"}, {Text: long}, {Text: "AAB", IgnoreCase: true}, {Text: long, IgnoreCase: true},
			{Text: "b[ab]{3}b|aaaa", Regexp: true}, {Text: "ba+b", Regexp: true},
		}).Draw(t, "query")
		agent.Arm(querytest.Compile(t, q))
		atEnd := regexp.MustCompile("(?i:" + q.Text + ")$")
		stream, whole, lastEnd := agent.Stream(8), "", 0
		defer stream.End()
		for _, piece := range rapid.SliceOfN(rapid.StringMatching(`a|b|[ab]{1,5}|(ab){20,60}`), 0, 12).Draw(t, "pieces") {
			// A match that overlaps one of an earlier piece may be left out.
			may, must, fresh := false, false, lastEnd
			for _, c := range piece {
				if whole += string(c); atEnd.MatchString(whole) {
					may, must, lastEnd = true, must || atEnd.MatchString(whole[fresh:]), len(whole)
				}
			}
			if got := agent.Completes(stream, piece); got && !may || must && !got {
				t.Fatalf("at the end of %q, the piece %q completes a match: %t", whole, piece, got)
			}
		}
	})
}

func TestInterleavedStreamsKeepTheirTails(t *testing.T) {
	agent.Arm(querytest.Compile(t, query.Query{Text: "order failed"}))
	const streams = 100_000
	found := 0
	for _, piece := range []string{"order ", "failed\n"} {
		for i := range agent.Stream(streams) {
			if agent.Completes(64*(i+1), piece) {
				found++
			}
		}
	}
	if found != streams {
		t.Errorf("the text was found in %d of %d streams", found, streams)
	}
}

func TestMatchIsNotFoundAgainForHavingGrown(t *testing.T) {
	agent.Arm(querytest.Compile(t, query.Query{Text: "user=[^ ]+", Regexp: true}))
	stream := agent.Stream(8)
	defer stream.End()
	for i, piece := range []string{"user=4\n", "innocent\nuser", "=", "5"} {
		if got := agent.Completes(stream, piece); got != (i%3 == 0) {
			t.Errorf("%q completes a match: %t", piece, got)
		}
	}
}
