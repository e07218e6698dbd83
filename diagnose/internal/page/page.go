// Package page has what the HTML reports share. They have no script, and load nothing.
package page

import (
	_ "embed"
	"html/template"
	"strconv"
	"strings"
	"sync"
)

//go:embed page.html
var common string

// Parse returns a function that parses a page on demand, since rtsearch also starts
// for each step of a build. The page can use the template "head" and the function "visible".
func Parse(source string, functions template.FuncMap) func() *template.Template {
	return sync.OnceValue(func() *template.Template {
		t := template.New("page").Funcs(functions).Funcs(template.FuncMap{"visible": Visible})
		return template.Must(template.Must(t.Parse(common)).Parse(source))
	})
}

// Visible escapes what a browser would not show, or would obey, such as a change of direction.
func Visible(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) || r == '\t' {
			b.WriteRune(r)
		} else {
			quoted := strconv.QuoteRune(r)
			b.WriteString(quoted[1 : len(quoted)-1])
		}
	}
	return b.String()
}
