package render

import (
	"strings"
	"testing"
)

func TestSpansKeepMarksUnderTheirText(t *testing.T) {
	one, two := Bracket("1"), Bracket("2")
	for name, test := range map[string]struct {
		spans []Span
		want  string
	}{
		"spaces get no mark": {[]Span{{Text: "Only ", Mark: one}, {Text: "3", Mark: two}, {Text: " ?"}, {Text: " ab", Mark: one}}, `
> Only 3 ? ab
  └1─┘ 2   1┘`},
		"wide characters": {[]Span{{Text: "在庫は", Mark: one}, {Text: "e\u0301👍", Mark: two}}, `
> 在庫はe` + "\u0301" + `👍
  └─1──┘└2┘`},
		"a row ends at a space": {[]Span{{Text: "there are no more ", Mark: one}, {Text: "samovars in stock", Mark: Carets}}, `
> there are no more
  └───────1───────┘
  samovars in stock
  ^^^^^^^^^^^^^^^^^`},
		"a long word is broken": {[]Span{{Text: "a" + strings.Repeat("世", 11), Mark: Carets}}, `
> a世世世世世世世世世
  ^^^^^^^^^^^^^^^^^^^
  世世
  ^^^^`},
		"line breaks and control characters": {[]Span{{Text: "a\r\n\n\x1b[2J"}, {Text: "\tb\xff", Mark: Carets}}, `
> a
  \x1b[2J b\xff
          ^^^^^`},
		"a long text keeps its marked rows": {[]Span{{Text: strings.Repeat("same\n", 20)}, {Text: "other", Mark: Carets}}, `
> other
  ^^^^^
  … 20 lines not shown`},
	} {
		var got strings.Builder
		text := Text{Width: 22, results: stickyWriter{w: &got}}
		text.Spans("> ", test.spans)
		if want := test.want[1:] + "\n"; got.String() != want {
			t.Errorf("%s: got\n%swant\n%s", name, got.String(), want)
		}
	}
}
