package answer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// A hit is a place in a passage that has the text, or a text near it.
type hit struct {
	passage  *passage
	text     *shown.Text // the view of the passage in which the text was found
	from, to int         // in text.Folded
	// quality says, from 0 to 1, how likely this is the very place that the user has copied.
	quality float64

	near  bool
	edits []edit // for a near hit, how it differs; nil if it has the very text, in a constant
}

// rawBounds returns the bounds of h in the raw text of its passage.
func (h *hit) rawBounds() (start, end int) { return h.text.Offset(h.from), h.text.End(h.to) }

// entries returns the entries that hold the text of h, the oldest first. A file or a constant has none.
func (h *hit) entries() []*entry {
	p := h.passage
	if !p.isStream() {
		return p.entries[max(0, len(p.entries)-1):]
	}
	start, end := h.rawBounds()
	return p.entries[p.entryAt(start) : p.entryAt(end-1)+1]
}

// sequence returns the number of the latest entry of h, or zero.
func (h *hit) sequence() uint64 {
	entries := h.entries()
	if len(entries) == 0 {
		return 0
	}
	return entries[len(entries)-1].Sequence
}

// process returns the number of the process that has made the latest entry of h, or zero.
func (h *hit) process() uint32 {
	entries := h.entries()
	if len(entries) == 0 {
		return 0
	}
	return entries[len(entries)-1].Process
}

// findExact returns the best few hits that have the text as it was asked for, the best first.
// It prefers what has left the program to what was only in its memory.
func (ix *index) findExact(text string) []hit {
	// What was copied may have escapes that the program's own bytes have too, or that they have twice over.
	queries := &passage{raw: text}
	queries.fold()
	find := func(passages []*passage) []hit {
		return inParallel(passages, func(p *passage, hits []hit) []hit {
			for _, query := range queries.texts(shown.Terminal, shown.Escaped) {
				for _, t := range p.texts(shown.Terminal, shown.Markup) {
					hits = appendHits(hits, p, t, query)
				}
			}
			return hits
		})
	}
	hits := find(ix.streams)
	if !slices.ContainsFunc(hits, isConvincing) {
		derived := ix.derivedStreams()
		ix.streams = append(ix.streams, derived...)
		hits = append(hits, find(derived)...)
	}
	if !slices.ContainsFunc(hits, isConvincing) {
		hits = append(hits, find(ix.values)...)
	}
	if len(hits) == 0 {
		// That a constant was evaluated does not prove that it was shown. But it is nearer than any other text.
		hits = slices.DeleteFunc(find(ix.constants), func(h hit) bool { return !wasEvaluated(h.passage) })
		for i := range hits {
			hits[i].near = true
		}
	}
	return selectHits(hits)
}

// isConvincing reports whether a hit in a stream is so good that no value in memory could be better.
func isConvincing(h hit) bool { return h.quality >= inMemoryQuality }

func wasEvaluated(p *passage) bool {
	return slices.ContainsFunc(p.constants, func(c *constant) bool { return len(c.evaluations) > 0 })
}

// appendHits appends the last occurrences of a query in one view of a passage.
func appendHits(hits []hit, p *passage, t, query *shown.Text) []hit {
	const maxPerPassage = 256
	n := len(query.Folded)
	var starts []int
	for from := 0; n > 0; from++ {
		i := strings.Index(t.Folded[from:], query.Folded)
		if i < 0 {
			break
		}
		from += i
		if t.SameCase(from, query, 0, n) && t.StartsCharacter(from+n) && !joinsWords(t, from, query) {
			starts = append(starts, from)
		}
		from += n - 1
	}
	for _, from := range starts[max(0, len(starts)-maxPerPassage):] {
		hits = append(hits, hit{passage: p, text: t, from: from, to: from + n, quality: visibility(p) * fit(t, from, from+n)})
	}
	return hits
}

// joinsWords reports whether a query matches only because white space is ignored, as "the rapist" does
// in "therapist", or "1500" in the columns "1  500". A wrap can part any word, but nothing else does.
func joinsWords(t *shown.Text, from int, query *shown.Text) bool {
	const maxCoincidence = 24 // a longer text of letters is the same text, however a copy has spaced it
	for i := 1; i < len(query.Folded); i++ {
		asked, found := query.Gap(i), t.Gap(from+i)
		isWrap := asked >= shown.Break || found == shown.LineEnd
		if (asked >= shown.Space) == (found >= shown.Space) || isWrap || query.ClassAt(i-1) != query.ClassAt(i) {
			continue
		}
		switch query.ClassAt(i) {
		case shown.Digit:
			if found != shown.Style {
				return true
			}
		case shown.Letter:
			// A style may stand for a margin, and a break for a cursor move within a word.
			if min(asked, found) == shown.NoGap && max(asked, found) == shown.Space && len(query.Folded) <= maxCoincidence {
				return true
			}
		}
	}
	return false
}

// inMemoryQuality is the visibility of a value that no hook has seen leave the program.
const inMemoryQuality = 0.55

// visibility says, from 0 to 1, how likely a person has seen a passage.
func visibility(p *passage) float64 {
	switch {
	case p.file != nil || p.constants != nil:
		return inMemoryQuality - 0.1
	case !p.isStream():
		return inMemoryQuality
	}
	switch e := p.entries[0]; {
	case isTemplateOutput(e):
		return 1 // a write that has the same text has less to say of its source
	case isTerminal(e):
		return 0.99
	case e.Name == record.Connection:
		return 0.9 // it may lead to a database
	}
	return 0.95
}

// fit says, from 0 to 1, how likely a person has copied just the folded bytes from i to j.
// A whole line or label is likelier than some words of a longer one, and those than a part of a word.
func fit(t *shown.Text, i, j int) float64 {
	edge := func(at int, outside byte) float64 {
		switch {
		case t.Gap(at) >= shown.Break || outside == '<' || outside == '>':
			return 1
		case t.Gap(at) == shown.Style || outside == '"':
			return 0.97
		case t.Gap(at) == shown.Space:
			return 0.93
		case t.IsBoundary(at):
			return 0.88
		}
		return 0.6
	}
	return edge(i, t.Folded[max(i-1, 0)]) * edge(j, t.Folded[min(j, len(t.Folded)-1)])
}

// maxHits is how many hits are explained. The same words may be shown for several reasons.
const maxHits = 4

// selectHits returns the best hits, the best first. It leaves out repeats of one line.
func selectHits(hits []hit) (selected []hit) {
	// Sequences take long to look up, so they decide only among the hits that have a chance.
	const maxCompared = 1024
	slices.Reverse(hits)
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.quality, a.quality) })
	type dated struct {
		hit
		sequence uint64
	}
	var best []dated
	for _, h := range hits[:min(len(hits), maxCompared)] {
		best = append(best, dated{h, h.sequence()})
	}
	slices.SortStableFunc(best, func(a, b dated) int {
		// Of two views, the earlier keeps more of the context.
		return cmp.Or(cmp.Compare(b.quality, a.quality), cmp.Compare(b.sequence, a.sequence), cmp.Compare(a.text.View, b.text.View))
	})

	seen := make(map[any]bool)
	for _, h := range best {
		type position struct {
			passage *passage
			offset  int
		}
		at, context := position{h.passage, h.text.Offset(h.from)}, h.contextKey()
		isRepeat := seen[at] || seen[context]
		seen[at], seen[context] = true, true
		if !isRepeat && len(selected) < maxHits && h.quality > 0.7*best[0].quality {
			selected = append(selected, h.hit)
		}
	}
	return selected
}

// contextKey returns the text of h with a little around it, without the digits.
func (h *hit) contextKey() string {
	const reach = 16
	context := h.text.Folded[max(0, h.from-reach):min(len(h.text.Folded), h.to+reach)]
	return strings.Map(func(r rune) rune {
		if shown.ClassOf(r) == shown.Digit {
			return -1
		}
		return r
	}, context)
}
