package answer

import (
	"cmp"
	"slices"

	"github.com/rtsearch/rtsearch/internal/shown"
)

// This file finds the nearest text, in two steps. Counting grams picks a few windows
// out of the whole record, and align.go then compares each of them with the query word by word.

// A window is a part of a passage that has many of the query's grams.
type window struct {
	passage  *passage
	text     *shown.Text
	from, to int
	score    float64
}

// maxWindows is how many windows are aligned with the query.
const maxWindows = 48

// findNear returns the texts that are most like the query, the best first. They may also be in a
// file or a constant that the program has not shown.
func (ix *index) findNear(text string) []hit {
	query := shown.Fold(text, shown.Escaped)
	length := min(maxGramLen, len(query.Folded))
	// Digits are what changes from run to run, so they say little about where a text comes from.
	hasNoDigit := func(start int) bool {
		return !slices.ContainsFunc([]byte(query.Folded[start:start+length]), func(c byte) bool { return '0' <= c && c <= '9' })
	}
	grams := newGramSet(query.Folded, length, hasNoDigit)
	if len(grams.positions) == 0 {
		return nil
	}
	passages := slices.Concat(ix.streams, ix.values, ix.files, ix.constants)
	windows := inParallel(passages, func(p *passage, windows []window) []window {
		for _, t := range p.texts(shown.Escaped, shown.Markup) {
			windows = appendWindows(windows, p, t, grams, len(query.Folded))
		}
		return windows
	})
	slices.Reverse(windows) // so that the latest of equal windows comes first
	slices.SortStableFunc(windows, func(a, b window) int { return cmp.Compare(b.score, a.score) })

	// Aligning takes time in proportion to the square of the query's length.
	const workLimit = 1 << 28
	limit := max(2, min(maxWindows, workLimit/(len(query.Folded)*len(query.Folded))))
	var hits []hit
	seen := make(map[string]bool)
	for _, w := range windows {
		h := hit{passage: w.passage, text: w.text, from: w.from, to: w.to}
		key := h.contextKey()
		if seen[key] {
			continue
		}
		seen[key] = true
		if h, ok := align(query, w); ok {
			hits = append(hits, h)
		}
		if len(seen) == limit {
			break
		}
	}
	return selectHits(hits)
}

// nearWeight is like [visibility], but closer to 1. How alike the texts are matters more than where they are.
func nearWeight(p *passage) float64 { return 0.7 + 0.3*visibility(p) }

// appendWindows appends the best windows of one view of a passage. A window
// counts each gram of the query once, and is somewhat longer than the query.
func appendWindows(windows []window, p *passage, t *shown.Text, grams *gramSet, queryLen int) []window {
	const maxPerPassage = 4
	type occurrence struct{ at, gram int } // a gram goes by its first position in the query
	var queue []occurrence
	var counts map[int]int
	var best []window // they do not overlap
	span := queryLen*3/2 + 16
	least := max(1, min(len(grams.positions), len(t.Folded))/4, len(grams.positions)/16)
	least = min(least, 12)

	grams.scan(t.Folded, func(at int, positions []int) int {
		if counts == nil {
			counts = make(map[int]int)
		}
		queue = append(queue, occurrence{at, positions[0]})
		counts[positions[0]]++
		for ; at-queue[0].at > span; queue = queue[1:] {
			counts[queue[0].gram]--
			if counts[queue[0].gram] == 0 {
				delete(counts, queue[0].gram)
			}
		}
		if len(counts) < least {
			return 0
		}
		w := window{passage: p, text: t, from: queue[0].at, to: at + grams.length, score: float64(len(counts)) * nearWeight(p)}
		switch last := len(best) - 1; {
		case last >= 0 && w.from < best[last].to:
			if w.score > best[last].score {
				best[last] = w
			}
		case len(best) < maxPerPassage:
			best = append(best, w)
		default:
			worst := slices.MinFunc(best, func(a, b window) int { return cmp.Compare(a.score, b.score) })
			if w.score >= worst.score {
				best = append(slices.DeleteFunc(best, func(other window) bool { return other == worst }), w)
			}
		}
		return 0
	})
	return append(windows, best...)
}
