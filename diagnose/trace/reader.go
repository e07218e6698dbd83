package trace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/tracefile"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A reader turns the entries of a trace file into steps. The traced programs can
// write to the whole file, so no number in it is trusted as an index.
type reader struct {
	file     *tracefile.File
	query    *query.Compiled
	binary   *instrument.Binary // the binary that rtsearch has built and started; nil for a program that was running already
	programs []*program         // indexed as in the file; nil for a program whose site table cannot be read
	history  match.History

	steps    []*Step
	entries  []*agent.Entry // the entry of each step, in which the program goes on counting
	warnings []string       // the warnings of the programs' builds
	gaps     []string       // the warnings that say that matches may be missing
}

// A program is a probed executable or plugin that has joined the trace.
type program struct {
	name    string
	table   *site.Table
	sources *match.SourceFinder
}

// admit lets the programs run that have joined the trace since the last call.
func (r *reader) admit() {
	r.file.Admit(func(index int, p *agent.Program) {
		r.programs = append(r.programs, r.prepare(index, p))
	})
}

// awaitProgram admits the programs that have joined the trace, until it has got to the program of a match.
// A running program does not wait to be admitted, and another of its processes may still be announcing it.
func (r *reader) awaitProgram(index uint64) {
	const maxWait = time.Second
	r.admit()
	for began := time.Now(); index >= uint64(len(r.programs)); r.admit() {
		if index >= agent.MaxPrograms || time.Since(began) > maxWait {
			r.warnOfGap("a match is left out, because its program is not known")
			return
		}
		time.Sleep(time.Millisecond)
	}
}

// warnOfGap adds a warning that matches may be missing.
func (r *reader) warnOfGap(format string, args ...any) {
	r.gaps = append(r.gaps, fmt.Sprintf(format, args...))
}

// prepare reads the site table of a new program, and tells the program which of its constants match.
// A plugin's table is also added to the table of its host. The result is nil if the table cannot be used.
func (r *reader) prepare(index int, p *agent.Program) *program {
	defer r.file.Guard(new(error))() // [reader.route] reports a full disk
	name := strings.TrimSuffix(filepath.Base(r.file.Text(p.Name)), ".exe")
	table, err := site.Read(r.file.Bytes(p.Table))
	if host := r.hostOf(index); err == nil && host != nil {
		err = host.table.Add(table)
	}
	if err != nil {
		if r.file.Err() == nil { // otherwise the full disk is the cause
			r.warnOfGap("%s is not traced: %v", name, err)
		}
		return nil
	}
	// Only the table that the build has returned holds the warnings about substitutes for plugins.
	warnings := table.Warnings()
	if r.binary != nil {
		warnings = slices.Concat(r.binary.Table.Warnings(), warnings)
	}
	for _, warning := range warnings {
		if !slices.Contains(r.warnings, warning) {
			r.warnings = append(r.warnings, warning)
		}
	}
	ids, err := table.Constants(r.query.Match)
	if err != nil {
		r.warnOfGap("the constants of %s are not traced: %v", name, err)
	}
	r.file.SetConstants(p, ids)
	return &program{name, table, match.NewSourceFinder(table, r.query)}
}

// hostOf returns the program that has loaded the plugin with the given index. It returns nil for an executable.
func (r *reader) hostOf(index int) *program {
	number := r.file.Contents.Hosts[index] // one more than the host's index
	if number == 0 {
		return nil
	}
	return r.programAt(number - 1)
}

// programAt returns the program with an index that comes from the file, or nil if there is no such program.
func (r *reader) programAt(index uint64) *program {
	if index >= uint64(len(r.programs)) {
		return nil
	}
	return r.programs[index]
}

// next returns the next step, or nil if there is none yet. See [tracefile.File.NextEntry] for the argument.
func (r *reader) next(ended bool) *Step {
	defer r.file.Guard(new(error))() // [reader.route] reports a full disk
	for entry := r.file.NextEntry(ended); entry != nil; entry = r.file.NextEntry(ended) {
		if s := r.newStep(entry); s != nil {
			r.steps = append(r.steps, s)
			r.entries = append(r.entries, entry)
			return s
		}
	}
	return nil
}

// newStep returns the step for the first match of an entry, or nil if that match cannot be read.
func (r *reader) newStep(entry *agent.Entry) *Step {
	first := r.file.FirstMatch(entry)
	if first == nil {
		return nil
	}
	record := *first // a copy, which the program cannot change
	r.awaitProgram(record.Program)
	p := r.programAt(record.Program)
	if p == nil {
		return nil
	}
	stack := r.stack(p, r.file.Frames(&record))
	hit := match.Hit{
		Site: site.ID(record.Site), After: site.ID(record.After), Hook: record.Hook,
		Clues: record.Clues, Field: r.file.Text(record.Field),
		End: int(record.End), Seam: int(record.Seam), Length: int(record.Length),
		Window: r.file.Text(record.Window), Offset: int(record.Offset),
		Provenance: record.Provenance.Load(r.file.Contents),
	}
	m, libraryFrames, err := match.New(p.table, r.query, &r.history, hit, stack)
	if err != nil {
		r.warnOfGap("%v", err)
		return nil
	}
	m.Source = p.sources.Find(hit, m, stack, libraryFrames, nil)
	m.Edited = p.table.Edited(m.File)
	m.Package, m.Test = p.table.Tested(), r.file.Text(record.Test)
	goroutine := unpackGoroutine(record.Goroutine)
	s := &Step{
		Match:      *m,
		Goroutine:  goroutine.ID,
		Stack:      stack[libraryFrames:min(len(stack), libraryFrames+match.MaxFrames)],
		Program:    p.name,
		Process:    goroutine.Process,
		Time:       time.Unix(0, record.Time),
		Source:     readExcerpt(m),
		TextSource: m.Source,
	}
	if len(s.Stack) > 0 {
		s.Function = s.Stack[0].Function
	}
	return s
}

// stack converts the frames that a program has recorded into frames of the user's source.
func (r *reader) stack(p *program, frames []agent.Frame) []match.Frame {
	stack := []match.Frame{} // not nil, so that JSON has a list
	for _, f := range frames {
		function := r.file.Text(f.Function)
		if function == "runtime.goexit" {
			continue
		}
		// The frame may come from a binary that was not built for this trace. Then only its
		// table can restore the path.
		file := r.file.Text(f.File)
		if r.binary != nil {
			file = filepath.ToSlash(r.binary.Source(file))
		}
		file = p.table.Source(file)
		stack = append(stack, match.Frame{Function: match.FunctionName(function), File: file, Line: int(f.Line)})
	}
	match.Locate(p.table, stack)
	return stack
}

// unpackGoroutine splits the word in which the file keeps the number of a process and the id of a goroutine.
func unpackGoroutine(packed uint64) Goroutine {
	return Goroutine{Process: int(packed >> agent.GoroutineBits), ID: int64(packed % (1 << agent.GoroutineBits))}
}

// route reads the final counts, and returns the route of the steps that keep accepts. It may be called only once.
func (r *reader) route(keep func(*Step) bool) *Route {
	for i, s := range r.steps {
		entry := r.entries[i]
		s.Count = atomic.LoadUint64(&entry.Count)
		for j := range entry.Goroutines {
			if packed := atomic.LoadUint64(&entry.Goroutines[j]); packed != 0 {
				s.Goroutines = append(s.Goroutines, unpackGoroutine(packed))
			}
		}
	}
	if lost := atomic.LoadUint64(&r.file.Contents.Lost); lost > 0 {
		r.warnOfGap("the trace is full, and lacks %d matches or processes; search for a longer text", lost)
	}
	if err := r.file.Err(); err != nil {
		r.warnOfGap("the trace is incomplete: %v", err)
	}
	steps := slices.DeleteFunc(r.steps, func(s *Step) bool { return !keep(s) })
	route := newRoute(r.query.Query, steps, slices.Concat(r.warnings, r.gaps))
	route.Incomplete = len(r.gaps) > 0
	return route
}
