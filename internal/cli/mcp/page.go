package mcp

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/rtsearch/rtsearch/internal/shown"
)

// pageText returns the text that a browser would show of a page, with a line for each block.
func pageText(page string) string {
	var visible strings.Builder
	tokens := html.NewTokenizer(strings.NewReader(page))
	for inCode := false; tokens.Next() != html.ErrorToken; {
		raw := string(tokens.Raw())
		if !inCode {
			visible.WriteString(raw)
		}
		token := tokens.Token()
		inCode = token.Type == html.StartTagToken && slices.Contains([]string{"script", "style"}, token.Data)
	}
	text := shown.Fold(visible.String(), shown.Markup)
	var lines []string
	for from, to := 0, 1; to <= len(text.Folded); to++ {
		if text.Gap(to) >= shown.Break {
			lines = append(lines, text.Display(from, to))
			from = to
		}
	}
	return strings.Join(lines, "\n")
}
