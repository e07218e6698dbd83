package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// Sites implements [Report].
func (t *Text) Sites(table *site.Table, all bool) {
	rows := [][]string{{"PACKAGE", "SITES", "ORIGINS", "NO PROBE"}}
	var listed bool
	for _, p := range table.Packages() {
		var origins, unprobed int
		for _, s := range inSourceOrder(p) {
			note := ""
			switch {
			case s.Unprobed != "":
				note = "  " + t.paint(yellow, "no probe: "+s.Unprobed)
				unprobed++
			case s.Origin:
				note = "  " + t.paint(green, "(origin)")
				origins++
			}
			if all || s.Unprobed != "" {
				t.printf("%s:%d:%d: %s%s\n", t.path(s.File), s.Line, s.Column, code(s.Expr), note)
				listed = true
			}
		}
		rows = append(rows, []string{p.Path, fmt.Sprint(len(p.Sites)), fmt.Sprint(origins), fmt.Sprint(unprobed)})
	}
	if listed {
		t.printf("\n")
	}
	t.Table(rows)
	probed, unprobed := table.Count()
	t.printf("\nProbed: %d of %s.\n", probed, Count(probed+unprobed, "site"))
}

func inSourceOrder(p *site.Package) []site.Site {
	return slices.SortedStableFunc(slices.Values(p.Sites), func(a, b site.Site) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(b.EndLine, a.EndLine), cmp.Compare(b.EndColumn, a.EndColumn))
	})
}
