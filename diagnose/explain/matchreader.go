package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/diagnose/internal/tracefile"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A matchReader reads, from a trace file, where the text of [Config.Match] has appeared in a run.
// A binary that is new to a trace file waits until it is admitted. All runs in a run slot use the same file,
// so only the first run waits.
//
// The methods admitPrograms and take do nothing on a nil matchReader.
type matchReader struct {
	file              *tracefile.File
	binary            *instrument.Binary
	queryText         string
	matchingConstants []site.ID // the sites whose value is a constant that satisfies the query
}

// newMatchReader creates a trace file for a query. The caller must close that file.
func newMatchReader(q *query.Compiled, binary *instrument.Binary) (*matchReader, error) {
	constants, err := binary.Table.Constants(q.Match)
	if err != nil {
		return nil, err
	}
	file, err := tracefile.Create(q)
	if err != nil {
		return nil, err
	}
	return &matchReader{file: file, binary: binary, queryText: q.Text, matchingConstants: constants}, nil
}

// admitPrograms releases the programs that are waiting to use the trace file. The first program is the binary
// that is being explained. Any others are probed programs that it has started, whose constants are not known.
func (r *matchReader) admitPrograms() {
	if r == nil {
		return
	}
	r.file.Admit(func(index int, p *agent.Program) {
		if index == 0 {
			r.file.SetConstants(p, r.matchingConstants)
		}
	})
}

// take returns the matches of a run that has ended, and empties the trace file for the next run.
func (r *matchReader) take() (matches []*Failure) {
	if r == nil {
		return nil
	}
	for entry := r.file.NextEntry(true); entry != nil; entry = r.file.NextEntry(true) {
		if record := r.file.FirstMatch(entry); record != nil {
			matches = append(matches, r.describe(record))
		}
	}
	r.file.Reset()
	return matches
}

// describe converts a match to a Failure, whose place is the innermost frame in scope.
func (r *matchReader) describe(record *agent.StoredHit) *Failure {
	failure := &Failure{Kind: kindMatch, Message: fmt.Sprintf("%q appears", r.queryText), ID: fmt.Sprint(record.Site)}
	for _, frame := range slices.Backward(r.file.Frames(record)) {
		function := r.file.Text(frame.Function)
		if strings.HasPrefix(function, "runtime.doInit") {
			failure.duringInit = true
		}
		if file := r.binary.Source(r.file.Text(frame.File)); r.binary.Table.InScope(file) {
			failure.Function = match.FunctionName(function)
			failure.File = file
			failure.Line = int(frame.Line)
		}
	}
	return failure
}
