package explain

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/arena"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A lookout sees where a text appears, in one run after another. It keeps the arena
// of a trace between them, so that only the first has to wait to be admitted. One that is nil sees nothing.
type lookout struct {
	file      *arena.File
	arena     *agent.Arena // in that file
	binary    *instrument.Binary
	text      string
	constants []site.ID
	admitted  int    // how many programs
	kept      uint64 // how much of the heap those need
}

func newLookout(q *query.Compiled, binary *instrument.Binary) (*lookout, error) {
	constants, err := binary.Table.Constants(q.Match)
	if err != nil {
		return nil, err
	}
	file, err := arena.Open(q)
	if err != nil {
		return nil, err
	}
	return &lookout{file: file, arena: file.Contents, binary: binary, text: q.Text, constants: constants}, nil
}

// admit lets the programs run that have announced themselves. The first is ours.
func (l *lookout) admit() {
	for ; l != nil && l.admitted < agent.MaxPrograms; l.admitted++ {
		p := &l.arena.Programs[l.admitted]
		if atomic.LoadUint64(&p.Phase) != agent.Announced {
			return
		} else if l.admitted == 0 {
			arena.SetConstants(l.arena, p, l.constants)
			l.kept = atomic.LoadUint64(&l.arena.Used)
		}
		atomic.StoreUint64(&p.Phase, agent.Judged)
	}
}

// take returns the matches of a run that has ended, and forgets them.
func (l *lookout) take() (matches []*Failure) {
	if l == nil {
		return nil
	}
	a := l.arena
	listed := a.Order[:min(a.Listed, agent.MaxEntries)]
	for _, index := range listed {
		if index == 0 || index > uint64(len(a.Entries)) {
			continue
		}
		if records := agent.Slice[agent.Record](a, a.Entries[index-1].First); len(records) > 0 {
			matches = append(matches, l.describe(&records[0]))
		}
		a.Entries[index-1] = agent.Entry{}
	}
	if clear(listed); l.admitted > 0 {
		a.Listed, a.Used = 0, l.kept
	}
	return matches
}

func (l *lookout) describe(record *agent.Record) *Failure {
	text := func(s agent.Span) string { return string(agent.Slice[byte](l.arena, s)) }
	m := &Failure{Kind: matched, Message: fmt.Sprintf("%q appears", l.text), ID: fmt.Sprint(record.Site)}
	for _, f := range slices.Backward(agent.Slice[agent.Frame](l.arena, record.Frames)) {
		m.early = m.early || strings.HasPrefix(text(f.Function), "runtime.doInit")
		if file := l.binary.Source(text(f.File)); l.binary.Table.InScope(file) {
			m.Function, m.File, m.Line = match.FunctionName(text(f.Function)), file, int(f.Line)
		}
	}
	return m
}
