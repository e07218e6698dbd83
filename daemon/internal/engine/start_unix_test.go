//go:build unix

package engine

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// newBuildingEngine returns a lingering engine that is in the state Building until finishBuild is called.
// Its binary is a named pipe, which the engine waits to open.
func newBuildingEngine(t *testing.T) (e *Engine, start Reply, finishBuild func()) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	e = newTestEngine(t, Config{Program: Program{Exec: pipe}, Linger: true})
	start, err := e.Start(api.StartParams{})
	if err != nil {
		t.Fatal(err)
	}
	finishBuild = sync.OnceFunc(func() {
		if err := os.WriteFile(pipe, nil, 0); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(finishBuild)
	return e, start, finishBuild
}

func mustFind(t *testing.T, e *Engine, text string, filter api.Filter) Reply {
	t.Helper()
	reply, err := e.Find(api.Query{Text: text}, filter)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestPauseCancelsABuild(t *testing.T) {
	e, start, finishBuild := newBuildingEngine(t)
	search := mustFind(t, e, "plum", "")
	pause, err := e.Pause()
	if err != nil {
		t.Fatal(err)
	}
	finishBuild()
	for name, reply := range map[string]Reply{"start": start, "search": search, "pause": pause} {
		state, err := reply.Outcome.Wait(t.Context())
		coded, ok := errors.AsType[*api.Error](err)
		if !ok || coded.Code != api.CodeFailed || coded.Cause() != api.CauseCancelled || state.Status != api.Ended {
			t.Errorf("the %s ends with %+v, %#v", name, state, err)
		}
	}
}

func TestStartsShareOneBuild(t *testing.T) {
	e, first, _ := newBuildingEngine(t)
	second, err := e.Restart(api.StartParams{})
	if err != nil || second.Outcome != first.Outcome || second.State.Seq != first.State.Seq {
		t.Errorf("the second start gives %+v, %v; the first gave %+v", second, err, first)
	}
}

func TestOnlyEqualSearchesShareAnOutcome(t *testing.T) {
	for _, test := range []struct {
		text   string
		filter api.Filter
		shared bool
	}{
		{"plum", api.Every, true},
		{"plum", api.New, false},
		{"pear", api.Every, false},
	} {
		e, _, _ := newBuildingEngine(t)
		first := mustFind(t, e, "plum", "")
		second := mustFind(t, e, test.text, test.filter)
		if shared := first.Outcome == second.Outcome; shared != test.shared {
			t.Fatalf("%+v: shared is %v", test, shared)
		}
		if test.shared {
			continue
		}
		state, err := first.Outcome.Wait(t.Context())
		if err != nil || state.Seq != second.State.Seq {
			t.Errorf("%+v: the first search ends with %+v, %v; want the state after the second", test, state, err)
		}
	}
}

func TestSearchEndsWhenAllRequestsGiveUp(t *testing.T) {
	e, _, _ := newBuildingEngine(t)
	first := mustFind(t, e, "plum", "")
	second := mustFind(t, e, "plum", "")
	e.GiveUp(first.Outcome)
	if !e.State().Searching {
		t.Error("the search has ended while a request waits for it")
	}
	e.GiveUp(second.Outcome)
	if state := e.State(); state.Searching || state.Query == nil {
		t.Errorf("the state is %+v, want the query and no search", state)
	}
}

func TestLeavingClientEndsOnlyItsOwnSearch(t *testing.T) {
	e, _, _ := newBuildingEngine(t)
	mustFind(t, e, "plum", "")
	afterFirst := e.ControlCount()
	mustFind(t, e, "pear", "")
	afterSecond := e.ControlCount()

	e.ContinueAfterClient(afterFirst, nil)
	if !e.State().Searching {
		t.Error("the first client has ended the second client's search")
	}
	e.ContinueAfterClient(afterSecond, nil)
	if e.State().Searching {
		t.Error("the second client's search has outlasted it")
	}
}
