package agent_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
)

func TestMatchIsFoundAtThePieceThatCompletesIt(t *testing.T) {
	long := strings.Repeat("ab", 50)
	rapid.Check(t, func(t *rapid.T) {
		q := rapid.SampledFrom([]query.Query{
			{Text: "a"}, {Text: "aab"}, {Text: long}, {Text: "AAB", IgnoreCase: true}, {Text: long, IgnoreCase: true},
			{Text: "b[ab]{3}b|aaaa", Regexp: true}, {Text: "ba+b", Regexp: true},
		}).Draw(t, "query")
		compiled, err := query.Compile(q)
		if err != nil {
			t.Fatal(err)
		}
		atEnd := regexp.MustCompile("(?i:" + q.Text + ")$")
		stream, whole := agent.Stream(8), ""
		defer stream.End()
		for _, piece := range rapid.SliceOfN(rapid.StringMatching(`a|b|[ab]{1,5}|(ab){20,60}`), 0, 12).Draw(t, "pieces") {
			want := false
			for _, c := range piece {
				whole += string(c)
				want = want || atEnd.MatchString(whole)
			}
			if got := agent.Completes(stream, compiled.Matcher(), compiled.Reach(), piece); got != want {
				t.Fatalf("at the end of %q, the piece %q completes a match: %t, want %t", whole, piece, got, want)
			}
		}
	})
}
