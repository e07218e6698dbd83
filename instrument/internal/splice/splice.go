// Package splice edits a text by byte offsets. The edits are collected first and applied
// together, so every offset refers to the original text, and all else stays as it is written.
package splice

import (
	"cmp"
	"slices"
)

// A List collects the edits of one text, in any order. The zero value is an empty list.
//
// The ranges of two edits must either nest or be disjoint, and no edit may lie
// within a range that is replaced.
type List []edit

// An edit puts text on both sides of a range.
type edit struct {
	start, end    int
	layer         int
	before, after string
	deletes       bool // the bytes in the range are left out
}

// Insert adds text at an offset. The text goes outside any range that starts or ends there.
// Several insertions at one offset appear in the order in which they were added.
func (l *List) Insert(offset int, text string) {
	*l = append(*l, edit{start: offset, end: offset, before: text})
}

// Replace puts text in the place of the bytes from start up to end.
func (l *List) Replace(start, end int, text string) {
	*l = append(*l, edit{start: start, end: end, before: text, deletes: true})
}

// Wrap puts text on both sides of the bytes from start up to end. If several edits have the
// same range, a higher layer goes outside a lower one. Within a layer, the first edit is outermost.
func (l *List) Wrap(start, end, layer int, before, after string) {
	*l = append(*l, edit{start: start, end: end, layer: layer, before: before, after: after})
}

// Apply returns a copy of src with the edits.
func (l List) Apply(src []byte) []byte {
	edits := slices.Clone(l)
	slices.SortStableFunc(edits, outerFirst)

	var (
		out    = make([]byte, 0, len(src))
		copied int  // the offset up to which src has been dealt with
		open   List // the edits whose ranges have started and not ended, outermost first
	)
	write := func(offset int, text string) {
		out = append(out, src[copied:offset]...)
		out = append(out, text...)
		copied = offset
	}
	closeUpTo := func(offset int) {
		for len(open) > 0 && open[len(open)-1].end <= offset {
			innermost := open[len(open)-1]
			open = open[:len(open)-1]
			write(innermost.end, innermost.after)
		}
	}
	for _, e := range edits {
		closeUpTo(e.start)
		write(e.start, e.before)
		if e.deletes {
			copied = e.end
		}
		open = append(open, e)
	}
	closeUpTo(len(src))
	return append(out, src[copied:]...)
}

// outerFirst orders edits as their opening texts appear in the output.
func outerFirst(a, b edit) int {
	return cmp.Or(
		cmp.Compare(a.start, b.start),
		cmp.Compare(min(a.end-a.start, 1), min(b.end-b.start, 1)), // an empty range comes first
		cmp.Compare(b.end, a.end),
		cmp.Compare(b.layer, a.layer),
	)
}
