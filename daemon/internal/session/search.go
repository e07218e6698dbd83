package session

import (
	"context"
	"errors"
	"slices"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A search is a query and what it has found.
type search struct {
	number    uint64
	query     *query.Compiled
	constants []site.ID // those that match, sorted
	reported  map[api.Line]bool
	history   *match.History
	passed    int       // how many matches were passed over, but still trapped for the history
	queue     []*Stop   // matches that have not been handed out
	only      api.Line  // the line of the query, if it has one, as its matches name it
	tripwire  *tripwire // nil unless the query has no text

	armed  bool // the agent has all of this search
	filter api.Filter
	muted  []site.ID // sorted; the agent no longer traps there, since they were not wanted
}

// Search replaces the query, or with nil clears it. It does not resume the
// program. The same query again changes nothing, and so loses no queued match.
func (s *Session) Search(q *query.Compiled) error {
	if q == nil {
		defer func() { s.search = nil }()
		return s.Disarm()
	} else if s.replaced {
		return ErrReplaced
	} else if s.search != nil && s.search.query.Query == q.Query {
		return nil
	}
	if err := s.addEarlierPlugins(); err != nil {
		return err
	}
	s.searches++
	constants, err := s.binary.Table.Constants(q.Match)
	if err != nil {
		return err
	}
	next := &search{number: s.searches, query: q, constants: constants, reported: make(map[api.Line]bool)}
	if err := s.confine(next); err != nil {
		return err
	}
	if !s.process.Started() {
		next.history = new(match.History)
	}
	if err := s.Disarm(); err != nil {
		return err
	}
	s.search = next
	return nil
}

// Mute sets whether the matches of a line are passed over.
func (s *Session) Mute(line api.Line, muted bool) {
	s.muted[line] = muted
	if !muted && s.search != nil {
		s.search.muted, s.search.armed = nil, false
	}
}

// Next returns the next match that filter accepts, or whatever else stops the
// program first.
func (s *Session) Next(ctx context.Context, filter api.Filter) (*Stop, error) {
	if s.search == nil {
		return nil, errors.New("there is no text to search for")
	} else if s.replaced {
		return nil, ErrReplaced
	}
	if err := s.cancelStep(); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		if stop, err := s.dequeue(filter); stop != nil || err != nil {
			return s.handOut(stop, err)
		}
		if stop, err := s.run(ctx, delve.Continue); stop != nil || err != nil {
			return s.handOut(stop, err)
		}
	}
	return nil, nil
}

// dequeue returns a queued match. If there is none, it readies the agent to find more.
func (s *Session) dequeue(filter api.Filter) (*Stop, error) {
	search := s.search
	if search.filter != filter {
		search.filter, search.muted, search.armed = filter, nil, false
	}
	for len(search.queue) > 0 {
		next := search.queue[0]
		search.queue = search.queue[1:]
		if line := (api.Line{File: next.Match.File, Line: next.Match.Line}); s.wants(line, next.Match.Origin) {
			search.reported[line] = true
			return next, nil
		}
	}
	if search.armed || s.process.Ended() {
		return nil, nil
	}
	var err error
	if search.tripwire != nil {
		err = search.tripwire.set(s.process.Debugger)
	} else {
		err = s.agent.Arm(search.number, search.query, search.constants, search.muted)
	}
	search.armed = err == nil
	return nil, err
}

func (s *Session) wants(line api.Line, origin bool) bool {
	switch {
	case s.muted[line], s.search.only.Line != 0 && line != s.search.only:
		return false
	case s.search.filter == api.New:
		return !s.search.reported[line]
	case s.search.filter == api.Origin:
		return origin
	}
	return true
}

// Disarm lets the program run freely. Queued matches become past ones.
func (s *Session) Disarm() error {
	if s.search == nil || s.process.Ended() {
		return nil
	}
	s.search.armed = false
	if s.process.Started() {
		s.search.history = nil // it would have a gap
	}
	for _, queued := range s.search.queue {
		queued.Past = true
	}
	if s.search.tripwire != nil {
		return s.search.tripwire.clear(s.process.Debugger)
	}
	return s.agent.Disarm()
}

// collect takes in what the program has done since it last stopped.
func (s *Session) collect(target *proc.Target) error {
	if err := s.collectMatches(target); err != nil {
		return err
	}
	return s.addPlugins(target)
}

// collectMatches queues the match of each thread that stands at the trap.
func (s *Session) collectMatches(target *proc.Target) error {
	search := s.search
	if search == nil || !search.armed {
		return nil
	} else if search.tripwire != nil {
		s.collectArrivals(target)
		return nil
	}
	hits, err := s.agent.Take(target, search.number)
	if err != nil {
		return err
	}
	for _, hit := range hits {
		stop := s.onThread(target, hit.Thread, api.AtMatch)
		stack := convertFrames[match.Frame](stop.Frames)
		m, library, err := match.New(s.binary.Table, search.query, hit.Hit, stack)
		if err != nil {
			return err
		}
		search.history.Add(m)
		if line := (api.Line{File: m.File, Line: m.Line}); !s.wants(line, m.Origin) {
			search.passOver(hit.Site, !s.wants(line, true))
			continue
		}
		m.Edited = s.sources.edited(m.File)
		stop.Match = (*api.Match)(m)
		stop.Focus = 0
		stop.inLibrary = library > 0
		stop.Frames = convertFrames[api.Frame](stack[library:])
		stop.Depths = stop.Depths[library:]
		if len(stop.Frames) > 0 {
			stop.Frames[0].Edited = m.Edited
		}
		search.queue = append(search.queue, stop)
	}
	return nil
}

// maxPassed bounds the stops that a search makes only to keep its history whole.
const maxPassed = 256

// passOver deals with a match that is not wanted. If its whole line is not, the
// history still needs the values that start there, or it would take the next line
// that holds one for its origin. So the site traps on for a while, and after that
// the history is given up and only the source says what an origin is.
func (search *search) passOver(id site.ID, wholeLine bool) {
	if wholeLine && search.history != nil {
		search.passed++
		if search.passed < maxPassed {
			return
		}
		search.history = nil
	}
	search.mute(id)
}

// mute spares the program further stops at a site.
func (search *search) mute(id site.ID) {
	if i, found := slices.BinarySearch(search.muted, id); !found && len(search.muted) < agent.MaxSites {
		search.muted, search.armed = slices.Insert(search.muted, i, id), false
	}
}
