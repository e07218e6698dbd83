package trace

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/arena"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A reader is the tracer's side of an arena. The programs can write to all of that,
// so no number in it is trusted as an index.
type reader struct {
	file     *arena.File
	arena    *agent.Arena // in that file
	query    *query.Compiled
	binary   *instrument.Binary
	programs []*program // by their index in the arena; nil for one that cannot be read
	history  match.History

	turn     uint64 // how much of the arena's order has been read
	steps    []*Step
	entries  []*agent.Entry // one for each step
	warnings []string
	gaps     []string // the warnings that say that matches may be missing
}

type program struct {
	name  string
	table *site.Table
}

func (r *reader) text(s agent.Span) string { return string(agent.Slice[byte](r.arena, s)) }

// admit lets the programs run that have announced themselves.
func (r *reader) admit() {
	for len(r.programs) < agent.MaxPrograms {
		p := &r.arena.Programs[len(r.programs)]
		if atomic.LoadUint64(&p.Phase) != agent.Announced {
			return
		}
		r.programs = append(r.programs, r.judge(p))
		atomic.StoreUint64(&p.Phase, agent.Judged)
	}
}

// lacks adds a warning that matches may be missing.
func (r *reader) lacks(format string, args ...any) {
	r.gaps = append(r.gaps, fmt.Sprintf(format, args...))
}

// judge tells the next program which of its constants match. A plugin joins the table of its host.
func (r *reader) judge(p *agent.Program) *program {
	defer r.file.Guard(new(error))() // route reports a fault
	name := filepath.Base(r.text(p.Name))
	table, err := site.Read(agent.Slice[byte](r.arena, p.Table))
	if host := r.arena.Hosts[len(r.programs)] - 1; err == nil && host < uint64(len(r.programs)) && r.programs[host] != nil {
		err = r.programs[host].table.Add(table)
	}
	if err != nil {
		if r.file.Err() == nil { // which route reports
			r.lacks("%s is not traced: %v", name, err)
		}
		return nil
	}
	// Only the table of the build has the warnings about substitutes for plugins.
	for _, warning := range slices.Concat(r.binary.Table.Warnings(), table.Warnings()) {
		if !slices.Contains(r.warnings, warning) {
			r.warnings = append(r.warnings, warning)
		}
	}
	ids, err := table.Constants(r.query.Match)
	if err != nil {
		r.lacks("the constants of %s are not traced: %v", name, err)
	}
	arena.SetConstants(r.arena, p, ids)
	return &program{name, table}
}

// next returns a step that has not been returned before, or nil. It waits for one that is
// being written, to keep the order, unless its process may have been killed meanwhile.
func (r *reader) next(final bool) *Step {
	defer r.file.Guard(new(error))() // route reports a fault
	for r.turn < min(atomic.LoadUint64(&r.arena.Listed), agent.MaxEntries) {
		index := atomic.LoadUint64(&r.arena.Order[r.turn])
		if index == 0 && !final {
			break
		}
		if r.turn++; index == 0 || index > uint64(len(r.arena.Entries)) {
			continue
		}
		entry := &r.arena.Entries[index-1]
		if s := r.describe(entry); s != nil {
			r.steps, r.entries = append(r.steps, s), append(r.entries, entry)
			return s
		}
	}
	return nil
}

func (r *reader) describe(entry *agent.Entry) *Step {
	records := agent.Slice[agent.Record](r.arena, entry.First)
	if len(records) == 0 || records[0].Program >= uint64(len(r.programs)) || r.programs[records[0].Program] == nil {
		return nil
	}
	record := records[0]
	p := r.programs[record.Program]
	stack := r.stack(p, record.Frames)
	m, library, err := match.New(p.table, r.query, match.Hit{
		Site: site.ID(record.Site), After: site.ID(record.After), Hook: record.Hook,
		End: int(record.End), Seam: int(record.Seam), Length: int(record.Length),
		Window: r.text(record.Window), Offset: int(record.Offset),
	}, stack)
	if err != nil {
		r.lacks("%v", err)
		return nil
	}
	r.history.Add(m)
	m.Edited = p.table.Edited(m.File)
	who := goroutine(record.Goroutine)
	s := &Step{
		Match: *m, Goroutine: who.ID, Stack: stack[library:min(len(stack), library+match.MaxFrames)],
		Program: p.name, Process: who.Process, Time: time.Unix(0, record.Time), Source: excerpt(m),
	}
	if len(s.Stack) > 0 {
		s.Function = s.Stack[0].Function
	}
	return s
}

func (r *reader) stack(p *program, frames agent.Span) []match.Frame {
	stack := []match.Frame{}
	for _, f := range agent.Slice[agent.Frame](r.arena, frames) {
		if function := r.text(f.Function); function != "runtime.goexit" {
			// Of a binary that was not built for this trace, only the table is known.
			file := p.table.Source(filepath.ToSlash(r.binary.Source(r.text(f.File))))
			stack = append(stack, match.Frame{Function: match.FunctionName(function), File: file, Line: int(f.Line)})
		}
	}
	match.Locate(p.table, stack)
	return stack
}

func goroutine(packed uint64) Goroutine {
	return Goroutine{Process: int(packed >> agent.GoroutineBits), ID: int64(packed % (1 << agent.GoroutineBits))}
}

// route returns the steps so far that keep accepts, with their counts.
func (r *reader) route(keep func(*Step) bool) *Route {
	for i, s := range r.steps {
		s.Count = atomic.LoadUint64(&r.entries[i].Count)
		for j := range r.entries[i].Goroutines {
			if who := atomic.LoadUint64(&r.entries[i].Goroutines[j]); who != 0 {
				s.Goroutines = append(s.Goroutines, goroutine(who))
			}
		}
	}
	if lost := atomic.LoadUint64(&r.arena.Lost); lost > 0 {
		r.lacks("the trace is full, and lacks %d matches or processes; search for a longer text", lost)
	}
	if err := r.file.Err(); err != nil {
		r.lacks("the trace is incomplete: %v", err)
	}
	route := newRoute(r.query.Query, slices.DeleteFunc(r.steps, func(s *Step) bool { return !keep(s) }), slices.Concat(r.warnings, r.gaps))
	route.Incomplete = len(r.gaps) > 0
	return route
}
