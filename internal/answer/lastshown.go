package answer

import (
	"slices"

	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// LastShown returns the latest text that a query matches in the output of the record at a path, or "" if there is none.
// [Where] can be asked for that text, although it knows nothing of patterns, whole words or ignored case.
func LastShown(path string, q *query.Compiled) (string, error) {
	r, err := recordfile.Read(path)
	if err != nil {
		return "", err
	}
	text := lastShownIn(r, q)
	for _, part := range r.Parts[min(1, len(r.Parts)):] {
		if text != "" {
			break
		}
		if earlier, err := recordfile.Read(part.Path); err == nil { // an old part may have been removed meanwhile
			text = lastShownIn(earlier, q)
		}
	}
	return text, nil
}

// lastShownIn is like [LastShown], for one part of a record.
func lastShownIn(r *recordfile.Record, q *query.Compiled) string {
	fillActions(r)
	ix := &index{Record: r}
	ix.indexStreams()
	streams := ix.streams
	for _, p := range ix.streams {
		if first := p.entries[0]; !isStandard(first) && !isTemplateOutput(first) {
			streams = append(streams, decompress(p)...)
		}
	}
	var latest string
	var latestSequence uint64
	for _, p := range streams {
		text, e := lastMatch(p, q)
		if e != nil && e.Sequence >= latestSequence && CheckText(text) == nil {
			latest, latestSequence = text, e.Sequence
		}
	}
	// A text that was matched through its tags or escapes is asked for as the user has seen it.
	folded := shown.Fold(latest, shown.Markup)
	if seen := folded.Display(0, len(folded.Folded)); q.AsShown && q.Match(seen) {
		return seen
	}
	return latest
}

// lastMatch returns what a query matches in a stream, and the entry that has written its end. The entry is nil if
// nothing matches. Single writes come first, the latest first, because a search anchors ^ and $ to a write.
func lastMatch(p *passage, q *query.Compiled) (string, *entry) {
	end := len(p.raw)
	for i, start := range slices.Backward(p.offsets) {
		if from, to, ok := locate(q, p.raw[start:end]); ok {
			return p.raw[start+from : start+to], p.entries[i]
		}
		end = start
	}
	if from, to, ok := locate(q, p.raw); ok {
		return p.raw[from:to], p.entries[p.entryAt(to-1)]
	}
	return "", nil
}

// locate returns the bounds of a match that is not empty. Match is much faster than Locate, so it goes first.
func locate(q *query.Compiled, text string) (start, end int, ok bool) {
	if !q.Match(text) {
		return 0, 0, false
	}
	start, end, ok = q.Locate(text)
	return start, end, ok && start < end
}
