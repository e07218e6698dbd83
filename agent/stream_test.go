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

// someStream stands for the address of a reader or a writer. The agent never reads from that address.
const someStream agent.Stream = 8

func TestMatchIsFoundAtThePieceThatCompletesIt(t *testing.T) {
	long := strings.Repeat("ab", 50)
	queries := rapid.SampledFrom([]query.Query{
		{Text: "a"},
		{Text: "aab"},
		{Text: long},
		{Text: "AAB", IgnoreCase: true},
		{Text: long, IgnoreCase: true},
		{Text: "b[ab]{3}b|aaaa", Regexp: true},
		{Text: "ba+b", Regexp: true},
	})
	pieces := rapid.SliceOfN(rapid.StringMatching(`a|b|[ab]{1,5}|(ab){20,60}`), 0, 12)
	querytest.Check(t, 1, func(t *rapid.T) {
		q := queries.Draw(t, "query")
		agent.StartSearch(querytest.Compile(t, q))
		defer someStream.End()
		endsWithMatch := regexp.MustCompile("(?i:" + q.Text + ")$").MatchString
		text := ""        // all that has gone through the stream
		lastMatchEnd := 0 // the offset in text at which the latest match ends
		for _, piece := range pieces.Draw(t, "pieces") {
			// The agent may report any match that ends in the piece. It must
			// report such a match unless it overlaps a match of an earlier piece.
			mayReport, mustReport := false, false
			earlierMatchEnd := lastMatchEnd
			for _, c := range piece {
				text += string(c)
				if endsWithMatch(text) {
					mayReport = true
					mustReport = mustReport || endsWithMatch(text[earlierMatchEnd:])
					lastMatchEnd = len(text)
				}
			}
			reported := agent.CompletesMatch(someStream, piece)
			if reported && !mayReport || !reported && mustReport {
				t.Fatalf("at the end of %q, the piece %q completes a match: %t", text, piece, reported)
			}
		}
	})
}

func TestInterleavedStreamsKeepTheirTails(t *testing.T) {
	agent.StartSearch(querytest.Compile(t, query.Query{Text: "order failed"}))
	const (
		numStreams = 100_000
		objectSize = 64 // the distance between the addresses of two streams
	)
	found := 0
	for _, piece := range []string{"order ", "failed\n"} {
		for i := range agent.Stream(numStreams) {
			if agent.CompletesMatch(objectSize*(i+1), piece) {
				found++
			}
		}
	}
	if found != numStreams {
		t.Errorf("the text was found in %d of %d streams", found, numStreams)
	}
}

func TestMatchIsNotFoundAgainWhenALaterPieceExtendsIt(t *testing.T) {
	agent.StartSearch(querytest.Compile(t, query.Query{Text: "user=[^ ]+", Regexp: true}))
	defer someStream.End()
	for _, step := range []struct {
		piece string
		want  bool
	}{
		{"user=4\n", true},
		{"innocent\nuser", false}, // it only makes the first match longer
		{"=", false},
		{"5", true},
	} {
		if got := agent.CompletesMatch(someStream, step.piece); got != step.want {
			t.Errorf("%q completes a match: %t, want %t", step.piece, got, step.want)
		}
	}
}

// A stream keeps only the bytes that may start a match as shown. Those must be enough, however the text is cut.
func TestMatchAsShownIsFoundAcrossPieces(t *testing.T) {
	querytest.Check(t, 5, func(t *rapid.T) {
		q := querytest.ShownQuery(t)
		q.WholeWord = false // the end of a piece counts as the end of a word
		compiled := querytest.Compile(t, q)
		agent.StartSearch(compiled)
		defer someStream.End()
		longTag := "<a " + strings.Repeat("x", rapid.SampledFrom([]int{0, 100, 2000}).Draw(t, "tag")) + ">"
		text := strings.ReplaceAll(querytest.Text(t, q)+querytest.Text(t, q), "<b>", longTag)
		text = strings.Repeat("plain words, ", rapid.IntRange(0, 9).Draw(t, "lead")) + text
		for seam := 0; seam < len(text); {
			end := min(len(text), seam+rapid.SampledFrom([]int{1, 2, 5, 80, 700}).Draw(t, "size"))
			want := compiled.FindCompleted(text[:seam], text[seam:end]) >= 0
			if got := agent.CompletesMatch(someStream, text[seam:end]); got != want {
				t.Fatalf("%+v after %q: the piece %q completes a match: %t, want %t", q, text[:seam], text[seam:end], got, want)
			}
			seam = end
		}
	})
}

// A long piece with no tag or escape is kept only from near its end.
func TestMatchAsShownIsFoundAfterALongPlainPiece(t *testing.T) {
	text := "order" + strings.Repeat(" ", 100) + "é\n failed" // longer than the context that is always kept
	agent.StartSearch(querytest.Compile(t, query.Query{Text: "order é failed", AsShown: true}))
	for cut := 1; cut < len(text); cut++ {
		agent.CompletesMatch(someStream, strings.Repeat("other orders, ", 400)+text[:cut])
		agent.CompletesMatch(someStream, text[cut:cut+1])
		if cut+1 < len(text) && !agent.CompletesMatch(someStream, text[cut+1:]) {
			t.Errorf("the text is missed if it is cut after %q", text[:cut])
		}
		someStream.End()
	}
}
