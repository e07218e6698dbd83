// Package takeover notices when a search ends before it is complete.
//
// Any number of clients can drive one daemon. So while a command waits for a match, another
// client may change the query, resume the program without a search, or restart it. Such a search
// proves nothing, and must never be reported as "not found". A watcher reads every state of the
// daemon to find out: [SearchWatcher] for a search with no prompt, and [PromptWatcher] for a prompt.
package takeover

import (
	"path/filepath"
	"strings"
	"sync"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// A Takeover says how a search has ended before it was complete.
type Takeover struct {
	Cause   string // the cause in the JSON event "interrupted"
	Message string
}

// The takeovers that need no details. They can be compared with ==.
var (
	ByQuery    = &Takeover{"query", "another client has changed the search"}
	ByTrace    = &Takeover{"query", "another client has begun to trace the program"}
	ByContinue = &Takeover{"continue", "another client has let the program run on without searching"}
	ByRestart  = &Takeover{"restart", "another client has restarted the program"}
	ByStop     = &Takeover{"stop", "the program's daemon was stopped"}
)

// The causes of the takeovers whose messages vary.
const (
	causePause = "pause"
	causeLost  = "lost"
)

// Lost reports whether no client is to blame, because the daemon itself could not go on with the search. t
// may be nil.
func (t *Takeover) Lost() bool { return t != nil && t.Cause == causeLost }

// isTakenUpAs reports whether the daemon's query is the one that was asked for. The daemon completes a relative file.
func isTakenUpAs(asked, present api.Query) bool {
	if filepath.IsLocal(asked.At.File) && strings.HasSuffix(present.At.File, string(filepath.Separator)+asked.At.File) {
		asked.At.File = present.At.File
	}
	return asked.Equal(present)
}

// detect returns the reason that a state is no part of a search for query. It returns nil
// if the program is being searched, is paused at a match, or has ended by itself.
func detect(state *api.State, query *api.Query) *Takeover {
	switch {
	case state.Status == api.Ended:
		if state.Exit == nil || state.Exit.Stopped || state.Exit.Detached {
			return ByStop
		}
	case state.Status == api.Building:
		return ByRestart
	case state.Trace != nil:
		return ByTrace
	case state.Query == nil || !isTakenUpAs(*query, *state.Query):
		return ByQuery
	case state.Stop != nil && state.Stop.Match == nil:
		return &Takeover{causePause, pauseMessage(state.Stop.Reason)}
	case state.Stop == nil && !state.Searching:
		return ByContinue
	}
	return nil
}

// OfTrace returns the takeover that has ended a trace, given a state
// in which that trace is no longer on. It returns nil if the program has ended by itself.
func OfTrace(state *api.State) *Takeover {
	switch {
	case state.Error != "" && state.Status != api.Building:
		return &Takeover{causeLost, state.Error}
	case state.Status == api.Ended, state.Status == api.Building, state.Trace != nil:
		return detect(state, nil)
	case state.Searching, state.Stop != nil && state.Stop.Match != nil:
		return ByQuery
	case state.Stop != nil:
		return &Takeover{causePause, pauseMessage(state.Stop.Reason)}
	}
	return ByContinue
}

// pauseMessage says why a program is paused elsewhere than at a match.
func pauseMessage(reason api.Reason) string {
	switch reason {
	case api.AtPanic:
		return "the program has panicked"
	case api.AtBreakpoint:
		return "the program has reached another client's breakpoint"
	case api.AtStep:
		return "another client has stepped the program"
	case api.AtEntry:
		return ByRestart.Message
	}
	return "another client has paused the program, or it has called runtime.Breakpoint"
}

// A SearchWatcher collects the matches of one search, and notices a takeover. The answers to the command's own
// requests are not enough for that, since another client can move the program between two requests.
type SearchWatcher struct {
	query *api.Query
	abort func()

	mu       sync.Mutex
	begun    bool        // the daemon has taken up the query
	lastStop uint64      // the number of the last stop that was added to matches
	matches  []*api.Stop // the stops that TakeMatches has not yet returned
	takeover *Takeover
}

// NewSearchWatcher returns a watcher for a search that is about to begin. The watcher calls abort if another
// client restarts the program, because that is the one takeover after which a waiting request gets no answer.
func NewSearchWatcher(query *api.Query, abort func()) *SearchWatcher {
	return &SearchWatcher{query: query, abort: abort}
}

// Observe must be called with each state of the daemon, in order.
func (w *SearchWatcher) Observe(state *api.State) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.begun {
		w.begun = state.Searching && state.Query != nil && isTakenUpAs(*w.query, *state.Query)
	}
	if !w.begun || w.takeover != nil {
		return
	}
	w.takeover = detect(state, w.query)
	if state.Error != "" && (w.takeover == ByStop || w.takeover == ByContinue) {
		w.takeover = &Takeover{causeLost, state.Error}
	}
	if w.takeover == ByRestart {
		w.abort()
	}
	if stop := state.Stop; w.takeover == nil && stop != nil && stop.Number != w.lastStop {
		w.matches = append(w.matches, stop)
		w.lastStop = stop.Number
	}
}

// TakeMatches returns the matches that have come since the last call.
func (w *SearchWatcher) TakeMatches() []*api.Stop {
	w.mu.Lock()
	defer w.mu.Unlock()
	matches := w.matches
	w.matches = nil
	return matches
}

// Takeover returns the takeover that has ended the search, or nil.
func (w *SearchWatcher) Takeover() *Takeover {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.takeover
}

// A PromptWatcher notices when another client turns off the search of a prompt.
// A pause or a restart is no takeover here, since the person at the prompt can search on.
// The zero value is ready for use.
type PromptWatcher struct {
	mu       sync.Mutex
	acting   bool       // a request of the prompt's own is under way
	last     *api.State // the state that was observed last
	matches  int        // how many matches the prompt's own queries have had
	takeover *Takeover
}

// Observe must be called with each state of the daemon, in order.
func (w *PromptWatcher) Observe(state *api.State) {
	w.mu.Lock()
	defer w.mu.Unlock()
	last := w.last
	w.last = state
	if last == nil || last.Query == nil {
		return
	}
	if w.takeover != ByQuery {
		w.matches += state.Matches - last.Matches
	}
	switch found := detect(state, last.Query); {
	case w.takeover == ByQuery && !w.acting: // the search is another client's already
	case w.acting && (found == ByQuery || found == ByRestart):
		w.takeover = nil // the person has begun a new search
	case found == ByContinue && last.Status == api.Running && last.Error == "" && state.Error != "":
		w.takeover = &Takeover{causeLost, state.Error}
	case w.takeover.Lost(): // what other clients do after that changes nothing
	case found == ByStop, found == ByQuery:
		w.takeover = found
	case (found == ByContinue || found == ByTrace) && !w.acting && (last.Searching || last.Stop != nil):
		w.takeover = found
	}
}

// Act calls request, which sends the prompt's own requests. The daemon sends the states that a request
// causes before it answers, so the watcher takes the states that come meanwhile for the prompt's doing.
func (w *PromptWatcher) Act(request func() error) error {
	set := func(acting bool) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.acting = acting
	}
	set(true)
	defer set(false)
	return request()
}

// Result returns the number of matches, and the takeover that has left part of the run unsearched, if any.
func (w *PromptWatcher) Result() (matches int, _ *Takeover) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.matches, w.takeover
}
