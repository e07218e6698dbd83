package source_test

import (
	"html/template"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/source"
)

// Each source has the word "fig" once in its output. That is the last "fig" of the source.
func TestTemplateOffsetFollowsTheEscaper(t *testing.T) {
	for _, text := range []string{
		"<p>fig</p>",
		"<!-- <p>fig</p> -->\n<p>fig</p>",
		"1 < 2 < 3\n<a href=\"http://a/*\">fig</a>",
		"<script>// fig\n/* fig\n */ x = 1 /* fig */; y = '<script'</script>\nfig",
		"<script>// fig\r\n/* fig\r\n */ x = 1\r\n</script>\r\nfig",
		"<style>/* fig */\np { /* a\nb */ }</style><!---->fig",
	} {
		var output strings.Builder
		if err := template.Must(template.New("").Parse(text)).Execute(&output, nil); err != nil {
			t.Fatal(err)
		}
		got, ok := source.TemplateOffset(text, output.String(), strings.Index(output.String(), "fig"))
		if want := strings.LastIndex(text, "fig"); got != want || !ok {
			t.Errorf("%q has become %q: got %d, %t; want %d", text, &output, got, ok, want)
		}
	}
	if got, ok := source.TemplateOffset("<p>fig", "plum fig", 5); ok {
		t.Errorf("the output of another source has the offset %d", got)
	}
}
