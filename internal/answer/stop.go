package answer

import (
	"slices"
	"sort"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// A Stop is a match at which a program has paused. Its text may not have been written out yet, and the same text may
// have been written before for another reason. So the stop itself, and no entry of the record, is the hit to explain.
type Stop struct {
	Match     *match.Match
	Process   uint32 // as the record numbers it
	Goroutine uint64
	// Stack is the goroutine's stack, with the frames of the library in which a hook has matched.
	Stack []match.Frame
	// Sequence is the number of the latest entry of the record at the stop. [Births.At] sets it.
	Sequence uint64
}

// Behind is like [Where], for the text of a stop.
func Behind(path string, stop *Stop) (*Result, error) {
	r, err := recordfile.Read(path)
	if err != nil {
		return nil, err
	}
	r.Entries = r.Entries[:sort.Search(len(r.Entries), func(i int) bool { return r.Entries[i].Sequence > stop.Sequence })]
	result := new(Result)
	if ix, h := indexAtStop(r, stop); h != nil {
		result = ix.answer([]hit{*h})
		result.Output = nil
	}
	result.Gaps = gaps(r)
	return result, nil
}

// indexAtStop adds an entry for a stop to a record, and returns the index of the record and the stop's hit.
// The hit is nil if the record is empty, or if the text has nothing that a person could see.
func indexAtStop(r *recordfile.Record, stop *Stop) (*index, *hit) {
	if len(r.Entries) == 0 {
		return nil, nil
	}
	// The stop takes its binary and its goroutine's start from the latest entry of the same goroutine, or else process.
	latest := r.Entries[len(r.Entries)-1]
	for _, e := range slices.Backward(r.Entries) {
		if e.Process != stop.Process {
			continue
		}
		if e.Goroutine == stop.Goroutine {
			latest = e
			break
		}
		if latest.Process != stop.Process {
			latest = e
		}
	}
	r.Append(record.Header{
		Kind: record.Written, Sequence: stop.Sequence + 1, Time: r.Entries[len(r.Entries)-1].Time,
		Goroutine: stop.Goroutine, Start: latest.Start, Process: latest.Process, Program: latest.Program,
	}, stop.Match.Exact(), stop.Stack)
	ix := newIndex(r)
	ix.stop = &r.Entries[len(r.Entries)-1]
	ix.stopIsConstant = stop.Match.Via == "" && isConstantAt(r.Program(ix.stop).Table, stop.Match)

	p := streamAt(ix.stop, ix.stop.Text)
	p.fold()
	for _, text := range p.views {
		from, to := text.Position(stop.Match.Start), text.Position(stop.Match.End)
		if from < to {
			return ix, &hit{passage: p, text: text, from: from, to: to, quality: 1}
		}
	}
	return ix, nil
}

// isConstantAt reports whether a match is at a constant.
func isConstantAt(table *site.Table, m *match.Match) bool {
	for _, at := range table.All() {
		if at.Line == m.Line && at.Column == m.Column && at.EndColumn == m.EndColumn && at.File == m.File {
			return at.Constant
		}
	}
	return false
}
