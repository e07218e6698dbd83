package query_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rtsearch/rtsearch/agent/internal/querytest"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/internal/shown"
)

func TestWhatMatchesAsShown(t *testing.T) {
	longTag := `<svg d="` + strings.Repeat("M0 0", 900) + `">`
	for _, c := range []struct {
		flags, text string
		match, miss []string
	}{
		{"", "INF port=80", []string{"\x1b[32mINF\x1b[0m \x1b[36mport=\x1b[0m80", "INF\x1b[3;9Hport=\x1b[K80"}, []string{"INF\x1b[0mport=80", "inf port=80"}},
		{"", "3 MB / 8 GB", []string{"<b>3</b>&nbsp;<small>MB</small> /\n  <b>8</b><i>GB", "3 MB /" + longTag + "8 GB"}, []string{"3MB / 8 GB"}},
		{"", "12", []string{"<b>1</b>2"}, []string{"1&#50;", "1 2", "<td>1</td><td>2</td>", "1\n2", "1²"}},
		{"", "Q3 <draft> & Go", []string{`Q3 \u003cdraft\u003e \u0026 Go`, "<b>Q3</b> &lt;draft&gt; &amp; Go", "\x1b[1mQ3\x1b[m <draft> & Go"}, []string{"Q3 & Go"}},
		{"", "a &amp; b", []string{"a &amp; b", "<p>a &amp;amp; b"}, []string{"a & b"}},
		{"", `C:\new "x"`, []string{`C:\new "x"`, `"C:\\new \"x\""`}, []string{"C:\new \"x\""}},
		{"", "configu\nration of\r\n", []string{"configuration of 2", "configu ration\tof"}, []string{"configurationof"}},
		{"", "\"id\": [\n  1, 2\n],\"a b\"", []string{`{"id":[1,2], "a b"`}, []string{`{"id":[1,2],"ab"`}},
		{"", "café ❤️", []string{"cafe\u0301\u00a0❤", "caf&eacute; &#x2764;"}, []string{"cafe ❤", "cafè ❤"}},
		{"", "│ vda │ /srv │", []string{"vda\t/srv"}, []string{"vda/srv"}},
		{"", " id ", []string{"id", "user id=3"}, []string{"idle", "grid"}},
		{"", "\x1b[31mred", []string{"\x1b[31mred"}, []string{"red"}},
		{"", "[<3 qz", []string{"\x1b[<3 qz"}, nil},
		{"", "  ", []string{"a  b"}, []string{"a b"}},
		{"i", "GRÖSSE ok", []string{"gr&ouml;sse OK", "Gro\u0308ſse\no\u212a"}, []string{"grosse ok"}},
		{"w", "fig", []string{"\x1b[1mfig\x1b[0m", `a\nfig`, `\u003cfig`}, []string{"mfig", `\u00e9fig`, "figs"}},
	} {
		q := compile(t, query.Query{Text: c.text, IgnoreCase: c.flags == "i", WholeWord: c.flags == "w", AsShown: true})
		for _, raw := range c.match {
			if !q.Match(raw) {
				t.Errorf("%q does not match %q", c.text, raw)
			}
		}
		for _, raw := range c.miss {
			if q.Match(raw) {
				t.Errorf("%q matches %q", c.text, raw)
			}
		}
	}
}

// agreesWithPattern holds the matcher in the program to the definition outside it.
func agreesWithPattern(t *rapid.T) {
	q := querytest.ShownQuery(t)
	c := compile(t, q)
	pattern := shown.NewPattern(q.Text, q.IgnoreCase, q.WholeWord)
	q.AsShown = false
	asBytes := compile(t, q)
	q.AsShown = true
	for range 40 {
		s := querytest.Text(t, q)
		wantStart, wantEnd, want := pattern.Locate(s)
		// The matcher finds the match that ends first, and the pattern the one that starts first.
		end := c.Matcher().Find(s)
		if end >= 0 != want || want && (end > wantEnd || end <= wantStart) {
			t.Fatalf("%+v in %q: the match ends at %d, but the pattern says %d, %d, %t", q, s, end, wantStart, wantEnd, want)
		}
		if want && wantEnd-wantStart < int(c.Matcher().MinLen) {
			t.Fatalf("%+v matches %q, which is shorter than MinLen", q, s[wantStart:wantEnd])
		}
		if asBytes.Match(s) && !want {
			t.Fatalf("%+v matches the bytes of %q, but not as shown", q, s)
		}
	}
}

func TestAgreesWithPattern(t *testing.T) { querytest.Check(t, 3, agreesWithPattern) }

func FuzzAgreesWithPattern(f *testing.F) { f.Fuzz(rapid.MakeFuzz(agreesWithPattern)) }

// What 'where' renders of a text must be found by the matcher, whichever part of it a person copies.
func TestWhatIsRenderedMatches(t *testing.T) {
	querytest.Check(t, 3, func(t *rapid.T) {
		plain := querytest.ShownQuery(t).Text
		raw := querytest.Decorate(t, plain)
		rendered := shown.Fold(raw, shown.Markup)
		if want := shown.Fold(plain, shown.Terminal).Folded; rendered.Folded != want {
			t.Fatalf("%q is rendered as %q, want %q", raw, rendered.Folded, want)
		}
		var starts []int
		for i := range len(rendered.Folded) + 1 {
			if i == len(rendered.Folded) || rendered.Position(rendered.Offset(i)) == i {
				starts = append(starts, i)
			}
		}
		from := rapid.IntRange(0, len(starts)-2).Draw(t, "from")
		to := rapid.IntRange(from+1, len(starts)-1).Draw(t, "to")
		for _, copied := range []string{plain, rendered.Display(starts[from], starts[to])} {
			if !compile(t, query.Query{Text: copied, AsShown: true}).Match(raw) {
				t.Fatalf("%q does not match %q", copied, raw)
			}
		}
	})
}
