package where

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/answer"
)

// A Run answers for the matches of one run of a program, which may be the tests of several packages.
type Run struct {
	program *api.Program
	options Options
	record  string         // the file that the process of the next match has joined
	births  *answer.Births // reads that file; nil if the run has no record
	latest  atomic.Pointer[Match]
}

// NewRun returns the Run for a program that has just been started.
func NewRun(program *api.Program, options Options) *Run {
	r := &Run{program: program, options: options}
	r.UseRecord(program.Record)
	return r
}

// UseRecord names the part of the record that the process of the next [Run.At] has joined. Only the caller of At may call it.
func (r *Run) UseRecord(path string) {
	if path != r.record {
		r.record, r.births = path, answer.NewBirths(path)
	}
}

// Latest returns the last result of [Run.At], or nil if there is none or r is nil. Any goroutine may call it.
func (r *Run) Latest() *Match {
	if r == nil {
		return nil
	}
	return r.latest.Load()
}

// A Match is a match of a run, of which questions can be asked until the run has another match.
type Match struct {
	// Birth is the value of [api.Stop.Birth].
	Birth *api.Answer

	run    *Run
	record string
	stop   answer.Stop

	mu     sync.Mutex
	behind *api.WhereResult // the result of Behind, once it is known
}

// At must be called while the program stands at a match, by one goroutine at a time. It is quick.
// The stack has the frames of libraries too, and the table and the number in the record belong to the paused process.
func (r *Run) At(stop *api.Stop, stack []match.Frame, table *site.Table, process uint32) *Match {
	m := &Match{run: r, record: r.record}
	defer r.latest.Store(m)
	m.stop = answer.Stop{Match: (*match.Match)(stop.Match), Process: process, Goroutine: uint64(stop.Goroutine), Stack: stack}
	if r.births == nil || process == 0 || !m.stop.Match.HasText() {
		return m
	}
	// The stop is of use without a birth. Whatever is wrong with the record, Behind reports it.
	birth, _ := recovering(func() (*answer.Answer, error) { return r.births.At(&m.stop, table) })
	if birth != nil {
		m.Birth = new(convertAnswer(*birth))
		r.options.adjust(m.Birth)
	}
	return m
}

// Behind returns the lines behind the text of the match, which may be nil. It is safe for concurrent use.
func (m *Match) Behind(ctx context.Context) (*api.WhereResult, error) {
	switch {
	case m == nil:
		return nil, api.Errorf(api.CodeState, "the program has had no match, so there is no text to go back from")
	case !m.stop.Match.HasText():
		return nil, api.Errorf(api.CodeState, "this stop is on the line that was asked for, and has no text to go back from")
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.behind != nil {
		return m.behind, nil
	}
	result, err := ask(ctx, m.run.program, m.run.options, func(string) (*answer.Result, error) {
		// Clients ask at each stop, and a person can stop faster than a large record is read.
		// To answer for each stop that they have left would hold up the question about the present one.
		if m.run.Latest() != m {
			return nil, api.Errorf(api.CodeState, "the program has gone on to another match")
		}
		if m.stop.Process == 0 {
			return nil, api.Errorf(api.CodeState, "the match is in a process that keeps no record, as when its parent has cleared the environment")
		}
		return answer.Behind(m.record, &m.stop)
	})
	if err != nil {
		return nil, err
	}
	m.addBirth(result)
	result.Next = m.chooseNext(result.Answers)
	m.behind = result
	return result, nil
}

// addBirth makes the birth the first or the second answer, so that it is always one key away.
func (m *Match) addBirth(result *api.WhereResult) {
	if m.Birth == nil {
		return
	}
	result.Answers = slices.DeleteFunc(result.Answers, func(a api.Answer) bool { return a.File == m.Birth.File && a.Line == m.Birth.Line })
	// Only a line that has chosen the words says more than the birth does, as the caller of a helper that makes errors.
	position := 0
	if len(result.Answers) > 0 && result.Answers[0].Kind == api.KindMade && !result.Answers[0].Uncertain {
		position = 1
	}
	result.Answers = slices.Insert(result.Answers, position, *m.Birth)
}

// chooseNext returns the value of [api.WhereResult.Next]. That is the best answer, unless the program is there already.
// It is then the birth of the error, if that is elsewhere.
func (m *Match) chooseNext(answers []api.Answer) int {
	for i, a := range answers {
		isBirth := m.Birth != nil && a.Place == m.Birth.Place
		if (i == 0 || isBirth) && a.Pause != nil && (a.Kind == api.KindSentinel || !m.isAt(a.Pause)) {
			return i + 1
		}
	}
	return 0
}

// isAt reports whether the match is on the line of a pause.
func (m *Match) isAt(p *api.Pause) bool {
	at := m.stop.Match
	if at.Source != nil && at.Source.File == p.File && at.Source.Line == p.Line {
		return true
	}
	return at.File == p.File && at.Line == p.Line
}
