package cli

import (
	"sync"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// A takeover says how another client has ended a search before it was complete.
// Such a search proves nothing, so it is never reported as "not found".
type takeover struct {
	cause   string // as the JSON event names it
	message string
}

var (
	takenByQuery    = &takeover{"query", "another client has changed the search"}
	takenByContinue = &takeover{"continue", "another client has let the program run on without searching"}
	takenByRestart  = &takeover{"restart", "another client has restarted the program"}
	takenByStop     = &takeover{"stop", "the program's daemon was stopped"}
)

// causeLost is the cause of a search that no client has ended: the daemon could not go on with it.
const causeLost = "lost"

func (t *takeover) lost() bool { return t != nil && t.cause == causeLost }

// takeoverIn returns the reason that a state is no part of a search for query.
// It returns nil if the search is on, is at a match, or has seen the program end.
func takeoverIn(state *api.State, query *api.Query) *takeover {
	switch {
	case state.Status == api.Ended:
		if state.Exit == nil || state.Exit.Stopped || state.Exit.Detached {
			return takenByStop
		}
	case state.Status == api.Building:
		return takenByRestart
	case state.Query == nil || !query.Equal(*state.Query):
		return takenByQuery
	case state.Stop != nil && state.Stop.Match == nil:
		return &takeover{"pause", pauseMessage(state.Stop.Reason)}
	case state.Stop == nil && !state.Searching:
		return takenByContinue
	}
	return nil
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
		return takenByRestart.message
	}
	return "another client has paused the program, or it has called runtime.Breakpoint"
}

// A searchWatcher reads every state of the daemon for one search. The answers to
// the command's own requests are not enough, since another client can move the
// program between two of them.
type searchWatcher struct {
	query *api.Query
	abort func() // called at a restart, the one takeover that does not answer a waiting request

	mu       sync.Mutex
	begun    bool // the daemon has taken up the query
	lastStop uint64
	matches  []*api.Stop // not yet reported
	takeover *takeover
}

func (w *searchWatcher) observe(state *api.State) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.begun {
		w.begun = state.Searching && state.Query != nil && w.query.Equal(*state.Query)
	}
	if !w.begun || w.takeover != nil {
		return
	}
	w.takeover = takeoverIn(state, w.query)
	if state.Error != "" && (w.takeover == takenByStop || w.takeover == takenByContinue) {
		w.takeover = &takeover{causeLost, state.Error}
	}
	if w.takeover == takenByRestart {
		w.abort()
	}
	if stop := state.Stop; w.takeover == nil && stop != nil && stop.Number != w.lastStop {
		w.matches, w.lastStop = append(w.matches, stop), stop.Number
	}
}

// takeMatches returns the matches that have come since the last call.
func (w *searchWatcher) takeMatches() []*api.Stop {
	w.mu.Lock()
	defer w.mu.Unlock()
	matches := w.matches
	w.matches = nil
	return matches
}

// taken returns the takeover that has ended the search, or nil.
func (w *searchWatcher) taken() *takeover {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.takeover
}

// A promptWatcher notices when another client turns off the search of a prompt.
// A pause or a restart does not, since the person at the prompt can search on.
type promptWatcher struct {
	mu       sync.Mutex
	acting   bool // a request of the prompt's own is under way
	last     *api.State
	matches  int // of the prompt's own queries
	takeover *takeover
}

func (w *promptWatcher) observe(state *api.State) {
	w.mu.Lock()
	defer w.mu.Unlock()
	last := w.last
	w.last = state
	if last == nil || last.Query == nil {
		return
	}
	if w.takeover != takenByQuery {
		w.matches += state.Matches - last.Matches
	}
	switch cause := takeoverIn(state, last.Query); {
	case w.takeover == takenByQuery && !w.acting: // the search is another client's already
	case w.acting && (cause == takenByQuery || cause == takenByRestart):
		w.takeover = nil // the person has begun a new search
	case cause == takenByContinue && last.Status == api.Running && last.Error == "" && state.Error != "":
		w.takeover = &takeover{causeLost, state.Error}
	case w.takeover.lost(): // what other clients do after that changes nothing
	case cause == takenByStop, cause == takenByQuery:
		w.takeover = cause
	case cause == takenByContinue && !w.acting && (last.Searching || last.Stop != nil):
		w.takeover = cause
	}
}

// act runs a request of the prompt's own. The daemon sends the states that a
// request causes before it answers.
func (w *promptWatcher) act(request func() error) error {
	set := func(acting bool) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.acting = acting
	}
	set(true)
	defer set(false)
	return request()
}

// result returns the number of matches, and the takeover that has left part of the run unsearched, if any.
func (w *promptWatcher) result() (matches int, _ *takeover) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.matches, w.takeover
}
