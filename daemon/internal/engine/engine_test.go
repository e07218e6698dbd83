// The tests in this package need no program. The tests of package daemon cover the engine with one.

package engine

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// newTestEngine returns an engine that is stopped when the test ends.
func newTestEngine(t *testing.T, config Config) *Engine {
	if config.BeforeLastState == nil {
		config.BeforeLastState = func() {}
	}
	e := New(config)
	t.Cleanup(func() { e.Stop() })
	return e
}

// unprobedProgram returns a program that fails to start, because its file has no site table.
func unprobedProgram(t *testing.T) Program {
	path := filepath.Join(t.TempDir(), "plain")
	if err := os.WriteFile(path, []byte("no table"), 0o666); err != nil {
		t.Fatal(err)
	}
	return Program{Exec: path}
}

// codeOf returns the API's code for an error, or zero if it has none.
func codeOf(err error) int {
	if coded, ok := errors.AsType[*api.Error](err); ok {
		return coded.Code
	}
	return 0
}

func errorOf(_ Reply, err error) error { return err }

func TestRefusedOperationsChangeNothing(t *testing.T) {
	e := newTestEngine(t, Config{})
	for name, test := range map[string]struct {
		err  error
		code int
	}{
		"Continue":               {errorOf(e.Continue()), api.CodeState},
		"Pause":                  {errorOf(e.Pause()), api.CodeState},
		"Step":                   {errorOf(e.Step(api.StepParams{Direction: api.In})), api.CodeState},
		"Mute":                   {errorOf(e.Mute(api.MuteParams{})), api.CodeState},
		"Next with no query":     {errorOf(e.Next("")), api.CodeState},
		"SetQuery":               {e.SetQuery(api.Query{Text: "a"}, ""), api.CodeState},
		"Inspect":                {e.Inspect(func(*session.Session) error { return nil }), api.CodeState},
		"Find with no text":      {errorOf(e.Find(api.Query{}, "")), api.CodeInvalidParams},
		"Find with a bad filter": {errorOf(e.Find(api.Query{Text: "a"}, "old")), api.CodeInvalidParams},
		"Start with a bad query": {errorOf(e.Start(api.StartParams{Query: &api.Query{}})), api.CodeInvalidParams},
		"Unmute":                 {errorOf(e.Unmute(api.Line{File: "a.go", Line: 1})), api.CodeInvalidParams},
	} {
		if codeOf(test.err) != test.code {
			t.Errorf("%s gives %#v, want code %d", name, test.err, test.code)
		}
	}
	if state := e.State(); state.Seq != 0 || state.Status != api.Idle || e.ControlCount() != 0 {
		t.Errorf("the state is %+v, and the control count is %d", state, e.ControlCount())
	}
}

func TestFailedStartEndsTheEngine(t *testing.T) {
	var events []string
	e := newTestEngine(t, Config{
		Program:         unprobedProgram(t),
		BeforeLastState: func() { events = append(events, "BeforeLastState") },
	})
	e.Subscribe(func(_ string, params any) { events = append(events, string(params.(api.State).Status)) })

	reply, err := e.Start(api.StartParams{})
	if err != nil {
		t.Fatal(err)
	}
	state, err := reply.Outcome.Wait(t.Context())
	if err == nil || !strings.Contains(err.Error(), "has no probes") || state.Error != err.Error() || state.Exit != nil {
		t.Errorf("the start ends with %+v, %v", state, err)
	}
	<-e.Done()
	if want := []string{"idle", "building", "BeforeLastState", "ended"}; !slices.Equal(events, want) {
		t.Errorf("the events are %q, want %q", events, want)
	}
	if _, err := e.Start(api.StartParams{}); !errors.Is(err, ErrEnded) {
		t.Errorf("a later start gives %v", err)
	}
}

func TestLingeringEngineKeepsItsQueryAfterAFailedStart(t *testing.T) {
	e := newTestEngine(t, Config{Program: unprobedProgram(t), Linger: true})
	reply, err := e.Find(api.Query{Text: "plum"}, api.Origin)
	if err != nil {
		t.Fatal(err)
	}
	state, err := reply.Outcome.Wait(t.Context())
	if err == nil || state.Status != api.Ended || state.Searching {
		t.Errorf("the search ends with %+v, %v", state, err)
	}

	reply, err = e.Next("")
	state = reply.State
	if err != nil || state.Status != api.Building || state.Error != "" || !state.Searching {
		t.Fatalf("Next gives %+v, %v; want a new start", state, err)
	}
	if state.Query.Text != "plum" || state.Filter != api.Origin {
		t.Errorf("the query is %+v, and the filter is %q", state.Query, state.Filter)
	}
}

func TestStopDoesNotNeedAStuckOwner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // The clock is simulated, so stopTimeout takes no time.
		calls := 0
		e := newTestEngine(t, Config{BeforeLastState: func() { calls++ }})
		unstick := make(chan struct{})
		stuckResult := make(chan error)
		go func() {
			stuckResult <- e.WithSessions(func([]*session.Session) error {
				<-unstick
				e.endProgram(errors.New("too late"))
				return nil
			})
		}()
		synctest.Wait()

		last := e.Stop()
		if last.Status != api.Ended {
			t.Errorf("the last state is %+v", last)
		}
		if err := <-stuckResult; !errors.Is(err, ErrEnded) {
			t.Errorf("the stuck operation gives %v", err)
		}

		close(unstick)
		synctest.Wait()
		if state := e.State(); state.Seq != last.Seq || calls != 1 {
			t.Errorf("after the owner has gone on, the state is %+v, and BeforeLastState was called %d times", state, calls)
		}
	})
}
