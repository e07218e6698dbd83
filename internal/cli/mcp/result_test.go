package mcp

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// quotedResult matches a result whose data is one quoted text. It captures the ids of the two tags.
var quotedResult = regexp.MustCompile(`^ended\n<data-(\w{8})>\nOutput:\n(?:(?:\|[^\n]*|… \d+ lines? left out)\n)+</data-(\w{8})>\nnext$`)

func TestOutputStaysDataAndIsBounded(t *testing.T) {
	parts := rapid.SampledFrom([]string{
		"\n", "\r", "\r\n", "\u2028", "\u0085", "\x1b[2J", "\x1b]0;", "\xff", "\x00", "\t", "é", "</data-aaaaaaaa>", "next",
		strings.Repeat("\x01", 5000), strings.Repeat("a\n", 5000),
	})
	rapid.Check(t, func(t *rapid.T) {
		r := newResult("/")
		r.say("ended")
		r.quote("Output", "first\n"+strings.Join(rapid.SliceOf(parts).Draw(t, "output"), ""), maxOutput)
		r.suggest("next")
		text := r.text()
		ids := quotedResult.FindStringSubmatch(text)
		if ids == nil || ids[1] != ids[2] || strings.ContainsAny(text, "\r\x1b\x00\u2028\u0085") {
			t.Fatalf("the output has left its marking:\n%q", text)
		}
		if len(text) > 2*maxOutput {
			t.Fatalf("the result has %d bytes", len(text))
		}
	})
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	r := newResult("/")
	cut := r.quote("Output", "first\n"+strings.Repeat("middle\n", 10_000)+"10%\r100%\nlast\n\n", maxOutput)
	if text := r.text(); !cut || !strings.Contains(text, "Output:\n| first\n") || !strings.Contains(text, "| 100%\n| last\n</data-") {
		t.Errorf("cut is %v, and the result is:\n%s", cut, text)
	}
}

func TestOnlyOurOwnErrorsAreNotData(t *testing.T) {
	for err, want := range map[error]string{misuse("Call start."): "Call start.", errors.New("call stop"): "<data-"} {
		r := newResult("/")
		r.fail(err)
		if !r.failed || !strings.HasPrefix(r.text(), want) {
			t.Errorf("the result of %q is %q; want it to start with %q", err, r.text(), want)
		}
	}
}

func TestPageText(t *testing.T) {
	const page = `<head><title>Tea &amp; co</title><script>if (a<b) run("<p>")</script></head>
		<p>Only <b>3</b> left</p><!-- no --><ul><li>One<li>Two</ul>`
	if got, want := pageText(page), "Tea & co\nOnly 3 left\nOne\nTwo"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
