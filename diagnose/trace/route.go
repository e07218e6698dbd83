// Package trace runs a probed program with no debugger, and reports the route
// that a text takes through it and through the probed programs that it starts.
package trace

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/internal/source"
)

// A Route lists the places where a text was seen.
type Route struct {
	Query    query.Query
	Steps    []*Step // in the order first seen
	Warnings []string
	// Incomplete says that steps or counts may be missing. A warning says why.
	Incomplete bool
}

// A Step is a site, or a call that led to a hook. It has its first match, and counts them all.
type Step struct {
	match.Match
	Function  string        `json:"function"`
	Goroutine int64         `json:"goroutine"`
	Stack     []match.Frame `json:"stack"`

	Program string    `json:"program"` // the name of its binary
	Process int       `json:"process"` // numbered from 1 within a route
	Time    time.Time `json:"time"`

	Count      uint64      `json:"count"`
	Goroutines []Goroutine `json:"goroutines"`       // the first [MaxGoroutines] that matched here
	Change     string      `json:"change,omitempty"` // how the value differs from those before, in words
	Source     Excerpt     `json:"source,omitzero"`
}

// MaxGoroutines bounds the goroutines that a step lists.
const MaxGoroutines = len(agent.Entry{}.Goroutines)

// A Goroutine is one of a route's.
type Goroutine struct {
	Process int   `json:"process"`
	ID      int64 `json:"id"`
}

// An Excerpt is the source around a step, so that a route can be read where that is missing.
type Excerpt struct {
	Line  int      `json:"line"` // the number of the first
	Lines []string `json:"lines"`
}

func excerpt(m *match.Match) (e Excerpt) {
	const around, maxLines, maxLength = 2, 12, 1000
	lines := source.ReadLines(m.File)
	if len(lines) == 0 || m.Edited {
		return e
	}
	e.Line = max(1, m.Line-around)
	for _, line := range lines[min(e.Line-1, len(lines)):min(len(lines), m.EndLine+around, e.Line+maxLines-1)] {
		e.Lines = append(e.Lines, strings.ToValidUTF8(line[:min(len(line), maxLength)], "?"))
	}
	return e
}

// Matches returns how many there were in all.
func (r *Route) Matches() (n uint64) {
	for _, s := range r.Steps {
		n += s.Count
	}
	return n
}

// Processes returns the highest number of a process that had a match.
func (r *Route) Processes() (n int) {
	for _, s := range r.Steps {
		for _, g := range s.Goroutines {
			n = max(n, g.Process)
		}
	}
	return n
}

// place is what two steps of a route never have in common.
type place struct {
	program, file, kind, via         string
	line, column, endLine, endColumn int
}

func (s *Step) place() place {
	return place{s.Program, s.File, s.Type, s.Via, s.Line, s.Column, s.EndLine, s.EndColumn}
}

// newRoute joins the steps that have the same place, and says how each value came about.
func newRoute(q query.Query, steps []*Step, warnings []string) *Route {
	q.NoShortcuts = false // which says how to search, and not what for
	r, known := &Route{Query: q, Warnings: warnings}, make(map[place]*Step)
	for _, s := range steps {
		first := known[s.place()]
		if first == nil {
			known[s.place()], r.Steps = s, append(r.Steps, s)
			continue
		}
		first.Count += s.Count
		for _, g := range s.Goroutines {
			if len(first.Goroutines) < MaxGoroutines && !slices.Contains(first.Goroutines, g) {
				first.Goroutines = append(first.Goroutines, g)
			}
		}
	}
	describeChanges(r.Steps)
	return r
}

// Merge joins routes of one query, which it takes over. It orders their steps by the clock.
func Merge(routes ...*Route) (*Route, error) {
	if len(routes) == 0 {
		return nil, errors.New("there is no trace to merge")
	}
	var steps []*Step
	var warnings []string
	processes := 0
	for _, r := range routes {
		if r.Query != routes[0].Query {
			return nil, fmt.Errorf("one trace is of %s and another of %s; trace all programs with the same text and flags", Spell(routes[0].Query), Spell(r.Query))
		}
		own := r.Processes()
		var latest time.Time
		for _, s := range r.Steps {
			s.Process += processes
			for i := range s.Goroutines {
				s.Goroutines[i].Process += processes
			}
			if s.Time.Before(latest) { // a route's own order is exact, and its clock is not
				s.Time = latest
			}
			latest = s.Time
		}
		steps, warnings, processes = append(steps, r.Steps...), append(warnings, r.Warnings...), processes+own
	}
	slices.SortStableFunc(steps, func(a, b *Step) int { return a.Time.Compare(b.Time) })
	merged := newRoute(routes[0].Query, steps, warnings)
	merged.Incomplete = slices.ContainsFunc(routes, func(r *Route) bool { return r.Incomplete })
	return merged, nil
}

// Spell returns a query as its flags and a Go literal.
func Spell(q query.Query) string {
	var words []string
	for i, on := range []bool{q.IgnoreCase, q.WholeWord, q.Regexp} {
		if on {
			words = append(words, []string{"-i", "-w", "-E"}[i])
		}
	}
	return strings.Join(append(words, strconv.Quote(q.Text)), " ")
}

// Who says how often a step matched, and on which goroutines.
func (s *Step) Who() string {
	several := slices.ContainsFunc(s.Goroutines, func(g Goroutine) bool { return g.Process != s.Process })
	var ids []string
	for _, g := range s.Goroutines {
		if ids = append(ids, fmt.Sprint(g.ID)); several {
			ids[len(ids)-1] += fmt.Sprintf(" of process %d", g.Process)
		}
	}
	times, noun, more := fmt.Sprint(s.Count, " times"), "goroutines", ""
	if s.Count == 1 {
		times = "once"
	}
	if len(ids) == 1 {
		noun = "goroutine"
	} else if len(ids) == MaxGoroutines {
		more = " and perhaps more"
	}
	return fmt.Sprintf("%s, on %s %s%s", times, noun, strings.Join(ids, ", "), more)
}
