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

// A lookout sees where a text appears, in one run after another. It keeps the trace
// file between them, so that only the first has to wait to be admitted. One that is nil sees nothing.
type lookout struct {
	file      *tracefile.File
	binary    *instrument.Binary
	text      string
	constants []site.ID
}

func newLookout(q *query.Compiled, binary *instrument.Binary) (*lookout, error) {
	constants, err := binary.Table.Constants(q.Match)
	if err != nil {
		return nil, err
	}
	file, err := tracefile.Create(q)
	if err != nil {
		return nil, err
	}
	return &lookout{file: file, binary: binary, text: q.Text, constants: constants}, nil
}

// admit lets the programs run that have announced themselves. The first is ours.
func (l *lookout) admit() {
	if l == nil {
		return
	}
	l.file.Admit(func(index int, p *agent.Program) {
		if index == 0 {
			l.file.SetConstants(p, l.constants)
		}
	})
}

// take returns the matches of a run that has ended, and forgets them.
func (l *lookout) take() (matches []*Failure) {
	if l == nil {
		return nil
	}
	for entry := l.file.NextEntry(true); entry != nil; entry = l.file.NextEntry(true) {
		if record := l.file.FirstMatch(entry); record != nil {
			matches = append(matches, l.describe(record))
		}
	}
	l.file.Reset()
	return matches
}

func (l *lookout) describe(record *agent.Record) *Failure {
	m := &Failure{Kind: matched, Message: fmt.Sprintf("%q appears", l.text), ID: fmt.Sprint(record.Site)}
	for _, f := range slices.Backward(l.file.Frames(record)) {
		m.early = m.early || strings.HasPrefix(l.file.Text(f.Function), "runtime.doInit")
		if file := l.binary.Source(l.file.Text(f.File)); l.binary.Table.InScope(file) {
			m.Function, m.File, m.Line = match.FunctionName(l.file.Text(f.Function)), file, int(f.Line)
		}
	}
	return m
}
