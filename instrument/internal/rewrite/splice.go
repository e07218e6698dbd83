package rewrite

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"
)

// A layer orders splices around the same bytes, from the inside out.
type layer int

const (
	writeLayer layer = iota
	siteLayer
	anchorLayer
	branchLayer
	conditionLayer
	markLayer
	statementLayer
)

// A splice puts text on both sides of a range of the source. The ranges
// nest, and none lies in one that is dropped, so splices cannot conflict.
type splice struct {
	start, end  int
	layer       layer
	open, close string
	dropped     bool
}

type splices []splice

func (f *file) splice(n ast.Node, layer layer, before, after string) {
	f.splices = append(f.splices, splice{f.tokens.Offset(n.Pos()), f.tokens.Offset(n.End()), layer, before, after, false})
}

func (f *file) drop(n ast.Node) { f.replace(n, "") }

func (f *file) replace(n ast.Node, text string) {
	f.splices = append(f.splices, splice{start: f.tokens.Offset(n.Pos()), end: f.tokens.Offset(n.End()), open: text, dropped: true})
}

// apply returns src with the splices. Of two equal ones, the first is outside. An empty one comes before all that start there.
func (s splices) apply(src []byte) string {
	slices.SortStableFunc(s, func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.start, b.start), min(a.end-a.start, 1)-min(b.end-b.start, 1), cmp.Compare(b.end, a.end), cmp.Compare(b.layer, a.layer))
	})
	var (
		out    strings.Builder
		copied int
		opened splices
	)
	insert := func(at int, text string) {
		out.Write(src[copied:at])
		out.WriteString(text)
		copied = at
	}
	closeUpTo := func(at int) {
		for len(opened) > 0 && opened[len(opened)-1].end <= at {
			last := opened[len(opened)-1]
			insert(last.end, last.close)
			opened = opened[:len(opened)-1]
		}
	}
	for _, next := range s {
		closeUpTo(next.start)
		if next.open != "" {
			insert(next.start, " "+next.open) // the space is for code such as return(s)
		}
		if next.dropped {
			insert(next.start, "")
			copied = next.end
		}
		opened = append(opened, next)
	}
	closeUpTo(len(src))
	insert(len(src), "")
	return out.String()
}
