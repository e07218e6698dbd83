package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-delve/delve/pkg/proc"
	"github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A Filter says at which matches to stop.
type Filter string

// The filters.
const (
	Every  Filter = "every"  // each evaluation that matches
	New    Filter = "new"    // only on lines that have not been reported
	Origin Filter = "origin" // only where the text is made, or enters the scope
)

// A search is a query and what it has found.
type search struct {
	number    uint64
	query     *query.Compiled
	constants []site.ID // those that match, sorted
	reported  map[line]bool
	queue     []*Stop // matches that have not been handed out

	armed  bool // the agent has all of this search
	filter Filter
	muted  []site.ID // sorted; the agent no longer traps there, since filter refused them
}

type line struct {
	file   string
	number int
}

// Search replaces the query. It does not resume the program.
func (s *Session) Search(q *query.Compiled) error {
	next := &search{number: 1, query: q, reported: make(map[line]bool)}
	for id, candidate := range s.config.Binary.Table.All() {
		if candidate.Constant && q.Match(candidate.Value) {
			next.constants = append(next.constants, id)
		}
	}
	if len(next.constants) > agent.MaxSites {
		return fmt.Errorf("the text is in more than %d constants; search for a longer one", agent.MaxSites)
	}
	slices.Sort(next.constants)
	if err := s.disarm(); err != nil {
		return err
	}
	if s.search != nil {
		next.number += s.search.number
	}
	s.search = next
	return nil
}

// Next returns the next match that filter accepts, or whatever else stops the
// program first.
func (s *Session) Next(ctx context.Context, filter Filter) (*Stop, error) {
	if s.search == nil {
		return nil, errors.New("there is no text to search for")
	}
	for {
		match, err := s.dequeue(filter)
		if match != nil || err != nil {
			return s.handOut(match, err)
		}
		if stop, err := s.run(ctx, api.Continue); stop != nil || err != nil {
			return s.handOut(stop, err)
		}
	}
}

// dequeue returns a queued match. If there is none, it readies the agent to find more.
func (s *Session) dequeue(filter Filter) (*Stop, error) {
	search := s.search
	if search.filter != filter {
		search.filter, search.muted, search.armed = filter, nil, false
	}
	for len(search.queue) > 0 {
		next := search.queue[0]
		search.queue = search.queue[1:]
		if at := next.Match.Site; search.wants(at) {
			search.reported[line{at.File, at.Line}] = true
			return next, nil
		}
	}
	if search.armed || s.process.Ended() {
		return nil, nil
	}
	search.armed = true
	return nil, s.agent.Arm(search.number, search.query.Matcher(), search.constants, search.muted)
}

func (search *search) wants(at *site.Site) bool {
	switch search.filter {
	case New:
		return !search.reported[line{at.File, at.Line}]
	case Origin:
		return at.Origin
	}
	return true
}

// disarm lets the program run freely. Queued matches become past ones.
func (s *Session) disarm() error {
	if s.search == nil || s.process.Ended() {
		return nil
	}
	s.search.armed = false
	for _, queued := range s.search.queue {
		queued.Past = true
	}
	return s.agent.Disarm()
}

// collect queues the match of each thread that stands at the trap.
func (s *Session) collect(target *proc.Target) error {
	search := s.search
	if search == nil || !search.armed {
		return nil
	}
	hits, err := s.agent.Take(target, search.number)
	if err != nil {
		return err
	}
	for _, hit := range hits {
		at := s.config.Binary.Table.Site(hit.Site)
		if at == nil {
			return fmt.Errorf("the program reports site %#x, which is not in its table", hit.Site)
		}
		if !search.wants(at) {
			search.mute(hit.Site)
			continue
		}
		stop := s.onThread(target, hit.Thread, Matched)
		if stop.Match, err = newMatch(at, hit, search.query); err != nil {
			return err
		}
		// The table knows the physical line, whatever //line directives say.
		if stop.Focus = 0; len(stop.Stack) > 0 {
			stop.Stack[0].File, stop.Stack[0].Line = at.File, at.Line
		}
		search.queue = append(search.queue, stop)
	}
	return nil
}

// mute spares the program further stops at a site.
func (search *search) mute(id site.ID) {
	if i, found := slices.BinarySearch(search.muted, id); !found && len(search.muted) < agent.MaxSites {
		search.muted, search.armed = slices.Insert(search.muted, i, id), false
	}
}
