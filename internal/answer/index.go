package answer

import (
	"runtime"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/shown"
)

type entry = recordfile.Entry

// A passage is a text in which something can be found. It is one of four things:
//
//   - a stream, which its entries have written one after the other;
//   - a value, which each of its entries has as its whole text;
//   - a file;
//   - the value of some constants.
type passage struct {
	raw   string
	views [shown.Markup + 1]*shown.Text // views that fold the text alike share one element

	entries []*entry // the oldest first
	offsets []int    // for a stream, where the text of each entry starts

	file      *dataFile
	constants []*constant
}

// fold fills in p.views.
func (p *passage) fold() {
	for view := range shown.Markup + 1 {
		if view.Differs(p.raw) {
			p.views[view] = shown.Fold(p.raw, view)
		} else {
			p.views[view] = p.views[view-1]
		}
	}
}

// texts returns the different forms that p has in the views from first to last.
func (p *passage) texts(first, last shown.View) []*shown.Text {
	views := p.views[first : last+1]
	if views[0] == views[len(views)-1] {
		return views[:1]
	}
	return slices.Compact(slices.Clone(views))
}

func (p *passage) isStream() bool { return p.offsets != nil }

// entryAt returns the index of the entry that has written a byte of a stream.
func (p *passage) entryAt(offset int) int { return sort.SearchInts(p.offsets, offset+1) - 1 }

// before returns those entries of a list, which has the oldest first, that are not later than a moment.
func before(entries []*entry, moment *entry) []*entry {
	return entries[:sort.Search(len(entries), func(i int) bool { return entries[i].Sequence > moment.Sequence })]
}

// latestBefore returns the entry of a list that has most likely led to a
// moment: the latest on the same goroutine, or else the latest. It may return nil.
func latestBefore(entries []*entry, moment *entry) *entry {
	const maxConcurrent = 64 // how many entries of other goroutines may lie in between
	entries = before(entries, moment)
	if len(entries) == 0 {
		return nil
	}
	for _, e := range slices.Backward(entries[max(0, len(entries)-maxConcurrent):]) {
		if e.SameGoroutine(moment) {
			return e
		}
	}
	return entries[len(entries)-1]
}

// An index is a record, arranged for finding texts in it.
type index struct {
	*recordfile.Record
	byKind [record.NumKinds][]*entry
	stop   *entry // the entry that stands for a [Stop], if the question is about one
	// stopIsConstant says that this stop is on a constant. Its text is then not that of an error or an input with the same words.
	stopIsConstant bool
	// service is set if the record is that of one service, whose texts are to be followed into others.
	service *service

	streams   []*passage
	values    []*passage
	files     []*passage
	constants []*passage

	valuesByKey      map[valueKey]*passage
	constantsByValue map[string]*passage
	sourceFiles      map[sourceKey]*sourceFile // see [index.sourceFile]
	templates        map[templateKey]*template // see [index.templateOf]
	secrets          func() []string
}

func newIndex(r *recordfile.Record) *index {
	ix := &index{Record: r, sourceFiles: make(map[sourceKey]*sourceFile), templates: make(map[templateKey]*template)}
	ix.secrets = sync.OnceValue(ix.listSecrets)
	dropBasicSites(r)
	fillActions(r)
	for i := range r.Entries {
		e := &r.Entries[i]
		ix.byKind[e.Kind] = append(ix.byKind[e.Kind], e)
	}
	var indexers sync.WaitGroup
	indexers.Go(ix.indexValues)
	indexers.Go(ix.indexConstants)
	ix.indexStreams()
	ix.indexFiles()
	indexers.Wait()
	foldAll(slices.Concat(ix.streams, ix.files, ix.values, ix.constants))
	return ix
}

// A valueKey is what the entries of one value have in common.
type valueKey struct {
	kind       record.Kind
	name, text string
}

// indexValues makes one passage of all entries that are alike.
func (ix *index) indexValues() {
	ix.valuesByKey = make(map[valueKey]*passage)
	// A value with all of a file's contents says nothing that the file does not, and is no sign that any of it was shown.
	const headLen = 256
	fileHeads := make(map[string]bool)
	for _, e := range slices.Concat(ix.byKind[record.FileRead], ix.byKind[record.EmbeddedRead]) {
		if e.Detail == 0 && len(e.Text) >= headLen {
			fileHeads[e.Text[:headLen]] = true
		}
	}
	for i := range ix.Entries {
		e := &ix.Entries[i]
		switch e.Kind {
		case record.Directory, record.TemplateSource, record.FileRead, record.EmbeddedRead, record.Written, record.Copied:
			continue
		}
		if e.Text == "" || e.Kind == record.Value && len(e.Text) >= headLen && fileHeads[e.Text[:headLen]] {
			continue
		}
		k := valueKey{e.Kind, e.Name, e.Text}
		p := ix.valuesByKey[k]
		if p == nil {
			p = &passage{raw: e.Text}
			if _, arguments, ok := strings.Cut(e.Name, "\x00"); ok && e.Kind == record.Call {
				p.raw += "\x00" + arguments
			}
			ix.valuesByKey[k] = p
			ix.values = append(ix.values, p)
		}
		p.entries = append(p.entries, e)
	}
}

func foldAll(passages []*passage) {
	inParallel(passages, func(p *passage, _ []struct{}) []struct{} {
		p.fold()
		return nil
	})
}

// inParallel calls collect for each passage, on all processors. Each call appends its
// results to a slice. inParallel returns all results, in the order of the passages.
func inParallel[T any](passages []*passage, collect func(*passage, []T) []T) []T {
	batches := splitBySize(passages)
	results := make([][]T, len(batches))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(batches)); i = next.Add(1) - 1 {
				for _, p := range batches[i] {
					results[i] = collect(p, results[i])
				}
			}
		})
	}
	workers.Wait()
	return slices.Concat(results...)
}

// splitBySize divides passages into batches that are each worth a worker's while.
func splitBySize(passages []*passage) (batches [][]*passage) {
	const batchBytes = 128 << 10
	start, size := 0, 0
	for i, p := range passages {
		size += len(p.raw)
		if size >= batchBytes || i == len(passages)-1 {
			batches = append(batches, passages[start:i+1])
			start, size = i+1, 0
		}
	}
	return batches
}
