package matcher

import "github.com/rtsearch/rtsearch/agent/rt"

// This file searches a long text incrementally, for a memo.

// A stage is one of the two searches that a memo keeps results of. The prefilter is quicker, and mostly
// settles the question. In this file, an occurrence is what a stage finds: a window or a match.
type stage bool

const (
	prefilterStage stage = false
	matcherStage   stage = true
)

// The findings of a stage say what it has found in a part of memory. They hold for any text in
// that part, because a text differs from the memory around it only near its ends: in what ^, $
// and \b mean there, and in the runes that its ends cut in two.
type findings struct {
	absent  extent  // no occurrence lies in this memory, except perhaps near its ends
	lastEnd uintptr // the address at which the last occurrence that was found ends
}

// search returns the offset at which an occurrence in s ends, or -1. It scans
// only the parts of s that f does not cover, and adds what it learns to f.
func (f *findings) search(q *CompiledQuery, s string, by stage) int {
	if end := f.recheck(q, s, by); end >= 0 {
		return end
	}
	// Any occurrence starts at or before the offset head, or at or after the offset resume.
	text := extentOf(s)
	if q.isShown() && f.absent.intersect(text).len() < q.Matcher.Shown.span() {
		// A match could reach from beyond one end of the common part to beyond the other, and so lie in neither text.
		f.absent = f.absent.intersect(text)
	}
	margin := by.margin(q)
	head, resume := 0, 0
	if from, to := max(f.absent.from, text.from), min(f.absent.to, text.to); from+2*uintptr(margin) < to {
		head = int(from-text.from) + margin
		resume = by.earliestStart(q, s, int(to-text.from)-margin)
	}
	end := -1
	switch {
	case resume <= head: // what is known saves nothing, so start afresh
		resume = 0
		f.absent = extent{text.from, text.from}
	case by == prefilterStage && f.absent.from <= text.from:
		// This stage has no regard for what comes before an occurrence, so the start of s is no special place.
	default:
		end = by.find(q, s, 0, head)
	}
	if end < 0 {
		f.absent.from = min(f.absent.from, text.from)
		end = by.find(q, s, resume, len(s))
		if end < 0 {
			f.absent.to = max(f.absent.to, text.to)
		} else {
			f.absent.to = text.from + uintptr(max(0, end-1))
		}
	}
	if end >= 0 {
		f.lastEnd = text.from + uintptr(end)
	}
	return end
}

// revise keeps f true after a write. It may read only s, so if
// the write matters, f forgets what it knew of the memory around s.
func (f *findings) revise(q *CompiledQuery, s string, written extent, by stage) {
	if !written.overlaps(f.absent) {
		return
	}
	text := extentOf(s)
	f.absent = f.absent.intersect(text)
	if !written.overlaps(f.absent) {
		return
	}
	written = written.intersect(f.absent)
	start := max(0, int(written.from-text.from)-by.margin(q))
	stop := min(len(s), int(written.to-text.from)+by.margin(q))
	if end := by.find(q, s, by.earliestStart(q, s, start), stop); end >= 0 {
		f.absent.to = written.from
		f.lastEnd = text.from + uintptr(end)
	}
}

// margin returns how far from an occurrence a byte can still bear on it. A byte decides what \b means
// beside it, and how the rune around it is decoded. For a match as shown, it can also start an escape.
func (by stage) margin(q *CompiledQuery) int {
	if by == matcherStage && q.isShown() && q.Matcher.Shown.StartsWord {
		return maxLookBack
	}
	return MaxRuneLen
}

// recheck searches s only around the last occurrence that was found. It returns the end of an occurrence, or -1.
func (f *findings) recheck(q *CompiledQuery, s string, by stage) int {
	at := f.lastEnd - rt.Address(s)
	switch {
	case at-1 >= uintptr(len(s)):
	case q.isShown():
		// Most matches have little decoration. The caller finds the others.
		return by.find(q, s, max(0, int(at)-int(q.Matcher.Shown.NumLetters)-fewStarts), int(at))
	case by.cheapToRecheck(q, s, int(at)):
		return by.find(q, s, by.earliestStart(q, s, int(at)), int(at))
	}
	return -1
}

// find returns the end of an occurrence in s that starts between the offsets first and last, or -1.
func (by stage) find(q *CompiledQuery, s string, first, last int) int {
	if q.isShown() {
		// The first stage is the match with no regard for words, which holds for any substring too.
		want := shownSearch{first: first, last: last, ignoreWords: by == prefilterStage}
		return q.Matcher.findShown(&Value{First: s, Len: len(s)}, want, true)
	}
	if by == matcherStage {
		return q.Matcher.findBetween(s, &q.Shortcuts, first, last)
	}
	prefilter := &q.Shortcuts.Prefilter
	if end := prefilter.findInLong(s[first:min(len(s), last+int(prefilter.Width))]); end >= 0 {
		return first + end
	}
	return -1
}

// earliestStart returns an offset in s before which no occurrence starts that reaches the offset end.
func (by stage) earliestStart(q *CompiledQuery, s string, end int) int {
	if q.isShown() {
		// A match as shown can be long. A text that has grown a little mostly shows that none ends in the new part.
		const little = 256
		if len(s)-end < little && !q.Matcher.mayEndBetween(&Value{First: s, Len: len(s)}, max(0, end-1), len(s)) {
			return end
		}
		return max(0, end-q.Matcher.Shown.span())
	}
	if by == prefilterStage {
		return max(0, end-int(q.Shortcuts.Prefilter.Width))
	}
	return q.Shortcuts.earliestStart(s, end, end)
}

// maxRecheck is how many bytes recheck looks back for a match whose length has no bound.
const maxRecheck = 256

// cheapToRecheck reports whether an occurrence that ends at an offset of s is short enough for recheck.
func (by stage) cheapToRecheck(q *CompiledQuery, s string, end int) bool {
	c := &q.Shortcuts
	return by == prefilterStage || c.MaxMatchLen != 0 || end-c.earliestStart(s, end, maxRecheck) < maxRecheck
}
