// Package page holds what the HTML reports of all commands share:
// the head of the page with its style sheet, and the escaping of a program's texts.
// A report has no script, and loads nothing from elsewhere.
package page

import (
	_ "embed"
	"html/template"
	"strconv"
	"strings"
	"sync"
)

//go:embed page.html
var sharedTemplates string

// Parse returns a function that parses a page's template on its first call. Parsing at start-up would slow
// builds down, since rtsearch starts again for each step of a build. The page can use the template "head",
// and [Visible] as "visible".
func Parse(source string, functions template.FuncMap) func() *template.Template {
	return sync.OnceValue(func() *template.Template {
		t := template.New("page").Funcs(functions).Funcs(template.FuncMap{"visible": Visible})
		t = template.Must(t.Parse(sharedTemplates))
		return template.Must(t.Parse(source))
	})
}

// Visible writes Go escapes for the characters that a browser would hide or obey, such as a
// change of writing direction.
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
