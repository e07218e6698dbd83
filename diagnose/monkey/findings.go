package monkey

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// findings is the state that all monkeys of a campaign share: the results so far, and what one monkey has
// learnt for the benefit of the others.
type findings struct {
	// These sets hold what has used up a whole time-out once, so that no monkey waits for it again.
	endlessRequests     syncSet[string]             // requests that stream or hang with no fault; see Request.key
	hangingTrials       syncSet[string]             // see trial.key
	hangingTestFaults   syncSet[string]             // faults under which a test has hung; see Fault.String
	lingeringGoroutines syncSet[lingeringGoroutine] // goroutines that outlive their request
	neverIdle           atomic.Bool                 // the program stays busy after it has started to serve

	// expectedPanics holds the ids of the panics that a test recovers when it passes. They are not crashes.
	expectedPanics syncSet[string]

	refusalEvidence refusalEvidence

	// mu guards the fields below, and the fields of a shared Route, Call or bucket that change.
	mu          sync.Mutex
	summary     Summary
	warnings    []string
	discoveries int // counts new routes, calls and buckets; the run ends after a round that adds nothing

	servers       map[string]bool        // the servers that an instance should have, by name; true means TLS
	serverReaches map[string]serverReach // by the server's name

	routes     []*Route          // in the order of their first registration
	routesByID map[string]*Route // the same routes
	calls      map[callKey]*Call

	buckets   map[string]*bucket   // by Crash.ID
	released  sync.Cond            // broadcast when a bucket stops being claimed; its lock is mu
	blockages map[string]*blockage // by the flag that would allow the refused call
}

func newFindings() *findings {
	f := &findings{
		servers:       make(map[string]bool),
		serverReaches: make(map[string]serverReach),
		routesByID:    make(map[string]*Route),
		calls:         make(map[callKey]*Call),
		buckets:       make(map[string]*bucket),
		blockages:     make(map[string]*blockage),
	}
	f.released.L = &f.mu
	return f
}

// warn adds a warning to the report, unless the report has the same warning already.
func (f *findings) warn(format string, args ...any) {
	warning := fmt.Sprintf(format, args...)
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Contains(f.warnings, warning) {
		f.warnings = append(f.warnings, warning)
	}
}

// abort warns of something that keeps the run from showing that the program has no crash, and sets
// Summary.Aborted. It does not stop the monkeys.
func (f *findings) abort(format string, args ...any) {
	f.warn(format, args...)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.summary.Aborted = true
}

// countMonkey counts a monkey that starts, or a test that has passed with no fault.
func (f *findings) countMonkey() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.summary.Monkeys++
}

// addServer makes later instances wait for the named server when they start.
func (f *findings) addServer(name string, usesTLS bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.servers[name] = usesTLS
}

// keepOnlyServers forgets the servers that have no URL in urls, after an instance has waited for them in vain.
func (f *findings) keepOnlyServers(urls map[string]string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.servers, func(name string, _ bool) bool { return urls[name] == "" })
}

// serverNames returns the sorted names of the servers that an instance should have.
func (f *findings) serverNames() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Sorted(maps.Keys(f.servers))
}

// scheme returns the URL scheme of the named server.
func (f *findings) scheme(server string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.servers[server] {
		return "https"
	}
	return "http"
}

// A syncSet is a set that is safe for concurrent use. Its zero value is empty.
type syncSet[K comparable] struct{ members sync.Map }

// add adds key to the set, and reports whether the key is new.
func (s *syncSet[K]) add(key K) (isNew bool) {
	_, had := s.members.LoadOrStore(key, true)
	return !had
}

func (s *syncSet[K]) has(key K) bool {
	_, ok := s.members.Load(key)
	return ok
}
