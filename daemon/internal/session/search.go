package session

import (
	"context"
	"errors"
	"slices"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/query"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A search is a query, and what has been found for it.
type search struct {
	id        uint64 // the agent puts it in each hit, which tells a hit of an earlier search apart
	query     *query.Compiled
	constants []site.ID // the constant sites whose values match, sorted
	filter    api.Filter

	// A query that names a line has onlyLine if probes are to find its text there, and otherwise lineWatch.
	onlyLine  api.Line
	lineWatch lineWatch

	armed      bool      // the program has the search's present query, constants and mutedSites
	mutedSites []site.ID // the sites where the agent need not stop, because their matches are unwanted; sorted

	queue        []*Stop // the matches that have not been returned yet
	reported     map[Place]bool
	sources      *match.SourceFinder
	repeats      *repeats
	history      match.History // of the texts that have matched, for finding origins
	historyStops int           // how many unwanted matches have stopped the program only for the sake of history
}

// SetQuery replaces the query, or clears it if q is nil. It does not resume the program. Setting the
// same query again changes nothing, and so loses no queued match.
func (s *Session) SetQuery(q *query.Compiled) error {
	switch {
	case q == nil:
		err := s.Disarm()
		s.search = nil
		return err
	case s.calledExec:
		return ErrReplaced
	case s.search != nil && s.search.query.Query == q.Query:
		return nil
	}
	next, err := s.newSearch(q)
	if err != nil {
		return err
	}
	if err := s.Disarm(); err != nil {
		return err
	}
	s.search = next
	return nil
}

// newSearch returns a search that is not yet armed.
func (s *Session) newSearch(q *query.Compiled) (*search, error) {
	if err := s.addEarlierPlugins(); err != nil {
		return nil, err
	}
	s.lastSearchID++
	constants, err := s.binary.Table.Constants(q.Match)
	if err != nil {
		return nil, err
	}
	search := &search{id: s.lastSearchID, query: q, constants: constants, reported: make(map[Place]bool)}
	search.repeats = newRepeats()
	search.sources = match.NewSourceFinder(s.binary.Table, q)
	if err := s.restrictToLine(search); err != nil {
		return nil, err
	}
	search.history.HasGap = s.process.Started()
	return search, nil
}

// Mute sets whether searches skip the matches on a line.
func (s *Session) Mute(line api.Line, muted bool) {
	s.mutedLines[line] = muted
	if !muted && s.search != nil {
		s.search.unmuteSites()
	}
}

var errNoQuery = errors.New("there is no text to search for")

// Next returns the next match that filter accepts, or any other stop that comes first. It resumes
// the program only if no such match is queued. It returns nil, nil if ctx is done before there is a stop,
// or if the program runs on and [Session.Repeats] has news.
func (s *Session) Next(ctx context.Context, filter api.Filter) (*Stop, error) {
	if s.search == nil {
		return nil, errNoQuery
	}
	if s.calledExec {
		return nil, ErrReplaced
	}
	if err := s.cancelStep(); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		if stop := s.queuedMatch(filter); stop != nil {
			return stop, nil
		}
		if err := s.arm(); err != nil {
			return nil, err
		}
		stop, announce, err := s.resumeSearch(ctx)
		if stop != nil || err != nil {
			return s.recordStop(stop, err)
		}
		if announce {
			break
		}
	}
	return nil, nil
}

// queuedMatch returns the first queued match that filter accepts, as the new last stop. It returns nil if there is none.
func (s *Session) queuedMatch(filter api.Filter) *Stop {
	s.search.setFilter(filter)
	s.watchLastStop()
	stop := s.dequeue()
	if stop != nil {
		s.lastStop = stop
	}
	return stop
}

// dequeue removes matches from the queue until it finds a wanted match, which it returns.
// It returns nil if the queue runs out.
func (s *Session) dequeue() *Stop {
	search := s.search
	for len(search.queue) > 0 {
		stop := search.queue[0]
		search.queue = search.queue[1:]
		if s.wants(stop.Match, stop.Match.Origin) {
			search.reported[placeOf(stop.Match)] = true
			return stop
		}
	}
	return nil
}

// arm makes the program stop at the matches of the search, unless it does so already.
func (s *Session) arm() (err error) {
	search := s.search
	if search.armed || s.process.Ended() {
		return nil
	}
	if search.lineWatch != nil {
		err = search.lineWatch.set(s.process.Debugger)
	} else {
		err = s.agent.Arm(search.id, search.query, search.constants, search.mutedSites)
	}
	search.armed = err == nil
	return err
}

// Disarm turns the search off in the program, but keeps the query for a later [Session.Next].
// It marks the queued matches as past, because their goroutines are about to move on.
func (s *Session) Disarm() error {
	if s.search == nil || s.process.Ended() {
		return nil
	}
	s.search.armed = false
	if s.process.Started() {
		s.search.history.HasGap = true
	}
	for _, queued := range s.search.queue {
		queued.Past = true
	}
	if s.search.lineWatch != nil {
		return s.search.lineWatch.clear(s.process.Debugger)
	}
	repeatsErr := s.disarmRepeats()
	return errors.Join(repeatsErr, s.agent.Disarm())
}

// queueMatches queues the wanted matches of the threads that have just stopped.
func (s *Session) queueMatches(target *proc.Target) error {
	search := s.search
	if search == nil || !search.armed {
		return nil
	}
	if search.lineWatch != nil {
		s.queueLineMatches(target)
		return nil
	}
	search.repeats.forgetEndedCalls(target)
	hits, err := s.agent.TakeHits(target, search.id)
	if err != nil {
		return err
	}
	for _, hit := range hits {
		stop := s.describeThread(target, hit.Thread, api.AtMatch)
		stack := convertFrames[match.Frame](stop.Frames)
		found, libraryFrames, err := match.New(s.binary.Table, search.query, &search.history, hit.Hit, stack)
		if err != nil {
			return err
		}
		m := (*api.Match)(found)
		m.Source = search.sources.Find(hit.Hit, found, stack, libraryFrames, s.wantsSource(*m))
		if !s.wants(m, m.Origin) {
			const asOrigin = true
			wholeLine := !s.wants(m, asOrigin)
			search.skip(hit.MuteKey(s.unwantedBreadth(m, &hit.Provenance)), wholeLine)
			continue
		}
		m.Edited = s.sources.edited(m.File)
		s.nameTest(m, target, hit.Thread)
		stop.Match = m
		stop.Focus = 0 // The library's frames are cut off below, which leaves the match in the first frame.
		stop.inLibrary = libraryFrames > 0
		stop.Frames = convertFrames[api.Frame](stack[libraryFrames:])
		stop.Depths = stop.Depths[libraryFrames:]
		if len(stop.Frames) > 0 {
			stop.Frames[0].Edited = m.Edited
		}
		if !s.passOverRepeat(target, stop, &hit) {
			search.queue = append(search.queue, stop)
		}
	}
	return nil
}

// maxHistoryStops limits how often a search stops the program only to keep its history complete.
const maxHistoryStops = 256

// skip handles an unwanted match, usually by muting its site so that the program does not stop there again.
//
// wholeLine says that even an origin on the match's line is unwanted. The history still needs the
// texts that start on such a line, or it would take the next line that holds one of them for its
// origin. So the site stays unmuted, until the search has made maxHistoryStops such stops at all of its
// sites together. From then on, the history has a gap.
func (search *search) skip(id site.ID, wholeLine bool) {
	if wholeLine && !search.history.HasGap {
		search.historyStops++
		if search.historyStops < maxHistoryStops {
			return
		}
		search.history.HasGap = true
	}
	i, found := slices.BinarySearch(search.mutedSites, id)
	if !found && len(search.mutedSites) < agent.MaxSites {
		search.mutedSites = slices.Insert(search.mutedSites, i, id)
		search.armed = false
	}
}

// setFilter changes the filter. The new filter may want the sites that were muted for the old one.
func (search *search) setFilter(filter api.Filter) {
	if search.filter != filter {
		search.filter = filter
		search.unmuteSites()
	}
}

// unmuteSites makes the program stop at every site again, once the search has been rearmed.
func (search *search) unmuteSites() {
	search.mutedSites = nil
	search.armed = false
}
