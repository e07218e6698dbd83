package shown

import (
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestDisplay(t *testing.T) {
	for _, c := range []struct {
		raw  string
		view View
		want string
	}{
		{"\x1b[1;32mINF\x1b[0m  port\x1b[0m=80\r\n", Terminal, "INF port=80"},
		{"a\x1b[3;9Hb \x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\", Terminal, "a b link"},
		{"one \r\n\n  two\tthree", Terminal, "one\ntwo three"},
		{"│ one │ two │", Terminal, "one two"},
		{"Cafe\u0301\u00a0\u200bÖL… 한", Terminal, "Café ÖL… 한"},
		{`a\nb &amp; <i>`, Terminal, `a\nb &amp; <i>`},
		{`say \\\"hi\\\"\n\u003cb\u003e \ud83d\ude00 \x41`, Escaped, `say "hi" <b> 😀 A`},
		{"C&#43;&#43; &amp; Go&nbsp;1 ?a=1&copy=2;", Escaped, "C++ & Go 1 ?a=1&copy=2;"},
		{`<td title="a>b">x<b>y</b></td><!-- <p> --><td>1 < 2 &lt;z&gt;`, Markup, "xy 1 < 2 <z>"},
		{"<unclosed \xff\x00tag", Markup, "<unclosed tag"},
	} {
		text := Fold(c.raw, c.view)
		if got := text.Display(0, len(text.Folded)); got != c.want {
			t.Errorf("%q in view %d is shown as %q, want %q", c.raw, c.view, got, c.want)
		}
	}
}

func TestCaseIsKeptApart(t *testing.T) {
	a, b := Fold("Über Alles", Terminal), Fold("über\nAlles", Terminal)
	word := strings.Index(a.Folded, "alles")
	if a.Folded != b.Folded || a.SameCase(0, b, 0, word) || !a.SameCase(word, b, word, len("alles")) {
		t.Errorf("%q and %q must fold alike, and differ in the case of their first word only", a.Raw, b.Raw)
	}
}

func TestWords(t *testing.T) {
	text := Fold("tcp4 é.go 日本", Terminal)
	var words []string
	for start, i := 0, 1; i <= len(text.Folded); i++ {
		if text.IsBoundary(i) {
			words = append(words, text.Display(start, i))
			start = i
		}
	}
	if got, want := strings.Join(words, "|"), "tcp|4|é|.|go|日|本"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for raw, want := range map[string]bool{"two words": true, "/a/long/path": false, "3 apples": false, "日本": true} {
		if text := Fold(raw, Terminal); text.IsPhrase(0, len(text.Folded)) != want {
			t.Errorf("IsPhrase(%q) is not %v", raw, want)
		}
	}
}

// Any part of a folded text must lead back to raw bytes that fold to it again, across checkpoints too.
func TestOffsetsLeadBackToTheRawBytes(t *testing.T) {
	tokens := []string{
		"a", "Z", "9", " ", "\n", "é", "…", "│", "\xff", "\x1b[31m", `\n`, `\u00e9`, "&amp;", "<b>", `<p a="x">`, strings.Repeat("word ", 150),
	}
	rapid.Check(t, func(t *rapid.T) {
		raw := strings.Join(rapid.SliceOf(rapid.SampledFrom(tokens)).Draw(t, "tokens"), "") + "x"
		text := Fold(raw, View(rapid.IntRange(0, int(Markup)).Draw(t, "view")))
		from := rapid.IntRange(0, len(text.Folded)-1).Draw(t, "from")
		to := rapid.IntRange(from+1, len(text.Folded)).Draw(t, "to")
		start, end := text.Offset(from), text.End(to)
		wholeTokens := text.Folded[text.Position(start):text.Position(end)]
		if again := Fold(raw[start:end], text.View).Folded; again != wholeTokens || !strings.Contains(again, text.Folded[from:to]) {
			t.Fatalf("%q leads to %q, which folds to %q", text.Folded[from:to], raw[start:end], again)
		}
	})
}

func TestEntityNamesAreThoseOfPackageHTML(t *testing.T) {
	source, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src/html/entity.go"))
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for _, entry := range regexp.MustCompile(`"(\w+);":`).FindAllSubmatch(source, -1) {
		want = append(want, string(entry[1]))
	}
	slices.Sort(want)
	if got := strings.Fields(entityNames); !slices.Equal(got, want) {
		t.Errorf("entities.txt has %d names, which differ from the %d of package html", len(got), len(want))
	}
}

// Ignoring case must not depend on whether a letter is decomposed first, or else -i would lose matches of plain bytes.
func TestAllCasesOfARuneShowTheSameLetters(t *testing.T) {
	p := &Pattern{IgnoreCase: true}
	for r := range rune(unicode.MaxRune) {
		if other := unicode.SimpleFold(r); other != r && p.Token(string(r)).Letters != p.Token(string(other)).Letters {
			t.Errorf("%U and %U show different letters", r, other)
		}
	}
}
