package monkey

import (
	_ "embed"
	"html/template"
	"io"
	"path/filepath"

	"github.com/rtsearch/rtsearch/diagnose/internal/page"
	"github.com/rtsearch/rtsearch/internal/source"
)

//go:embed page.html
var pageSource string

var reportPage = page.Parse(pageSource, template.FuncMap{"name": func(file string) string {
	here, _ := filepath.Abs(".")
	return page.Visible(source.Name(here, file))
}})

// WriteHTML writes a page with the crashes, and what has been reached. It has no script, and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	view := struct {
		*Report
		ReachedRoutes, ReachedCalls int
	}{Report: r}
	view.ReachedRoutes, view.ReachedCalls = r.Reached()
	return reportPage().Execute(w, view)
}
