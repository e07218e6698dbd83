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
	Steps    []*Step // in the order of their first matches
	Warnings []string
	// Incomplete says that steps or counts may be missing. A warning says why.
	Incomplete bool
}

// A Step is a place where the text was seen: a site, or a call that led to a hook.
// It describes the first match at that place, and counts all of them.
type Step struct {
	match.Match
	Function  string        `json:"function"`
	Goroutine int64         `json:"goroutine"`
	Stack     []match.Frame `json:"stack"`

	Program string    `json:"program"` // the file name of the binary
	Process int       `json:"process"` // numbered from 1 within a route
	Time    time.Time `json:"time"`

	Count      uint64      `json:"count"`
	Goroutines []Goroutine `json:"goroutines"`       // the first [MaxGoroutines] that matched here
	Change     string      `json:"change,omitempty"` // how the value differs from earlier steps' values, in words
	Source     Excerpt     `json:"source,omitzero"`
	// TextSource is the [match.Match.Source] of the first match. Stored routes use the name "source" for the excerpt.
	TextSource *match.Source `json:"textSource,omitempty"`
}

// MaxGoroutines is the most goroutines that a step lists.
const MaxGoroutines = len(agent.Entry{}.Goroutines)

// A Goroutine identifies a goroutine among all processes of a route.
type Goroutine struct {
	Process int   `json:"process"`
	ID      int64 `json:"id"`
}

// An Excerpt is the source around a step. With it, a stored route can be read on a machine that lacks the source.
type Excerpt struct {
	Line  int      `json:"line"` // the number of the first line
	Lines []string `json:"lines"`
}

// readExcerpt returns the source around a match. The excerpt is empty if the file is missing, or
// was edited after the build.
func readExcerpt(m *match.Match) Excerpt {
	const (
		contextLines = 2
		maxLines     = 12
		maxLineBytes = 1000
	)
	lines := source.ReadLines(m.File)
	if len(lines) == 0 || m.Edited {
		return Excerpt{}
	}
	e := Excerpt{Line: max(1, m.Line-contextLines)}
	start := min(len(lines), e.Line-1)
	end := min(len(lines), m.EndLine+contextLines, e.Line-1+maxLines)
	for _, line := range lines[start:end] {
		e.Lines = append(e.Lines, strings.ToValidUTF8(line[:min(len(line), maxLineBytes)], "?"))
	}
	return e
}

// Matches returns the number of matches of all steps together.
func (r *Route) Matches() uint64 {
	var total uint64
	for _, s := range r.Steps {
		total += s.Count
	}
	return total
}

// lastProcess returns the highest number among the processes that had a match.
func (r *Route) lastProcess() int {
	last := 0
	for _, s := range r.Steps {
		for _, g := range s.Goroutines {
			last = max(last, g.Process)
		}
	}
	return last
}

// A stepKey identifies a step. No two steps of a route have the same key.
type stepKey struct {
	program, tested, file, valueType, via string
	line, column, endLine, endColumn      int

	// One call runs all the lines of a template, and each line is a step of its own.
	template     string
	templateLine int
}

func (s *Step) key() stepKey {
	key := stepKey{
		program: s.Program, tested: s.Package, file: s.File, valueType: s.Type, via: s.Via,
		line: s.Line, column: s.Column, endLine: s.EndLine, endColumn: s.EndColumn,
	}
	if t := s.TextSource; t != nil && t.Kind == match.TemplateSource && t.Depth == 0 {
		key.template, key.templateLine = t.File, t.Line
	}
	return key
}

// newRoute returns a route in which the steps with equal keys are joined, and each step has its [Step.Change].
func newRoute(q query.Query, steps []*Step, warnings []string) *Route {
	// NoShortcuts says how to search, and not what for, so it must not keep routes from being merged.
	q.NoShortcuts = false
	r := &Route{Query: q, Warnings: warnings}
	byKey := make(map[stepKey]*Step)
	for _, s := range steps {
		first := byKey[s.key()]
		if first == nil {
			byKey[s.key()] = s
			r.Steps = append(r.Steps, s)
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

// Merge joins routes of the same query, and orders their steps by the clock.
// It changes the steps of the given routes, which must not be used afterwards.
func Merge(routes ...*Route) (*Route, error) {
	if len(routes) == 0 {
		return nil, errors.New("there is no trace to merge")
	}
	q := routes[0].Query
	q.NoShortcuts = false // as in [newRoute]
	var steps []*Step
	var warnings []string
	earlierProcesses := 0
	for _, r := range routes {
		r.Query.NoShortcuts = false
		if r.Query != q {
			const advice = "trace all programs with the same text and flags"
			return nil, fmt.Errorf("one trace is of %s and another of %s; %s", FormatQuery(q), FormatQuery(r.Query), advice)
		}
		processes := r.lastProcess()
		var latest time.Time
		for _, s := range r.Steps {
			s.Process += earlierProcesses
			for i := range s.Goroutines {
				s.Goroutines[i].Process += earlierProcesses
			}
			if s.Time.Before(latest) { // the order within a route is exact, and its times are not
				s.Time = latest
			}
			latest = s.Time
		}
		steps = append(steps, r.Steps...)
		for _, warning := range r.Warnings {
			if !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
		earlierProcesses += processes
	}
	slices.SortStableFunc(steps, func(a, b *Step) int { return a.Time.Compare(b.Time) })
	merged := newRoute(q, steps, warnings)
	merged.Incomplete = slices.ContainsFunc(routes, func(r *Route) bool { return r.Incomplete })
	return merged, nil
}

// FormatQuery returns a query as its flags and a Go literal, as in: -i "plum".
func FormatQuery(q query.Query) string {
	var words []string
	if q.IgnoreCase {
		words = append(words, "-i")
	}
	if q.WholeWord {
		words = append(words, "-w")
	}
	if q.Regexp {
		words = append(words, "-E")
	} else if !q.AsShown {
		words = append(words, "-F")
	}
	return strings.Join(append(words, strconv.Quote(q.Text)), " ")
}

// DescribeCount says how often a step matched and on which goroutines, as in "2 times, on goroutines 1, 7".
func (s *Step) DescribeCount() string {
	severalProcesses := slices.ContainsFunc(s.Goroutines, func(g Goroutine) bool { return g.Process != s.Process })
	var ids []string
	for _, g := range s.Goroutines {
		id := fmt.Sprint(g.ID)
		if severalProcesses {
			id += fmt.Sprintf(" of process %d", g.Process)
		}
		ids = append(ids, id)
	}
	times := fmt.Sprint(s.Count, " times")
	if s.Count == 1 {
		times = "once"
	}
	switch list := strings.Join(ids, ", "); len(ids) {
	case 1:
		return fmt.Sprintf("%s, on goroutine %s", times, list)
	case MaxGoroutines:
		return fmt.Sprintf("%s, on goroutines %s and perhaps more", times, list)
	default:
		return fmt.Sprintf("%s, on goroutines %s", times, list)
	}
}
