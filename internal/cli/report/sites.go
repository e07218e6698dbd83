package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/render"
)

// Sites implements [Writer].
func (t *Text) Sites(table *site.Table, all bool) {
	rows := [][]string{{"PACKAGE", "SITES", "ORIGINS", "NO PROBE"}}
	var listed bool
	for _, p := range table.Packages() {
		var origins, unprobed int
		for _, s := range inSourceOrder(p) {
			note := ""
			switch {
			case s.Unprobed != "":
				note = "  " + t.Paint(render.Yellow, "no probe: "+s.Unprobed)
				unprobed++
			case s.Origin:
				note = "  " + t.Paint(render.Green, "(origin)")
				origins++
			}
			if all || s.Unprobed != "" {
				t.Printf("%s: %s%s\n", t.Position(s.File, s.Line, s.Column), render.Code(s.Expr), note)
				listed = true
			}
		}
		rows = append(rows, []string{p.Path, fmt.Sprint(len(p.Sites)), fmt.Sprint(origins), fmt.Sprint(unprobed)})
	}
	if listed {
		t.Printf("\n")
	}
	t.Table(rows)
	probed, unprobed := table.Count()
	t.Printf("\nProbed: %d of %s.\n", probed, render.Count(probed+unprobed, "site"))
}

// inSourceOrder returns the sites of a package by position. An expression comes before the expressions inside
// it.
func inSourceOrder(p *site.Package) []site.Site {
	return slices.SortedStableFunc(slices.Values(p.Sites), func(a, b site.Site) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(b.EndLine, a.EndLine), cmp.Compare(b.EndColumn, a.EndColumn),
		)
	})
}
