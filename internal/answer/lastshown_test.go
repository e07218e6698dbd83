package answer_test

import (
	"testing"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/internal/answer"
)

func checkLastShown(t *testing.T, r run) {
	for _, c := range []struct {
		about string
		query query.Query
		want  string
	}{
		{"another case", query.Query{Text: "GATES ARE", IgnoreCase: true, AsShown: true}, "gates are"},
		{"the wrong case", query.Query{Text: "GATES ARE", AsShown: true}, ""},
		{"a part of a word", query.Query{Text: "gates are clos", WholeWord: true, AsShown: true}, ""},
		{"the latest of several", query.Query{Text: `lorry \d+`, Regexp: true}, "lorry 4712"},
		{"a pattern that matches nothing but the empty text", query.Query{Text: `(quince)?`, Regexp: true}, ""},
		{"tags and entities, in several writes", query.Query{Text: "14 bays are", AsShown: true}, "14 bays are"},
		{"only bytes", query.Query{Text: "14 bays are"}, ""},
		{"a text that was only read", query.Query{Text: "Nobody ever sees this line", AsShown: true}, ""},
	} {
		q, err := query.Compile(c.query)
		must(t, err)
		got, err := answer.LastShown(r.record, q)
		if got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.about, got, err, c.want)
		}
	}
}
