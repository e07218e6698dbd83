package monkey

import (
	_ "embed"
	"html/template"
	"io"
	"path/filepath"

	"github.com/rtsearch/rtsearch/internal/page"
	"github.com/rtsearch/rtsearch/internal/source"
)

//go:embed page.html
var pageSource string

var pageTemplate = page.Parse(pageSource, template.FuncMap{"name": displayName})

// displayName returns the short name under which the page shows a source file.
func displayName(file string) string {
	workDir, _ := filepath.Abs(".")
	return page.Visible(source.Name(workDir, file))
}

// WriteHTML writes a page that shows the crashes, and which handlers and calls were reached.
// The page has no script, and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	view := struct {
		*Report
		ReachedRoutes, ReachedCalls int
	}{Report: r}
	view.ReachedRoutes, view.ReachedCalls = r.Reached()
	return pageTemplate().Execute(w, view)
}
