package render

import (
	"fmt"
	"os"
	"strings"

	"github.com/rtsearch/rtsearch/internal/source"
)

const (
	maxSourceBytes = 120 // how much of a piece of source is shown
	contextLines   = 2   // how many lines an excerpt has on each side of its line
)

// Excerpt writes a line of a file among its neighbours. If edited
// is set, it first says that the file is not the one that was built.
func (t *Text) Excerpt(file string, line int, edited bool) {
	lines := source.ReadLines(file)
	if edited || lines == nil && file != "" {
		t.flagEditedFile(file)
	}
	for n := max(1, line-contextLines); n <= min(len(lines), line+contextLines); n++ {
		mark := " "
		text := Code(Shorten(lines[n-1]))
		if n == line {
			mark = ">"
			text = t.Paint(Bold, text)
		}
		t.Printf("%s\n", strings.TrimRight(fmt.Sprintf("%s %5d | %s", mark, n, text), " "))
	}
}

// flagEditedFile says why a file cannot be trusted to hold the source that was built.
func (t *Text) flagEditedFile(file string) {
	problem := " has been edited since the build"
	if _, err := os.Stat(file); err != nil {
		problem = " is not on this machine"
	}
	t.Printf("  %s\n", t.Paint(Yellow, t.Path(file)+problem))
}

// Code escapes a piece of source, after turning its tabs into spaces.
func Code(text string) string { return Escape(strings.ReplaceAll(text, "\t", "    ")) }

// Shorten cuts off the end of a long piece of source.
func Shorten(text string) string {
	if head := Clip(text, 0, maxSourceBytes); head != text {
		return head + "…"
	}
	return text
}

// ShortenStart cuts off the start of a long piece of source.
func ShortenStart(text string) string {
	if tail := Clip(text, len(text)-maxSourceBytes, len(text)); tail != text {
		return "…" + tail
	}
	return text
}

// TrailingExpr returns an expression in a form that can follow other text on a line: after
// two spaces, on one line, shortened and escaped. For an empty expression it returns "".
func TrailingExpr(expr string) string {
	oneLine := strings.Join(strings.Fields(expr), " ")
	return strings.TrimRight("  "+Escape(Shorten(oneLine)), " ")
}
